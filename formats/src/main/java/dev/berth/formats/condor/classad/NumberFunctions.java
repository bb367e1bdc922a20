package dev.berth.formats.condor.classad;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conversions and rounding. */
final class NumberFunctions {
    private static final Pattern LEADING_NUMBER =
            Pattern.compile(
                    "\\s*+(?:([+-]?\\d{1,18}+)(?![\\d.]|e[+-]?\\d)"
                            + "|([+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[+-]?\\d++)?)|([+-]?inf)|nan)",
                    Pattern.CASE_INSENSITIVE);

    private NumberFunctions() {}

    static void addTo(Functions table) {
        table.add(
                "int",
                1,
                1,
                call -> convert(call, number -> new Value.Whole(Arithmetic.whole(number))));
        table.add(
                "real",
                1,
                1,
                call -> convert(call, number -> new Value.Real(Arithmetic.real(number))));
        table.add("bool", 1, 1, call -> bool(call.value(0)));
        table.add("floor", 1, 1, call -> round(call.value(0), Math::floor));
        table.add("ceiling", 1, 1, call -> round(call.value(0), Math::ceil));
        table.add("ceil", 1, 1, call -> round(call.value(0), Math::ceil));
        table.add("round", 1, 1, call -> round(call.value(0), Math::rint));
        table.add("pow", 2, 2, call -> power(call.value(0), call.value(1)));
        table.add("quantize", 2, 2, call -> quantize(call.value(0), call.value(1)));
        table.add("random", 0, 1, NumberFunctions::random);
        table.add(
                "interval",
                1,
                1,
                call -> convert(call, seconds -> interval(Arithmetic.whole(seconds))));
    }

    /** The number that a text starts with, or error; any other value as it is. */
    static Value number(Value value) {
        if (!(value instanceof Value.Text text)) {
            return value;
        }
        Matcher number = LEADING_NUMBER.matcher(text.value());
        if (!number.lookingAt()) {
            return new Value.Error();
        }
        if (number.group(1) != null) {
            return new Value.Whole(Long.parseLong(number.group(1)));
        }
        if (number.group(3) != null) {
            return new Value.Real(
                    number.group(3).startsWith("-")
                            ? Double.NEGATIVE_INFINITY
                            : Double.POSITIVE_INFINITY);
        }
        return new Value.Real(
                number.group(2) == null ? Double.NaN : Double.parseDouble(number.group(2)));
    }

    private static Value convert(Invocation call, UnaryOperator<Value> conversion) {
        Value number = number(call.value(0));
        return Arithmetic.isNumber(number) ? conversion.apply(number) : call.mismatch();
    }

    private static Value bool(Value value) {
        if (value instanceof Value.Text(String text)) {
            boolean holds = text.equalsIgnoreCase("true");
            return holds || text.equalsIgnoreCase("false")
                    ? new Value.Bool(holds)
                    : new Value.Undefined();
        }
        return Arithmetic.truth(value);
    }

    private static Value round(Value value, DoubleUnaryOperator rounding) {
        Value number = number(value);
        if (number instanceof Value.Real(double real)) {
            return new Value.Whole((long) rounding.applyAsDouble(real));
        }
        return Arithmetic.isNumber(number)
                ? new Value.Whole(Arithmetic.whole(number))
                : new Value.Error();
    }

    private static Value power(Value base, Value exponent) {
        if (base instanceof Value.Whole(long whole)
                && exponent instanceof Value.Whole(long times)
                && times >= 0) {
            long result = 1;
            long square = whole;
            for (long rest = times; rest > 0; rest >>= 1) {
                result *= (rest & 1) == 1 ? square : 1;
                square *= square;
            }
            return new Value.Whole(result);
        }
        return Arithmetic.isNumber(base) && Arithmetic.isNumber(exponent)
                ? new Value.Real(StrictMath.pow(Arithmetic.real(base), Arithmetic.real(exponent)))
                : new Value.Error();
    }

    private static Value quantize(Value amount, Value steps) {
        if (!Arithmetic.isNumber(amount)) {
            return new Value.Error();
        }
        Value step = steps;
        if (steps instanceof Value.Items(List<Value> sizes)) {
            for (Value size : sizes) {
                if (!Arithmetic.isNumber(size)) {
                    return new Value.Error();
                }
                if (Arithmetic.real(size) >= Arithmetic.real(amount)) {
                    return size;
                }
            }
            step = sizes.isEmpty() ? new Value.Whole(0) : sizes.getLast();
        }
        if (!Arithmetic.isNumber(step)) {
            return new Value.Error();
        }
        if (!step.isTrue()) {
            return amount;
        }
        if (Arithmetic.areWhole(amount, step)) {
            long size = Arithmetic.whole(step);
            return new Value.Whole(Math.ceilDiv(Arithmetic.whole(amount), size) * size);
        }
        double multiple =
                Math.ceil(Arithmetic.real(amount) / Arithmetic.real(step)) * Arithmetic.real(step);
        return step instanceof Value.Real
                ? new Value.Real(multiple)
                : new Value.Whole((long) multiple);
    }

    private static Value random(Invocation call) {
        SplittableRandom random = call.evaluation.random().orElse(null);
        Value bound = call.count() == 0 ? new Value.Real(1) : call.value(0);
        if (random == null || !Arithmetic.isNumber(bound) || !(Arithmetic.real(bound) > 0)) {
            return new Value.Error();
        }
        return bound instanceof Value.Real(double real)
                ? new Value.Real(random.nextDouble() * real)
                : new Value.Whole(random.nextLong(Arithmetic.whole(bound)));
    }

    private static Value interval(long seconds) {
        Duration span =
                Duration.ofSeconds(seconds == Long.MIN_VALUE ? Long.MAX_VALUE : Math.abs(seconds));
        String full =
                String.format(
                        Locale.ROOT,
                        "%d+%02d:%02d:%02d",
                        span.toDays(),
                        span.toHoursPart(),
                        span.toMinutesPart(),
                        span.toSecondsPart());
        return new Value.Text((seconds < 0 ? "-" : "") + full.replaceFirst("^[0+:]+(?=\\d)", ""));
    }
}
