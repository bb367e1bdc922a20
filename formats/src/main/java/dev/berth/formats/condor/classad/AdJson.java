package dev.berth.formats.condor.classad;

import tools.jackson.core.io.JsonStringEncoder;

import java.util.ArrayList;
import java.util.List;

/** Writes an ad as HTCondor's {@code -json} does. */
final class AdJson {
    private AdJson() {}

    static String print(ClassAd ad) {
        return print(new Syntax.Nested(ad), "");
    }

    private static String print(Syntax syntax, String indent) {
        String deeper = indent + "  ";
        List<String> lines = new ArrayList<>();
        return switch (syntax) {
            case Syntax.Nested(ClassAd ad) -> {
                for (ClassAd.Entry entry : ad.sortedEntries()) {
                    lines.add('"' + escape(entry.name()) + "\": " + print(entry.syntax(), deeper));
                }
                yield block("{", lines, "}", indent);
            }
            case Syntax.Sequence(List<Syntax> items) -> {
                items.forEach(item -> lines.add(print(item, deeper)));
                yield block("[", lines, "]", indent);
            }
            case Syntax.Literal(Value.Undefined _) -> "null";
            case Syntax.Literal(Value.Text text) -> '"' + escape(text.value()) + '"';
            case Syntax.Literal(Value value)
                    when Arithmetic.isNumber(value) && Double.isFinite(Arithmetic.real(value)) ->
                    value.print();
            default ->
                    "\"\\/Expr("
                            + escape(Printer.print(syntax, Printer.Style.SCIENTIFIC))
                            + ")\\/\"";
        };
    }

    private static String block(String open, List<String> lines, String close, String indent) {
        String start = "\n" + indent + "  ";
        return open
                + (lines.isEmpty() ? "" : start + String.join("," + start, lines))
                + "\n"
                + indent
                + close;
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        JsonStringEncoder.getInstance().quoteAsString(text, escaped);
        return escaped.toString();
    }
}
