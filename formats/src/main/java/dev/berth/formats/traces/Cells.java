package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Texts;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that traces have in common. */
final class Cells {
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)");
    private static final Pattern EPOCH = Pattern.compile("\\d{9,10}");
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?\\d{1,18}(?:\\.\\d*+)?(?:[eE][+-]?\\d{1,2})?");
    private static final int MAX_COUNT = 100_000_000;

    private Cells() {}

    /** A date with its year first, since 01/02 could be either month; or seconds since 1970. */
    static Instant time(String text, ZoneId zone) {
        if (EPOCH.matcher(text).matches()) {
            return Instant.ofEpochSecond(Long.parseLong(text));
        }
        Matcher date = YEAR_FIRST.matcher(text);
        try {
            if (date.lookingAt()) {
                return Moments.parse(date.replaceFirst("$1-$2-$3"), Instant.EPOCH, zone);
            }
        } catch (BadInputException _) {
            // Its advice is for times that people type.
        }
        throw new BadInputException(Texts.quote(text) + " is not a time like 2026-03-01T14:30:00");
    }

    static double number(String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw new BadInputException(Texts.quote(text) + " is not a number like 12 or 1234.5");
        }
        return Double.parseDouble(text);
    }

    static int count(String text) {
        double number = number(text);
        if (number < 0 || number > MAX_COUNT || number != Math.rint(number)) {
            throw new BadInputException(
                    Texts.quote(text) + " is not a whole number from 0 to " + MAX_COUNT);
        }
        return (int) number;
    }

    static Duration seconds(String text) {
        double seconds = number(text);
        if (seconds < 0 || seconds > Durations.MAX.toSeconds()) {
            throw new BadInputException(
                    Texts.quote(text)
                            + " is not from 0 to "
                            + Durations.MAX.toSeconds()
                            + " seconds");
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
