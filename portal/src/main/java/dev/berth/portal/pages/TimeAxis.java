package dev.berth.portal.pages;

import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A stretch of time, drawn to scale and labelled by one zone's clocks. A day may have 23 or 25
 * hours.
 */
public record TimeAxis(ZonedDateTime from, Span span) {
    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("EEE d", Locale.ENGLISH);
    private static final DateTimeFormatter MOMENT =
            DateTimeFormatter.ofPattern("EEE d MMM HH:mm", Locale.ENGLISH);

    /** Every zone's offset, and every change of it, is a multiple of this. */
    private static final Duration STEP = Duration.ofMinutes(15);

    /** How much is shown at once. */
    public enum Span {
        HOURS("6 hours", Duration.ofHours(6), 1),
        DAY("Day", Period.ofDays(1), 2),
        WEEK("Week", Period.ofWeeks(1), 24);

        private final String label;

        @SuppressWarnings("ImmutableEnumChecker") // Duration and Period are both immutable.
        private final TemporalAmount length;

        private final int hoursPerTick;

        Span(String label, TemporalAmount length, int hoursPerTick) {
            this.label = label;
            this.length = length;
            this.hoursPerTick = hoursPerTick;
        }

        public String label() {
            return label;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A line of the grid. {@code left} is a CSS length. */
    public record Tick(String left, String label, boolean startsDay) {}

    /** Starts a little before the time. */
    static TimeAxis around(Instant time, ZoneId zone, Span span) {
        ZonedDateTime local = time.atZone(zone);
        return new TimeAxis(
                span == Span.WEEK
                        ? local.toLocalDate().atStartOfDay(zone)
                        : local.minusMinutes(30).truncatedTo(ChronoUnit.HOURS),
                span);
    }

    Instant start() {
        return from.toInstant();
    }

    Instant end() {
        return from.plus(span.length).toInstant();
    }

    Instant earlier() {
        return from.minus(span.length).toInstant();
    }

    /** From 0 to 100; times outside are at the edges. */
    double position(Instant time) {
        return Math.clamp(
                100.0
                        * Duration.between(start(), time).toMillis()
                        / Duration.between(start(), end()).toMillis(),
                0,
                100);
    }

    static String percent(double position) {
        return Math.round(position * 100) / 100.0 + "%";
    }

    public List<Tick> ticks() {
        List<Tick> ticks = new ArrayList<>();
        long first = Math.ceilDiv(from.toEpochSecond(), STEP.toSeconds()) * STEP.toSeconds();
        for (Instant time = Instant.ofEpochSecond(first);
                time.isBefore(end());
                time = time.plus(STEP)) {
            ZonedDateTime local = time.atZone(from.getZone());
            // Some zones skip midnight itself.
            boolean startsDay = local.toLocalDate().atStartOfDay(from.getZone()).isEqual(local);
            if (startsDay
                    || (span != Span.WEEK
                            && local.getMinute() == 0
                            && local.getHour() % span.hoursPerTick == 0)) {
                ticks.add(
                        new Tick(
                                percent(position(time)),
                                startsDay ? DAY.format(local) : local.toLocalTime().toString(),
                                startsDay));
            }
        }
        return ticks;
    }

    public String range() {
        return moment(start(), from.getZone()) + " to " + moment(end(), from.getZone());
    }

    /** Its name and offset, and any change of the clocks in this stretch. */
    public String zone() {
        ZoneId zone = from.getZone();
        if (zone instanceof ZoneOffset offset) {
            return name(offset);
        }
        var change = zone.getRules().nextTransition(start());
        return zone.getId()
                + (zone.getId().equals("UTC")
                        ? ""
                        : " ("
                                + name(from.getOffset())
                                + (change == null || !change.getInstant().isBefore(end())
                                        ? ""
                                        : "; the clocks change to "
                                                + name(change.getOffsetAfter())
                                                + " on "
                                                + MOMENT.format(change.getDateTimeBefore()))
                                + ")");
    }

    private static String name(ZoneOffset offset) {
        return offset.equals(ZoneOffset.UTC) ? "UTC" : "UTC" + offset;
    }

    /** With its offset if the clocks show it twice, and its year if that is in doubt. */
    static String moment(Instant time, ZoneId zone) {
        ZonedDateTime local = time.atZone(zone);
        return MOMENT.format(local)
                + (Duration.between(Instant.now(), time).abs().toDays() > 180
                        ? " " + local.getYear()
                        : "")
                + (zone.getRules().getValidOffsets(local.toLocalDateTime()).size() > 1
                        ? " " + name(local.getOffset())
                        : "");
    }
}
