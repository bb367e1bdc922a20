package dev.berth.formats.slurm.report;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Points in time, as Slurm's commands read and print them. */
public final class SlurmTimes {
    private static final String CLOCK = "(\\d{1,2}):(\\d\\d)(?::(\\d\\d))? ?(am|pm)?";
    private static final Pattern RELATIVE = Pattern.compile("now(?:([+-]\\d{1,9}) ?([a-z]*))?");
    private static final Pattern ENDS_IN_CLOCK = Pattern.compile("(?:(.+?)[-t ])?" + CLOCK);
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)");
    private static final Pattern MONTH_FIRST =
            Pattern.compile("(\\d\\d)[./]?(\\d\\d)(?:[./]?(\\d\\d))?");
    private static final Map<String, Integer> NAMED_HOURS =
            Map.of("today", 0, "midnight", 0, "noon", 12, "fika", 15, "teatime", 16);
    private static final List<ChronoUnit> UNITS =
            List.of(
                    ChronoUnit.SECONDS,
                    ChronoUnit.MINUTES,
                    ChronoUnit.HOURS,
                    ChronoUnit.DAYS,
                    ChronoUnit.WEEKS);
    private static final int MAX_LENGTH = 40;

    private SlurmTimes() {}

    /** {@code 2026-12-25T11:27:24}. */
    public static String print(Instant time, ZoneId zone) {
        LocalDateTime local = LocalDateTime.ofInstant(time, zone).withNano(0);
        return local.getSecond() == 0 ? local + ":00" : local.toString();
    }

    /** The line above a long report: {@code Fri Dec 25 11:27:29 2026}. */
    public static String banner(Instant time, ZoneId zone) {
        return DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US)
                        .format(time.atZone(zone))
                + "\n";
    }

    /** A time as sacct reads it. What is left unsaid is today's, or this year's. */
    public static Instant parse(String text, Instant now, ZoneId zone) {
        try {
            if (text.length() <= MAX_LENGTH) {
                return read(text.strip().toLowerCase(Locale.ROOT), now.atZone(zone)).toInstant();
            }
        } catch (DateTimeException _) {
            // Every kind of slip gets the same message.
        }
        throw new BadInputException(
                "Invalid time specification: "
                        + Texts.shorten(text)
                        + "\nWrite one like 2026-03-01, 2026-03-01T14:30, 14:30 or now-2days.");
    }

    private static ZonedDateTime read(String text, ZonedDateTime now) {
        Matcher relative = RELATIVE.matcher(text);
        if (relative.matches()) {
            return relative.group(1) == null
                    ? now
                    : now.plus(Long.parseLong(relative.group(1)), unit(relative.group(2)));
        }
        LocalDate today = now.toLocalDate();
        Integer hour = NAMED_HOURS.get(text);
        if (hour != null) {
            return today.atTime(hour, 0).atZone(now.getZone());
        }
        Matcher clock = ENDS_IN_CLOCK.matcher(text);
        if (!clock.matches()) {
            return date(text, today).atStartOfDay(now.getZone());
        }
        int hours = number(clock, 2, 0);
        if (clock.group(5) != null && hours <= 12) {
            hours = hours % 12 + (clock.group(5).equals("pm") ? 12 : 0);
        }
        return (clock.group(1) == null ? today : date(clock.group(1), today))
                .atTime(hours, number(clock, 3, 0), number(clock, 4, 0))
                .atZone(now.getZone());
    }

    private static ChronoUnit unit(String start) {
        return UNITS.stream()
                .filter(unit -> unit.name().startsWith(start.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new DateTimeException(start));
    }

    private static LocalDate date(String text, LocalDate today) {
        if (text.equals("tomorrow")) {
            return today.plusDays(1);
        }
        Matcher date = YEAR_FIRST.matcher(text);
        if (date.matches()) {
            return LocalDate.of(number(date, 1, 0), number(date, 2, 0), number(date, 3, 0));
        }
        date = MONTH_FIRST.matcher(text);
        if (!date.matches()) {
            throw new DateTimeException(text);
        }
        int year = 2000 + number(date, 3, today.getYear() - 2000);
        return LocalDate.of(year, number(date, 1, 0), number(date, 2, 0));
    }

    private static int number(Matcher matcher, int group, int absent) {
        String digits = matcher.group(group);
        return digits == null ? absent : Integer.parseInt(digits);
    }
}
