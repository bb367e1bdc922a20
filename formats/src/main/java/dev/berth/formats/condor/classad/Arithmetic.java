package dev.berth.formats.condor.classad;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.LongBinaryOperator;

/** What the operators do to values. A boolean counts as 0 or 1 wherever a number is wanted. */
final class Arithmetic {
    private Arithmetic() {}

    static boolean isNumber(Value value) {
        return value instanceof Value.Whole
                || value instanceof Value.Real
                || value instanceof Value.Bool;
    }

    static double real(Value number) {
        return number instanceof Value.Real real ? real.value() : (double) whole(number);
    }

    static long whole(Value number) {
        return switch (number) {
            case Value.Whole whole -> whole.value();
            case Value.Real real -> (long) real.value();
            case Value.Bool bool -> bool.value() ? 1 : 0;
            default -> throw new IllegalArgumentException("not a number");
        };
    }

    /** True, false, undefined or error. */
    static Value truth(Value value) {
        return isNumber(value) ? new Value.Bool(value.isTrue()) : mismatch(List.of(value));
    }

    /** The result for operands of the wrong types: error beats undefined, which beats the rest. */
    static Value mismatch(List<Value> operands) {
        return !operands.contains(new Value.Error()) && operands.contains(new Value.Undefined())
                ? new Value.Undefined()
                : new Value.Error();
    }

    static Value unary(char sign, Value operand) {
        return switch (operand) {
            case Value value when sign == '!' && isNumber(value) -> new Value.Bool(!value.isTrue());
            case Value.Whole(long whole) ->
                    new Value.Whole(sign == '-' ? -whole : sign == '~' ? ~whole : whole);
            case Value.Real(double real) when sign != '~' ->
                    new Value.Real(sign == '-' ? -real : real);
            default -> mismatch(List.of(operand));
        };
    }

    /** The result, if the left operand decides it and the right is not to be evaluated. */
    static @Nullable Value settledBy(Operator operator, Value left) {
        if (operator == Operator.OR_ELSE) {
            return left instanceof Value.Undefined ? null : left;
        }
        if (operator != Operator.AND && operator != Operator.OR) {
            return null;
        }
        Value truth = truth(left);
        boolean decides =
                truth instanceof Value.Bool(boolean holds) && holds == (operator == Operator.OR);
        return decides || truth instanceof Value.Error ? truth : null;
    }

    /** For operands that {@link #settledBy} left open. */
    static Value apply(Operator operator, Value left, Value right) {
        return switch (operator) {
            case OR_ELSE -> right;
            case AND, OR ->
                    left instanceof Value.Undefined
                            ? Objects.requireNonNullElse(settledBy(operator, right), left)
                            : truth(right);
            case IS, IS_NOT -> identical(left, right, operator == Operator.IS);
            case EQUAL -> compare(left, right, order -> order == 0);
            case UNEQUAL -> compare(left, right, order -> order != 0);
            case LESS -> compare(left, right, order -> order < 0);
            case AT_MOST -> compare(left, right, order -> order <= 0);
            case GREATER -> compare(left, right, order -> order > 0);
            case AT_LEAST -> compare(left, right, order -> order >= 0);
            case BIT_OR -> bits(left, right, (a, b) -> a | b);
            case BIT_XOR -> bits(left, right, (a, b) -> a ^ b);
            case BIT_AND -> bits(left, right, (a, b) -> a & b);
            case LEFT -> bits(left, right, (a, b) -> a << b);
            case RIGHT -> bits(left, right, (a, b) -> a >> b);
            case UNSIGNED_RIGHT -> bits(left, right, (a, b) -> a >>> b);
            case PLUS -> numbers(left, right, Long::sum, Double::sum);
            case MINUS -> numbers(left, right, (a, b) -> a - b, (a, b) -> a - b);
            case TIMES -> numbers(left, right, (a, b) -> a * b, (a, b) -> a * b);
            case DIVIDE ->
                    areWhole(left, right) && whole(right) == 0
                            ? new Value.Error()
                            : numbers(left, right, (a, b) -> a / b, (a, b) -> a / b);
            case REMAINDER ->
                    areWhole(left, right) && whole(right) != 0
                            ? new Value.Whole(whole(left) % whole(right))
                            : mismatch(List.of(left, right));
        };
    }

    static boolean areWhole(Value left, Value right) {
        return isNumber(left)
                && isNumber(right)
                && !(left instanceof Value.Real)
                && !(right instanceof Value.Real);
    }

    private static Value identical(Value left, Value right, boolean wanted) {
        if (left.getClass() != right.getClass()) {
            return new Value.Bool(!wanted);
        }
        if (left instanceof Value.Items || left instanceof Value.Ad) {
            return new Value.Error();
        }
        boolean same = left instanceof Value.Real ? real(left) == real(right) : left.equals(right);
        return new Value.Bool(same == wanted);
    }

    /** The order is NaN where a real is, so that only != holds. */
    private static Value compare(Value left, Value right, DoublePredicate holds) {
        if (left instanceof Value.Text(String a) && right instanceof Value.Text(String b)) {
            return new Value.Bool(holds.test(String.CASE_INSENSITIVE_ORDER.compare(a, b)));
        }
        if (areWhole(left, right)) {
            return new Value.Bool(holds.test(Long.compare(whole(left), whole(right))));
        }
        if (isNumber(left) && isNumber(right)) {
            return new Value.Bool(
                    holds.test(real(left) == real(right) ? 0 : real(left) - real(right)));
        }
        return mismatch(List.of(left, right));
    }

    private static Value bits(Value left, Value right, LongBinaryOperator operation) {
        return left instanceof Value.Whole(long a) && right instanceof Value.Whole(long b)
                ? new Value.Whole(operation.applyAsLong(a, b))
                : mismatch(List.of(left, right));
    }

    private static Value numbers(
            Value left, Value right, LongBinaryOperator onWholes, DoubleBinaryOperator onReals) {
        if (areWhole(left, right)) {
            return new Value.Whole(onWholes.applyAsLong(whole(left), whole(right)));
        }
        if (!isNumber(left) || !isNumber(right)) {
            return mismatch(List.of(left, right));
        }
        double result = onReals.applyAsDouble(real(left), real(right));
        // HTCondor takes overflow upwards for an error, and lets overflow downwards through.
        return result == Double.POSITIVE_INFINITY ? new Value.Error() : new Value.Real(result);
    }
}
