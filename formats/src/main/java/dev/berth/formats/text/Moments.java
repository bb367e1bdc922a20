package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import org.jspecify.annotations.Nullable;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Points in time as people type them: Slurm's forms, and ISO 8601. A time with no offset or zone's
 * name after it is on the given zone's clocks. One that daylight saving skips moves on by the
 * length of the gap.
 */
public final class Moments {
    private static final String CLOCK =
            "(?<named>midnight|elevenses|noon|fika|teatime)|(?<hour>\\d\\d?)(?=:|"
                + " ?[ap]m)(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d{1,9}))?)?)?"
                + " ?(?<half>am|pm)?";
    private static final Pattern RELATIVE = Pattern.compile("now(?: ?([+-]) ?(.+))?");
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9}) ?([a-z]*)");
    private static final Pattern AHEAD = Pattern.compile("(?:\\+ ?|in )(.*\\D.*)");
    private static final String OFFSET = "[+-]\\d\\d?(?::?\\d\\d)?";
    private static final Pattern WITH_OFFSET =
            Pattern.compile("(.*\\d:\\d\\d(?:\\.\\d+)?)(z|" + OFFSET + ")");
    private static final Pattern WITH_ZONE =
            Pattern.compile("(.+?)(?: +| *\\[)([a-z][\\w/+:-]*|" + OFFSET + ")]?");
    private static final DateTimeFormatter EXACT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSxxx", Locale.ROOT);
    private static final DateTimeFormatter READABLE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xxx", Locale.ROOT);
    private static final Pattern CLOCK_LAST =
            Pattern.compile("(?:(?<date>.+?)[-t ])?(?:" + CLOCK + ")");
    private static final Pattern CLOCK_FIRST = Pattern.compile("(?:" + CLOCK + ") (?<date>.+)");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)");
    private static final Pattern MONTH_FIRST =
            Pattern.compile("(\\d\\d)[./]?(\\d\\d)(?:[./]?(\\d\\d))?");
    private static final Map<String, Integer> NAMED_HOURS =
            Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
    private static final List<ChronoUnit> UNITS =
            List.of(
                    ChronoUnit.SECONDS,
                    ChronoUnit.MINUTES,
                    ChronoUnit.HOURS,
                    ChronoUnit.DAYS,
                    ChronoUnit.WEEKS);
    private static final int MAX_LENGTH = 80;

    private final ZonedDateTime now;
    private final boolean looksAhead;

    private Moments(ZonedDateTime now, boolean looksAhead) {
        this.now = now;
        this.looksAhead = looksAhead;
    }

    /** A time to look back to. What is left unsaid is today's, or this year's. */
    public static Instant parse(String text, Instant now, ZoneId zone) {
        return new Moments(now.atZone(zone), false).parse(text);
    }

    /** A time to wait for. Without its day or its year, it is the next one to come. */
    public static Instant parseNext(String text, Instant now, ZoneId zone) {
        return new Moments(now.atZone(zone), true).parse(text);
    }

    /** ISO 8601 with the zone's offset, to the millisecond. */
    public static String iso(Instant time, ZoneId zone) {
        return EXACT.format(time.atZone(zone));
    }

    /** For a table. It is rounded up to the second, so that a slot's start can be typed back. */
    public static String print(Instant time, ZoneId zone) {
        return READABLE.format(time.plusNanos(999_999_999).atZone(zone));
    }

    /** Empty if the word is something else, such as "pm". */
    private static Optional<ZoneId> zone(String word) {
        String offset = word.replaceFirst("^(utc|gmt)(?=[+-])", "");
        if (offset.matches("z|" + OFFSET)) {
            return Optional.of(
                    ZoneOffset.of(
                            offset.toUpperCase(Locale.ROOT)
                                    .replaceFirst("^([+-])(\\d:)", "$10$2")));
        }
        return ZoneId.getAvailableZoneIds().stream()
                .filter(word::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of);
    }

    private Instant parse(String text) {
        try {
            if (text.length() <= MAX_LENGTH) {
                return read(text.strip().toLowerCase(Locale.ROOT));
            }
        } catch (DateTimeException | BadInputException _) {
            // Every kind of slip gets the same message.
        }
        throw new BadInputException(
                "Invalid time specification: "
                        + Texts.shorten(text)
                        + "\nWrite one like 2026-03-01, 2026-03-01T14:30, 14:30 or "
                        + (looksAhead ? "now+2hours" : "now-2days")
                        + "; a zone such as +01:00 or Europe/Zurich may follow.");
    }

    private Instant read(String text) {
        Matcher relative = RELATIVE.matcher(text);
        if (relative.matches()) {
            Duration distance =
                    relative.group(1) == null ? Duration.ZERO : distance(relative.group(2));
            return now.toInstant()
                    .plus("-".equals(relative.group(1)) ? distance.negated() : distance);
        }
        Matcher ahead = AHEAD.matcher(text);
        if (ahead.matches()) {
            return now.toInstant().plus(distance(ahead.group(1)));
        }
        Matcher zoned = WITH_ZONE.matcher(text);
        if (zoned.matches() || zoned.usePattern(WITH_OFFSET).matches()) {
            Optional<ZoneId> zone = zone(zoned.group(2));
            if (zone.isPresent()) {
                return new Moments(now.withZoneSameInstant(zone.get()), looksAhead)
                        .read(zoned.group(1));
            }
        }
        Matcher both = CLOCK_LAST.matcher(text);
        if (both.matches() || both.usePattern(CLOCK_FIRST).matches()) {
            return at(both.group("date"), time(both));
        }
        return at(text, LocalTime.MIDNIGHT);
    }

    /** A bare number counts seconds, and a day is always 24 hours. */
    private static Duration distance(String text) {
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches()) {
            return Durations.parse(text);
        }
        String start = amount.group(2).toUpperCase(Locale.ROOT).replaceFirst("(?<=SEC|MIN)S$", "");
        return UNITS.stream()
                .filter(unit -> unit.name().startsWith(start))
                .findFirst()
                .map(unit -> unit.getDuration().multipliedBy(Long.parseLong(amount.group(1))))
                .filter(distance -> distance.compareTo(Durations.MAX) <= 0)
                .orElseThrow(() -> new DateTimeException(text));
    }

    private static LocalTime time(Matcher clock) {
        String named = clock.group("named");
        if (named != null) {
            return LocalTime.of(NAMED_HOURS.getOrDefault(named, 0), 0);
        }
        int hours = number(clock.group("hour"));
        String half = clock.group("half");
        if (half != null && hours <= 12) {
            hours = hours % 12 + (half.equals("pm") ? 12 : 0);
        }
        return LocalTime.of(
                hours,
                number(clock.group("minute")),
                number(clock.group("second")),
                number(
                        (Objects.requireNonNullElse(clock.group("fraction"), "") + "000000000")
                                .substring(0, 9)));
    }

    private Instant at(@Nullable String date, LocalTime time) {
        LocalDate today = now.toLocalDate();
        if (date == null) {
            return hasPassed(on(today, time)) ? on(today.plusDays(1), time) : on(today, time);
        }
        if (date.equals("today") || date.equals("tomorrow")) {
            return on(date.equals("today") ? today : today.plusDays(1), time);
        }
        Matcher parts = YEAR_FIRST.matcher(date);
        if (parts.matches()) {
            return on(
                    LocalDate.of(
                            number(parts.group(1)), number(parts.group(2)), number(parts.group(3))),
                    time);
        }
        if (!parts.usePattern(MONTH_FIRST).matches()) {
            throw new DateTimeException(date);
        }
        int year = parts.group(3) == null ? today.getYear() : 2000 + number(parts.group(3));
        LocalDate day = LocalDate.of(year, number(parts.group(1)), number(parts.group(2)));
        return on(
                parts.group(3) == null && hasPassed(on(day, time)) ? day.plusYears(1) : day, time);
    }

    /** Of an hour that the clocks repeat it is the first, unless that is too late to wait for. */
    private Instant on(LocalDate day, LocalTime time) {
        ZonedDateTime first = day.atTime(time).atZone(now.getZone());
        return (hasPassed(first.toInstant()) ? first.withLaterOffsetAtOverlap() : first)
                .toInstant();
    }

    private boolean hasPassed(Instant time) {
        return looksAhead && time.getEpochSecond() < now.toEpochSecond();
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
