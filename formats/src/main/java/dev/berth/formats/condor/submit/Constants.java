package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values that may be written as expressions, but must be known at submission. */
final class Constants {
    private static final Pattern PLAIN = Pattern.compile("-?\\d{1,15}(\\.\\d{1,15})?");
    private static final Pattern SIZE =
            Pattern.compile(
                    "(?i)(\\d{1,15}(?:\\.\\d{0,15})?|\\.\\d{1,15})\\s*(?:([KMGT])(?:i?B)?|B)");
    private static final double LARGEST = 1e15;

    private Constants() {}

    static BadInputException clusterIsUnknown() {
        return new BadInputException(
                "$(Cluster) is not known until the jobs are accepted, so nothing can be computed"
                        + " from it");
    }

    static Expression expression(String text) {
        Expression expression = Expression.parseOld(text);
        expression.checkCalls();
        return expression;
    }

    static OptionalDouble number(Value value) {
        return switch (value) {
            case Value.Whole(long whole) -> OptionalDouble.of((double) whole);
            case Value.Real(double real) -> OptionalDouble.of(real);
            case Value.Bool(boolean truth) -> OptionalDouble.of(truth ? 1 : 0);
            default -> OptionalDouble.empty();
        };
    }

    static double number(String text, ClassAd job) {
        if (ClusterNumber.isIn(text)) {
            throw clusterIsUnknown();
        }
        if (PLAIN.matcher(text).matches()) {
            return Double.parseDouble(text);
        }
        double number =
                number(expression(text).evaluate(job, ClassAd.EMPTY))
                        .orElseThrow(
                                () ->
                                        new BadInputException(
                                                Texts.quote(text)
                                                        + " is not a number, nor an expression"
                                                        + " whose value is known at submission"));
        if (!(Math.abs(number) <= LARGEST)) {
            throw new BadInputException(Texts.quote(text) + " is too large");
        }
        return number;
    }

    static int whole(String text, ClassAd job, int least, int most) {
        double number = number(text, job);
        if (number != Math.rint(number)) {
            throw new BadInputException(Texts.quote(text) + " is not a whole number");
        }
        return Numbers.parse(Long.toString((long) number), least, most);
    }

    /** In units of so many bytes, which is also what a plain number counts. Rounded up. */
    static long size(String text, ClassAd job, long unit) {
        Matcher size = SIZE.matcher(text);
        double amount;
        if (size.matches()) {
            int power =
                    size.group(2) == null
                            ? 0
                            : 1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT));
            amount = Double.parseDouble(size.group(1)) * Math.pow(1024, power) / (double) unit;
        } else {
            amount = number(text, job);
        }
        if (amount < 0 || amount * (double) unit / (1 << 20) > Sizes.MAX_MIB) {
            throw new BadInputException("the size is out of range; write one such as 512MB or 4GB");
        }
        return (long) Math.ceil(amount);
    }

    /** The words for true and false, without expressions. */
    static Optional<Boolean> truthWord(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "t", "y" -> Optional.of(true);
            case "false", "no", "f", "n" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    static boolean truth(String text) {
        return truthWord(text)
                .orElseGet(
                        () -> {
                            try {
                                return number(text, ClassAd.EMPTY) != 0;
                            } catch (BadInputException _) {
                                throw new BadInputException(
                                        Texts.quote(text) + " is neither true nor false");
                            }
                        });
    }
}
