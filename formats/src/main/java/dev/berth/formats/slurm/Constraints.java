package dev.berth.formats.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.FeatureExpression.Operator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The language of --constraint. As in Slurm, "and" and "or" rank alike and read left to right. */
public final class Constraints {
    private static final int MAX_LENGTH = 1024;
    private static final int MAX_DEPTH = 16;
    private static final String OPERATORS = "&|,*!()[]";

    private final String text;
    private int at;

    private Constraints(String text) {
        this.text = text;
    }

    /** Whether a constraint could name a feature called this. */
    public static boolean isFeatureName(String name) {
        return !name.isEmpty() && name.chars().allMatch(Constraints::isNameCharacter);
    }

    static FeatureExpression parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new BadInputException("too long; the limit is " + MAX_LENGTH + " characters");
        }
        Constraints parser = new Constraints(text);
        FeatureExpression expression = parser.chain(0);
        if (parser.at < text.length()) {
            throw parser.expected("& or |");
        }
        return expression;
    }

    public static String print(FeatureExpression expression) {
        return switch (expression.operator()) {
            case HAS -> expression.feature();
            case NOT -> "!" + operand(expression.operands().getFirst());
            case ALL -> join(expression, "&");
            case ANY -> join(expression, "|");
            case SAME -> "[" + join(expression, "|") + "]";
            case AT_LEAST -> operand(expression.operands().getFirst()) + "*" + expression.count();
        };
    }

    private static String join(FeatureExpression expression, String operator) {
        return expression.operands().stream()
                .map(Constraints::operand)
                .collect(Collectors.joining(operator));
    }

    private static String operand(FeatureExpression expression) {
        boolean chain =
                expression.operator() == Operator.ALL || expression.operator() == Operator.ANY;
        return chain ? "(" + print(expression) + ")" : print(expression);
    }

    private FeatureExpression chain(int depth) {
        List<FeatureExpression> operands = new ArrayList<>(List.of(term(depth)));
        boolean any = false;
        while (true) {
            boolean or = take('|');
            if (!or && !take('&') && !take(',')) {
                return combine(operands, any);
            }
            if (or != any) {
                operands = new ArrayList<>(List.of(combine(operands, any)));
            }
            any = or;
            operands.add(term(depth));
        }
    }

    private static FeatureExpression combine(List<FeatureExpression> operands, boolean any) {
        if (operands.size() == 1) {
            return operands.getFirst();
        }
        return any ? FeatureExpression.any(operands) : FeatureExpression.all(operands);
    }

    private FeatureExpression term(int depth) {
        FeatureExpression term = atom(depth);
        return take('*')
                ? FeatureExpression.atLeast(
                        Numbers.parse(word("a number of hosts"), 1, Integer.MAX_VALUE), term)
                : term;
    }

    private FeatureExpression atom(int depth) {
        if (depth > MAX_DEPTH) {
            throw new BadInputException("nested too deeply; the limit is " + MAX_DEPTH + " levels");
        }
        if (take('!')) {
            return FeatureExpression.not(atom(depth + 1));
        }
        boolean square = take('[');
        if (!square && !take('(')) {
            return FeatureExpression.has(word("a feature"));
        }
        FeatureExpression inner = chain(depth + 1);
        if (!take(square ? ']' : ')')) {
            throw expected(square ? "]" : ")");
        }
        return square && inner.operator() == Operator.ANY
                ? FeatureExpression.same(inner.operands())
                : inner;
    }

    private String word(String description) {
        skipBlanks();
        int start = at;
        while (at < text.length() && isNameCharacter(text.charAt(at))) {
            at++;
        }
        if (at == start) {
            throw expected(description);
        }
        return text.substring(start, at);
    }

    private boolean take(char wanted) {
        skipBlanks();
        if (at < text.length() && text.charAt(at) == wanted) {
            at++;
            return true;
        }
        return false;
    }

    private void skipBlanks() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private static boolean isNameCharacter(int character) {
        return OPERATORS.indexOf(character) < 0 && !Character.isWhitespace(character);
    }

    private BadInputException expected(String what) {
        String where =
                at < text.length() ? "before " + Texts.quote(text.substring(at)) : "at the end";
        return new BadInputException(
                "expected " + what + " " + where + "; write one like 'ib&(amd|intel)'");
    }
}
