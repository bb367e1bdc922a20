package dev.berth.formats.condor.classad;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.Lexer.Kind;
import dev.berth.formats.condor.classad.Lexer.Token;
import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads expressions and ads. */
final class Parser {
    static final int MAX_CHARACTERS = 4 << 20;
    static final int MAX_DEPTH = 100;

    private static final Map<String, Value> CONSTANTS =
            Map.of(
                    "true",
                    new Value.Bool(true),
                    "false",
                    new Value.Bool(false),
                    "undefined",
                    new Value.Undefined(),
                    "error",
                    new Value.Error());

    private final Lexer lexer;
    private Token token;
    private int depth;

    private Parser(String text, boolean old, int line) {
        lexer = new Lexer(old ? text.stripTrailing() : text, old, line);
        token = lexer.next();
    }

    static Syntax expression(String text, boolean old) {
        checkSize(text);
        return new Parser(text, old, 0).whole();
    }

    /** In brackets, or else an attribute a line. */
    static ClassAd ad(String text) {
        checkSize(text);
        Parser first = text.stripLeading().startsWith("#") ? null : new Parser(text, false, 0);
        if (first != null && first.token.is("[")) {
            if (first.whole() instanceof Syntax.Nested nested) {
                return nested.ad();
            }
            throw new BadInputException("something follows the ] that closes the ad");
        }
        ClassAd.Builder ad = ClassAd.builder();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            if (!line.isBlank() && !line.stripLeading().startsWith("#")) {
                Parser parser = new Parser(line, true, number);
                String name = parser.name();
                parser.expect("=");
                ad.put(name, new Expression(parser.whole()));
            }
        }
        return ad.build();
    }

    static boolean isReserved(String word) {
        return CONSTANTS.containsKey(word.toLowerCase(Locale.ROOT))
                || Operator.written(word) != null;
    }

    private static void checkSize(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new BadInputException(
                    "this ClassAd text is too long; the limit is "
                            + MAX_CHARACTERS
                            + " characters");
        }
    }

    private Syntax whole() {
        int start = token.at();
        Syntax syntax = choice();
        if (token.kind() != Kind.END) {
            throw unexpected("an operator such as &&");
        }
        // Selections and mixed operators make a tree deep without making this parser recurse.
        List<Syntax> level = List.of(syntax);
        for (int height = 0; !level.isEmpty(); height++) {
            if (height > MAX_DEPTH) {
                throw tooDeep(start);
            }
            List<Syntax> below = new ArrayList<>();
            level.forEach(node -> below.addAll(node.children()));
            level = below;
        }
        return syntax;
    }

    private Syntax choice() {
        Syntax condition = operation(0);
        if (!accept("?")) {
            return condition;
        }
        descend();
        Syntax then = choice();
        expect(":");
        Syntax otherwise = choice();
        depth--;
        return new Syntax.Choice(condition, then, otherwise);
    }

    /** Reads operators that bind tighter than {@code floor}. */
    private Syntax operation(int floor) {
        Syntax left = unary();
        Operator next = operator();
        while (next != null && next.precedence > floor) {
            int precedence = next.precedence;
            List<Syntax> operands = new ArrayList<>(List.of(left));
            List<Operator> operators = new ArrayList<>();
            descend();
            for (; next != null && next.precedence == precedence; next = operator()) {
                advance();
                operators.add(next);
                operands.add(operation(precedence));
            }
            depth--;
            left = new Syntax.Chain(List.copyOf(operands), List.copyOf(operators));
        }
        return left;
    }

    private @Nullable Operator operator() {
        return token.kind() == Kind.SYMBOL || token.kind() == Kind.WORD
                ? Operator.written(token.text())
                : null;
    }

    private Syntax unary() {
        descend();
        Syntax result;
        if (token.is("-") || token.is("+") || token.is("!") || token.is("~")) {
            char sign = advance().text().charAt(0);
            result =
                    sign == '-' && token.kind() == Kind.NUMBER && !token.text().equals("0")
                            ? suffixed(number("-"))
                            : new Syntax.Unary(sign, unary());
        } else {
            result = suffixed(primary());
        }
        depth--;
        return result;
    }

    private Syntax suffixed(Syntax base) {
        Syntax result = base;
        while (true) {
            if (accept(".")) {
                result = new Syntax.Selection(result, name());
            } else if (accept("[")) {
                result = new Syntax.Subscript(result, choice());
                expect("]");
            } else {
                return result;
            }
        }
    }

    private Syntax primary() {
        if (token.kind() == Kind.NUMBER) {
            return number("");
        }
        if (token.kind() == Kind.TEXT) {
            StringBuilder text = new StringBuilder();
            while (token.kind() == Kind.TEXT) {
                text.append(advance().text());
            }
            return new Syntax.Literal(new Value.Text(text.toString()));
        }
        if (token.kind() == Kind.QUOTED_NAME) {
            return new Syntax.Reference(name());
        }
        if (token.kind() == Kind.WORD && operator() == null) {
            String word = advance().text();
            Value constant = CONSTANTS.get(word.toLowerCase(Locale.ROOT));
            if (constant != null) {
                return new Syntax.Literal(constant);
            }
            return accept("(") ? new Syntax.Call(word, items(")")) : new Syntax.Reference(word);
        }
        if (accept("(")) {
            Syntax inner = choice();
            expect(")");
            return new Syntax.Group(inner);
        }
        if (accept("{")) {
            return new Syntax.Sequence(items("}"));
        }
        if (accept("[")) {
            return nested();
        }
        throw unexpected("a value or a name");
    }

    private Syntax nested() {
        ClassAd.Builder ad = ClassAd.builder();
        while (!accept("]")) {
            if (token.kind() == Kind.END) {
                throw unexpected("]");
            }
            if (!accept(";")) {
                String name = name();
                expect("=");
                ad.put(name, new Expression(choice()));
                if (!token.is("]") && !token.is(";")) {
                    throw unexpected("; or ]");
                }
            }
        }
        return new Syntax.Nested(ad.build());
    }

    private List<Syntax> items(String close) {
        List<Syntax> items = new ArrayList<>();
        while (!accept(close)) {
            items.add(choice());
            if (!token.is(close) && !accept(",")) {
                throw unexpected("a comma or " + close);
            }
        }
        return List.copyOf(items);
    }

    private Syntax number(String sign) {
        Token number = advance();
        String digits = number.text();
        if (!digits.chars().allMatch(Character::isDigit)) {
            double value = Double.parseDouble(sign + digits);
            if (Double.isFinite(value)) {
                return new Syntax.Literal(new Value.Real(value));
            }
        } else if (digits.length() > 1 && digits.startsWith("0")) {
            throw lexer.fault(
                    number.at(), "write " + Texts.shorten(digits) + " without a leading 0");
        } else if (digits.length() < 20 && new BigInteger(sign + digits).bitLength() < Long.SIZE) {
            return new Syntax.Literal(new Value.Whole(Long.parseLong(sign + digits)));
        }
        throw lexer.fault(number.at(), "the number " + Texts.shorten(digits) + " is too large");
    }

    private String name() {
        if (token.kind() != Kind.WORD && token.kind() != Kind.QUOTED_NAME) {
            throw unexpected("the name of an attribute");
        }
        return advance().text();
    }

    private Token advance() {
        Token taken = token;
        token = lexer.next();
        return taken;
    }

    private boolean accept(String symbol) {
        boolean there = token.is(symbol);
        if (there) {
            advance();
        }
        return there;
    }

    private void expect(String symbol) {
        if (!accept(symbol)) {
            throw unexpected(symbol);
        }
    }

    private void descend() {
        if (++depth > MAX_DEPTH + 1) {
            throw tooDeep(token.at());
        }
    }

    private BadInputException tooDeep(int at) {
        return lexer.fault(at, "this is nested too deeply; the limit is " + MAX_DEPTH + " levels");
    }

    private BadInputException unexpected(String wanted) {
        String found =
                token.kind() == Kind.END ? "the text ends" : "found " + Texts.quote(token.text());
        String advice =
                switch (token.kind() == Kind.TEXT ? "" : token.text().toLowerCase(Locale.ROOT)) {
                    case "=" -> "; to compare, write ==, >= or <=";
                    case "and", "," -> "; to require both, write &&";
                    case "or" -> "; to allow either, write ||";
                    default -> "";
                };
        return lexer.fault(token.at(), "expected " + wanted + " but " + found + advice);
    }
}
