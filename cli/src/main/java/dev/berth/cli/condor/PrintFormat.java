package dev.berth.cli.condor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Texts;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One -format: text around at most one printf conversion. */
final class PrintFormat {
    private static final Pattern FORMAT =
            Pattern.compile(
                    "((?:[^%]++|%%)*+)(?:%([-0]?)([1-9][0-9]{0,2})?(\\.[0-9]{1,2})?l{0,2}([sdifvV]))?"
                        + "((?:[^%]++|%%)*+)");

    private final MatchResult parts;
    private final Expression expression;

    PrintFormat(String format, Expression expression) {
        Matcher matcher = FORMAT.matcher(format);
        if (!matcher.matches()) {
            throw new BadInputException(
                    "-format " + Texts.quote(format) + " must have one of %s, %d, %f, %v and %V");
        }
        this.parts = matcher.toMatchResult();
        this.expression = expression;
    }

    /** As in HTCondor, an ad with no such value prints nothing, not even the text around it. */
    String print(ClassAd ad) {
        return converted(expression.evaluate(ad, ClassAd.EMPTY))
                .map(value -> plain(parts.group(1)) + value + plain(parts.group(6)))
                .orElse("");
    }

    private Optional<String> converted(Value value) {
        String letter = part(5);
        if (value instanceof Value.Undefined && !letter.equalsIgnoreCase("v")) {
            return Optional.empty();
        }
        String width = "%" + (part(3).isEmpty() ? "" : part(2) + part(3));
        String text = width.replace("%0", "%") + part(4) + "s";
        return switch (letter) {
            case "" -> Optional.of("");
            case "d", "i" ->
                    AutoFormat.number(value).map(one -> format(width + "d", one.longValue()));
            case "f" ->
                    AutoFormat.number(value)
                            .map(one -> format(width + part(4) + "f", one.doubleValue()));
            case "V" -> Optional.of(format(text, value.print()));
            default -> Optional.of(format(text, AutoFormat.bare(value)));
        };
    }

    private String part(int group) {
        return Objects.requireNonNullElse(parts.group(group), "");
    }

    private static String format(String conversion, Object value) {
        return String.format(Locale.ROOT, conversion, value);
    }

    private static String plain(String text) {
        return text.replace("%%", "%").replace("\\n", "\n").replace("\\t", "\t");
    }
}
