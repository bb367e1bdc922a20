package dev.berth.formats.condor.classad;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The operators that stand between two operands, loosest first. */
enum Operator {
    OR("||", 1),
    AND("&&", 2),
    BIT_OR("|", 3),
    BIT_XOR("^", 4),
    BIT_AND("&", 5),
    EQUAL("==", 6),
    UNEQUAL("!=", 6),
    IS("=?=", 6),
    IS_NOT("=!=", 6),
    LESS("<", 7),
    AT_MOST("<=", 7),
    GREATER(">", 7),
    AT_LEAST(">=", 7),
    LEFT("<<", 8),
    RIGHT(">>", 8),
    UNSIGNED_RIGHT(">>>", 8),
    PLUS("+", 9),
    MINUS("-", 9),
    TIMES("*", 10),
    DIVIDE("/", 10),
    REMAINDER("%", 10),
    OR_ELSE("?:", 11);

    private static final Map<String, Operator> BY_SYMBOL = bySymbol();

    final String symbol;
    final int precedence;

    Operator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    static @Nullable Operator written(String symbol) {
        return BY_SYMBOL.get(symbol.toLowerCase(Locale.ROOT));
    }

    boolean compares() {
        return precedence == EQUAL.precedence || precedence == LESS.precedence;
    }

    private static Map<String, Operator> bySymbol() {
        Map<String, Operator> all = new HashMap<>(Map.of("is", IS, "isnt", IS_NOT));
        for (Operator operator : values()) {
            all.put(operator.symbol, operator);
        }
        return Map.copyOf(all);
    }
}
