package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time, in Slurm's forms and in the short ones that people type. */
public final class Durations {
    public static final Duration MAX = Duration.ofDays(36_500);

    private static final Set<String> NO_LIMIT = Set.of("unlimited", "infinite", "-1");
    private static final Pattern CLOCK =
            Pattern.compile("(?:(\\d{1,12})-)?(\\d{1,12})(?::(\\d{1,12}))?(?::(\\d{1,12}))?");
    private static final Pattern UNITS =
            Pattern.compile(
                    "(?=.)(?:(\\d{1,12})d)?(?:(\\d{1,12})h)?(?:(\\d{1,12})m(?:in)?)?(?:(\\d{1,12})s)?");

    private Durations() {}

    /** A time limit. Empty means none, which is written UNLIMITED, INFINITE, -1 or 0. */
    public static Optional<Duration> parseLimit(String text) {
        if (NO_LIMIT.contains(text.strip().toLowerCase(Locale.ROOT))) {
            return Optional.empty();
        }
        return Optional.of(parse(text)).filter(Duration::isPositive);
    }

    /** Reads M, M:S, H:M:S, D-H, D-H:M, D-H:M:S, or units as in 45s, 90m, 6h, 2d and 1h30m. */
    public static Duration parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        Matcher matcher = CLOCK.matcher(plain);
        boolean clock = matcher.matches();
        if (!clock && !matcher.usePattern(UNITS).matches()) {
            throw new BadInputException(
                    Texts.quote(text)
                            + " is not a time; write minutes (90), H:M:S (1:30:00), days-hours"
                            + " (2-12), or 90m, 6h or 2d");
        }
        boolean startsAtMinutes = clock && matcher.group(1) == null && matcher.group(4) == null;
        Duration duration =
                startsAtMinutes
                        ? of(null, null, matcher.group(2), matcher.group(3))
                        : of(
                                matcher.group(1),
                                matcher.group(2),
                                matcher.group(3),
                                matcher.group(4));
        if (duration.compareTo(MAX) > 0) {
            throw new BadInputException(
                    Texts.quote(text) + " is too long; the limit is " + MAX.toDays() + " days");
        }
        return duration;
    }

    /** As squeue prints it: {@code 0:05}, {@code 1:02:03}, {@code 2-01:02:03}. */
    public static String printSqueue(Duration duration) {
        if (duration.toDays() > 0) {
            return printSacct(duration);
        }
        String seconds = ":" + twoDigits(duration.toSecondsPart());
        return duration.toHours() > 0
                ? duration.toHours() + ":" + twoDigits(duration.toMinutesPart()) + seconds
                : duration.toMinutes() + seconds;
    }

    /** As sacct and scontrol print it: {@code 00:00:05}, {@code 2-01:02:03}. */
    public static String printSacct(Duration duration) {
        return (duration.toDays() > 0 ? duration.toDays() + "-" : "")
                + twoDigits(duration.toHoursPart())
                + ":"
                + twoDigits(duration.toMinutesPart())
                + ":"
                + twoDigits(duration.toSecondsPart());
    }

    /** Exact to the second, in units: {@code 45s}, {@code 1h30m}, {@code 2d}. */
    public static String print(Duration duration) {
        String text =
                part(duration.toDays(), "d")
                        + part(duration.toHoursPart(), "h")
                        + part(duration.toMinutesPart(), "m")
                        + part(duration.toSecondsPart(), "s");
        return text.isEmpty() ? "0s" : text;
    }

    private static Duration of(
            @Nullable String days,
            @Nullable String hours,
            @Nullable String minutes,
            @Nullable String seconds) {
        return Duration.ofDays(number(days))
                .plusHours(number(hours))
                .plusMinutes(number(minutes))
                .plusSeconds(number(seconds));
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }

    private static String part(long count, String unit) {
        return count == 0 ? "" : count + unit;
    }

    private static String twoDigits(int value) {
        return value < 10 ? "0" + value : Integer.toString(value);
    }
}
