package dev.berth.formats.condor.classad;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into tokens, one at a time. */
final class Lexer {
    enum Kind {
        NUMBER,
        TEXT,
        WORD,
        QUOTED_NAME,
        SYMBOL,
        END
    }

    record Token(Kind kind, String text, int at) {
        boolean is(String symbol) {
            return kind == Kind.SYMBOL && text.equals(symbol);
        }
    }

    static final String ESCAPE_LETTERS = "abfnrtv\\\"'";
    static final String ESCAPED = "\007\b\f\n\r\t\013\\\"'";

    private static final List<String> LONG_SYMBOLS =
            List.of(">>>", "=?=", "=!=", "||", "&&", "==", "!=", "<=", ">=", "<<", ">>");
    private static final String SHORT_SYMBOLS = "|&^<>+-*/%!~?:.,;=()[]{}";
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][+-]?\\d++)?");

    private final String source;
    private final boolean old;
    private final int line;
    private int at;

    /**
     * @param old whether a backslash is plain text, unless a quote follows it
     * @param line the text's line in a file, or 0 if it stands alone
     */
    Lexer(String source, boolean old, int line) {
        this.source = source;
        this.old = old;
        this.line = line;
    }

    Token next() {
        skipBlanks();
        int start = at;
        if (at == source.length()) {
            return new Token(Kind.END, "", start);
        }
        char first = source.charAt(at);
        if (first == '"' || first == '\'') {
            return new Token(first == '"' ? Kind.TEXT : Kind.QUOTED_NAME, quoted(first), start);
        }
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return number();
        }
        if (isWordPart(first)) {
            skipWord();
            return new Token(Kind.WORD, source.substring(start, at), start);
        }
        return new Token(Kind.SYMBOL, symbol(first), start);
    }

    BadInputException fault(int offset, String message) {
        int column = offset - source.lastIndexOf('\n', offset - 1);
        long row = Math.max(1, line) + source.chars().limit(offset).filter(c -> c == '\n').count();
        String place = line == 0 && row == 1 ? "" : "line " + row + ", ";
        return new BadInputException(place + "column " + column + ": " + message);
    }

    static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    static boolean isWordPart(char character) {
        return character == '_' || (character < 128 && Character.isLetterOrDigit(character));
    }

    private void skipWord() {
        while (isWordPart(peek(0))) {
            at++;
        }
    }

    private char peek(int ahead) {
        return at + ahead < source.length() ? source.charAt(at + ahead) : '\0';
    }

    private void skipBlanks() {
        while (true) {
            if (Character.isWhitespace(peek(0)) || peek(0) == '\u00a0' || peek(0) == '\ufeff') {
                at++;
            } else if (source.startsWith("//", at)) {
                int end = source.indexOf('\n', at);
                at = end < 0 ? source.length() : end;
            } else if (source.startsWith("/*", at)) {
                int end = source.indexOf("*/", at + 2);
                if (end < 0) {
                    throw fault(at, "this comment is never closed; add */");
                }
                at = end + 2;
            } else {
                return;
            }
        }
    }

    private Token number() {
        int start = at;
        Matcher digits = NUMBER.matcher(source).region(at, source.length());
        at = digits.lookingAt() ? digits.end() : at;
        if (isWordPart(peek(0))) {
            skipWord();
            throw fault(
                    start,
                    Texts.quote(source.substring(start, at))
                            + " is not a number; write it in decimal and without a unit");
        }
        return new Token(Kind.NUMBER, source.substring(start, at), start);
    }

    private String symbol(char first) {
        for (String symbol : LONG_SYMBOLS) {
            if (source.startsWith(symbol, at)) {
                at += symbol.length();
                return symbol;
            }
        }
        if (SHORT_SYMBOLS.indexOf(first) < 0) {
            boolean curly = first >= '\u2018' && first <= '\u201f';
            throw fault(
                    at,
                    Texts.quote(Character.toString(source.codePointAt(at)))
                            + (curly
                                    ? " is a curly quote; use a straight \""
                                    : " has no meaning in an expression"));
        }
        at++;
        if (first == '?') {
            skipBlanks();
            if (peek(0) == ':') {
                at++;
                return Operator.OR_ELSE.symbol;
            }
        }
        return String.valueOf(first);
    }

    private String quoted(char quote) {
        int start = at++;
        StringBuilder text = new StringBuilder();
        while (at < source.length()) {
            char next = source.charAt(at++);
            if (next == quote) {
                return text.toString();
            }
            if (next != '\\') {
                text.append(next);
            } else {
                text.append(old && quote == '"' ? oldEscape() : escape());
            }
        }
        throw fault(start, "this quote is never closed; add " + quote);
    }

    /** The last quote of a line closes its text even after a backslash, as in "C:\". */
    private char oldEscape() {
        return peek(0) == '"' && at + 1 < source.length() ? source.charAt(at++) : '\\';
    }

    private char escape() {
        int known = ESCAPE_LETTERS.indexOf(peek(0));
        if (known >= 0) {
            at++;
            return ESCAPED.charAt(known);
        }
        int start = at;
        int most = peek(0) <= '3' ? 3 : 2;
        while (at - start < most && peek(0) >= '0' && peek(0) <= '7') {
            at++;
        }
        // An unknown escape keeps its backslash, which is what "\d" in a pattern means.
        return at == start ? '\\' : (char) Integer.parseInt(source.substring(start, at), 8);
    }
}
