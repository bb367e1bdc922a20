package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Texts;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.Period;
import dev.berth.protocol.UsageTotals;
import dev.berth.protocol.UsageTotals.Hours;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleToIntFunction;

/** GPU-hours in a period, as {@code berth usage} adds them up. */
public record UsagePage(
        String period,
        String since,
        String until,
        String span,
        Row total,
        String measured,
        List<Group> groups) {
    public static final List<Choice> PERIODS =
            List.of(
                    new Choice("1", "24 hours"),
                    new Choice("7", "7 days"),
                    new Choice("30", "30 days"),
                    new Choice("90", "90 days"),
                    new Choice("365", "A year"));
    private static final int USUAL_DAYS = 30;
    private static final int MAX_DAYS = 3660;
    private static final int MAX_ROWS = 100;

    public record Choice(String days, String words) {}

    /** The widths are percentages of the group's largest allocation. */
    public record Row(
            String name,
            String allocated,
            String used,
            String leased,
            int allocatedWidth,
            int measuredWidth,
            int usedWidth) {}

    /** {@code more} rows were left out. */
    public record Group(String key, List<Row> rows, int more) {}

    static UsagePage of(Visitor visitor) {
        Instant now = Instant.now();
        int days = visitor.number("days", USUAL_DAYS, 1, MAX_DAYS);
        // As people mean it, the last day is included.
        Instant until =
                day(visitor, "until")
                        .map(day -> day.plusDays(1).atStartOfDay(visitor.zone()).toInstant())
                        .orElse(now);
        Instant since =
                day(visitor, "since")
                        .map(day -> day.atStartOfDay(visitor.zone()).toInstant())
                        .orElse((until.isAfter(now) ? now : until).minus(Duration.ofDays(days)));
        if (!since.isBefore(until)) {
            throw new BadInputException("that period is empty; its start must come before its end");
        }
        UsageTotals totals =
                UsageTotals.read(
                        visitor.controller(),
                        new Period(since, until),
                        List.of(
                                UsageTotals.Key.PROJECT,
                                UsageTotals.Key.USER,
                                UsageTotals.Key.MODEL));
        Hours total = totals.total();
        String first = visitor.field("since");
        String last = visitor.field("until");
        return new UsagePage(
                first.isEmpty() && last.isEmpty() ? Integer.toString(days) : "",
                first,
                last,
                Moments.print(since, visitor.zone())
                        + " to "
                        + Moments.print(until, visitor.zone()),
                row("Total", total, total.allocated()),
                total.measured() > 0 && !hours(total.measured()).equals(hours(total.allocated()))
                        ? hours(total.measured())
                        : "",
                totals.rows().isEmpty()
                        ? List.of()
                        : totals.keys().stream().map(key -> group(totals, key)).toList());
    }

    private static Optional<LocalDate> day(Visitor visitor, String field) {
        String text = visitor.field(field);
        try {
            return text.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            LocalDate.parse(text.length() == "2026-03-01".length() ? text : ""));
        } catch (DateTimeParseException _) {
            throw new BadInputException(
                    Texts.quote(text) + " is not a date; write as in 2026-03-01");
        }
    }

    private static Group group(UsageTotals totals, UsageTotals.Key key) {
        Map<String, Hours> sums = new TreeMap<>();
        totals.rows()
                .forEach(
                        (names, hours) ->
                                sums.merge(
                                        names.get(totals.keys().indexOf(key)), hours, Hours::plus));
        double most = sums.values().stream().mapToDouble(Hours::allocated).max().orElse(0);
        return new Group(
                key.word(),
                sums.entrySet().stream()
                        .sorted(
                                Map.Entry.comparingByValue(
                                        Comparator.comparingDouble(Hours::allocated)
                                                .thenComparingDouble(Hours::leased)
                                                .reversed()))
                        .limit(MAX_ROWS)
                        .map(
                                sum ->
                                        row(
                                                sum.getKey().isEmpty()
                                                        ? "No " + key.word()
                                                        : sum.getKey(),
                                                sum.getValue(),
                                                most))
                        .toList(),
                Math.max(0, sums.size() - MAX_ROWS));
    }

    private static Row row(String name, Hours hours, double most) {
        DoubleToIntFunction width = value -> most == 0 ? 0 : (int) Math.round(100 * value / most);
        return new Row(
                name,
                hours(hours.allocated()),
                hours.isUseKnown() ? hours(hours.used()) : "unknown",
                hours(hours.leased()),
                width.applyAsInt(hours.allocated()),
                width.applyAsInt(hours.measured()),
                width.applyAsInt(hours.used()));
    }

    private static String hours(double hours) {
        return String.format(Locale.US, "%,.2f", hours);
    }
}
