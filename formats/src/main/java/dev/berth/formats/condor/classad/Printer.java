package dev.berth.formats.condor.classad;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Writes a tree as text. */
final class Printer {
    enum Style {
        /** New syntax, with each real in the fewest digits that read back the same. */
        PLAIN,
        /** Old syntax, as in {@code condor_q -long}. */
        OLD,
        /** New syntax with reals as 1.500000000000000E+00, which is what string() gives. */
        SCIENTIFIC
    }

    private final StringBuilder out = new StringBuilder();
    private final Style style;
    private final Syntax root;

    private Printer(Syntax root, Style style) {
        this.root = root;
        this.style = style;
    }

    static String print(Syntax syntax, Style style) {
        Printer printer = new Printer(syntax, style);
        printer.write(syntax);
        return printer.out.toString();
    }

    static String name(String name) {
        boolean plain =
                !name.isEmpty()
                        && !Lexer.isDigit(name.charAt(0))
                        && name.chars().allMatch(letter -> Lexer.isWordPart((char) letter))
                        && !Parser.isReserved(name);
        return plain ? name : quote(name, '\'');
    }

    private void write(Syntax syntax) {
        switch (syntax) {
            case Syntax.Literal literal -> out.append(literal(literal));
            case Syntax.Reference reference -> out.append(name(reference.name()));
            case Syntax.Selection selection -> {
                write(selection.base());
                // Without the space, the dot after a number would be its decimal point.
                out.append(selection.base() instanceof Syntax.Literal ? " ." : ".");
                out.append(name(selection.name()));
            }
            case Syntax.Subscript subscript -> {
                write(subscript.base());
                write("[", List.of(subscript.index()), "]");
            }
            case Syntax.Unary unary -> write("" + unary.sign(), List.of(unary.operand()), "");
            case Syntax.Chain chain -> {
                write(chain.operands().getFirst());
                for (int i = 0; i < chain.operators().size(); i++) {
                    out.append(' ').append(chain.operators().get(i).symbol).append(' ');
                    write(chain.operands().get(i + 1));
                }
            }
            case Syntax.Choice choice -> {
                write(choice.condition());
                write(" ? ", List.of(choice.then()), " : ");
                write(choice.otherwise());
            }
            case Syntax.Call call -> write(call.name() + "(", call.arguments(), ")");
            case Syntax.Sequence sequence -> write("{ ", sequence.items(), " }");
            case Syntax.Group group -> write("(", List.of(group.inner()), ")");
            case Syntax.Nested nested -> {
                out.append("[ ");
                String separator = "";
                for (ClassAd.Entry entry : nested.ad().entries()) {
                    out.append(separator).append(name(entry.name())).append(" = ");
                    write(entry.syntax());
                    separator = "; ";
                }
                out.append(" ]");
            }
        }
    }

    private void write(String open, List<Syntax> items, String close) {
        out.append(open);
        for (int i = 0; i < items.size(); i++) {
            out.append(i == 0 ? "" : ",");
            write(items.get(i));
        }
        out.append(close);
    }

    private String literal(Syntax.Literal literal) {
        return switch (literal.value()) {
            case Value.Undefined _ -> "undefined";
            case Value.Error _ -> "error";
            case Value.Bool bool -> String.valueOf(bool.value());
            case Value.Whole whole -> String.valueOf(whole.value());
            case Value.Real real -> real(real.value());
            case Value.Text text ->
                    style == Style.OLD ? oldText(text.value()) : quote(text.value(), '"');
            case Value.Items _, Value.Ad _ -> print(Syntax.of(literal.value()), style);
        };
    }

    private String real(double value) {
        if (!Double.isFinite(value)) {
            return "real(\"" + (Double.isNaN(value) ? "NaN" : value < 0 ? "-INF" : "INF") + "\")";
        }
        if (value != 0 && style == Style.SCIENTIFIC) {
            return String.format(Locale.ROOT, "%.15E", new BigDecimal(value));
        }
        if (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e16) {
            String digits = BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
            return digits.contains(".") ? digits : digits + ".0";
        }
        return Double.toString(value);
    }

    /** The old syntax has no escapes but \", so what it cannot hold goes through eval(). */
    private String oldText(String text) {
        boolean holds =
                text.chars().noneMatch(letter -> letter != '\t' && Character.isISOControl(letter))
                        && (!text.endsWith("\\") || root instanceof Syntax.Literal);
        return holds
                ? '"' + text.replace("\"", "\\\"") + '"'
                : "eval(" + oldText(quote(text, '"')) + ")";
    }

    private static String quote(String text, char quote) {
        StringBuilder quoted = new StringBuilder().append(quote);
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == quote || next == '\\' || Character.isISOControl(next)) {
                int known = Lexer.ESCAPED.indexOf(next);
                quoted.append('\\')
                        .append(
                                known >= 0
                                        ? Lexer.ESCAPE_LETTERS.substring(known, known + 1)
                                        : String.format("%03o", (int) next));
            } else {
                quoted.append(next);
            }
        }
        return quoted.append(quote).toString();
    }
}
