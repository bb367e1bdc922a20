package dev.berth.cli.project;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.project.PolicyNames;
import dev.berth.formats.text.Csv;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Table;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.Period;
import dev.berth.protocol.UsageTotals;

import tools.jackson.core.JsonGenerator;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code berth usage}. */
public final class UsageCommand extends FlaggedCommand {
    private static final Duration STANDARD_LENGTH = Duration.ofDays(30);
    private static final Flag SINCE =
            Flag.valued(
                            "since",
                            "WHEN",
                            "The start of the period; 30 days before its end if not given")
                    .withAlias("from")
                    .withAlias("start");
    private static final Flag UNTIL =
            Flag.valued("until", "WHEN", "Its end; now if not given")
                    .withAlias("to")
                    .withAlias("end");
    private static final Flag BY =
            Flag.valued("by", "KEYS", "Some of user,project,model; all three if not given");
    private static final Flag CSV = Flag.plain("csv", "Print CSV for a spreadsheet");
    private static final List<String> COLUMNS =
            List.of(
                    "allocated_gpu_hours",
                    "used_gpu_hours",
                    "leased_gpu_hours",
                    "measured_gpu_hours");

    private final Instance instance;

    public UsageCommand(Instance instance) {
        super(
                FlagParser.anyOrder(
                        List.of(SINCE, UNTIL, BY, CSV, CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth usage [FLAGS]",
                        "Show GPU-hours allocated, used and leased",
                        "A date alone means the midnight that starts it.",
                        "berth usage --since=2026-03-01 --until=2026-04-01 --by=project --csv"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        if (arguments.has(CSV) && arguments.has(CommonFlags.JSON)) {
            throw new BadInputException("give --csv or --json, not both");
        }
        List<UsageTotals.Key> keys =
                arguments.value(BY, UsageCommand::keys).orElse(List.of(UsageTotals.Key.values()));
        ControllerClient controller = instance.controller(caller);
        Instant now = controller.leases().list(Optional.empty()).now();
        Function<String, Instant> moment = text -> Moments.parse(text, now, caller.timeZone());
        Instant until = arguments.value(UNTIL, moment).orElse(now);
        Instant since =
                arguments
                        .value(SINCE, moment)
                        .orElse((until.isAfter(now) ? now : until).minus(STANDARD_LENGTH));
        String from = time(caller, since);
        String to = time(caller, until);
        if (!since.isBefore(until)) {
            throw new BadInputException(
                    "the period from "
                            + from
                            + " to "
                            + to
                            + " is empty; --since must come before --until");
        }
        UsageTotals totals = UsageTotals.read(controller, new Period(since, until), keys);
        caller.print(
                arguments.has(CSV)
                        ? csv(totals)
                        : arguments.has(CommonFlags.JSON)
                                ? json(totals, from, to)
                                : caller.screen().fit(text(totals, from, to, caller.screen())));
        return ExitStatus.DONE;
    }

    private static List<UsageTotals.Key> keys(String text) {
        List<String> words =
                Arrays.stream(UsageTotals.Key.values()).map(UsageTotals.Key::word).toList();
        List<String> chosen =
                PolicyNames.list(
                        text,
                        word ->
                                Spelling.oneOf(
                                        word.equals("account") ? "project" : word, words, "key"));
        if (chosen.isEmpty()) {
            throw new BadInputException("name some of " + String.join(", ", words));
        }
        return chosen.stream()
                .distinct()
                .map(word -> UsageTotals.Key.valueOf(word.toUpperCase(Locale.ROOT)))
                .toList();
    }

    private static String time(Caller caller, Instant time) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                time.truncatedTo(ChronoUnit.SECONDS).atZone(caller.timeZone()));
    }

    /** In the order of {@link #COLUMNS}. */
    private static List<String> figures(UsageTotals.Hours hours, int decimals, String unknown) {
        DoubleFunction<String> print =
                value ->
                        BigDecimal.valueOf(value)
                                .setScale(decimals, RoundingMode.HALF_UP)
                                .toPlainString();
        return List.of(
                print.apply(hours.allocated()),
                hours.isUseKnown() ? print.apply(hours.used()) : unknown,
                print.apply(hours.leased()),
                print.apply(hours.measured()));
    }

    static String text(UsageTotals totals, String from, String to, Screen screen) {
        if (totals.rows().isEmpty()) {
            return "No GPU was allocated or leased from " + from + " to " + to + ".\n";
        }
        Table table =
                new Table(
                        Stream.concat(
                                        totals.keys().stream().map(UsageTotals.Key::name),
                                        Stream.of("ALLOCATED", "USED", "LEASED"))
                                .toArray(String[]::new));
        BiConsumer<List<String>, UsageTotals.Hours> row =
                (names, hours) ->
                        table.row(
                                Stream.concat(
                                                names.stream(),
                                                figures(hours, 2, "unknown").stream().limit(3))
                                        .toArray(String[]::new));
        totals.rows()
                .forEach(
                        (names, hours) ->
                                row.accept(
                                        names.stream()
                                                .map(name -> name.isEmpty() ? "-" : name)
                                                .toList(),
                                        hours));
        List<String> last = new ArrayList<>(Collections.nCopies(totals.keys().size(), ""));
        last.set(0, "Total");
        row.accept(last, totals.total());
        List<String> total = figures(totals.total(), 2, "");
        boolean partly = totals.total().measured() > 0 && !total.getLast().equals(total.getFirst());
        return "GPU-hours from "
                + from
                + " to "
                + to
                + "\n\n"
                + table.render(screen)
                + (partly
                        ? "\nUse was measured for "
                                + total.getLast()
                                + " of the "
                                + total.getFirst()
                                + " hours allocated.\n"
                        : "");
    }

    static String csv(UsageTotals totals) {
        StringBuilder text =
                new StringBuilder(
                        Csv.row(
                                Stream.concat(
                                                totals.keys().stream().map(UsageTotals.Key::word),
                                                COLUMNS.stream())
                                        .toList()));
        totals.rows()
                .forEach(
                        (names, hours) ->
                                text.append(
                                        Csv.row(
                                                Stream.concat(
                                                                names.stream(),
                                                                figures(hours, 6, "").stream())
                                                        .toList())));
        return text.toString();
    }

    static String json(UsageTotals totals, String from, String to) {
        return JsonWriter.object(
                        json -> {
                            json.writeStringProperty("since", from);
                            json.writeStringProperty("until", to);
                            JsonWriter.objects(
                                    json,
                                    "rows",
                                    totals.rows().entrySet(),
                                    row -> {
                                        for (int at = 0; at < totals.keys().size(); at++) {
                                            json.writeStringProperty(
                                                    totals.keys().get(at).word(),
                                                    row.getKey().get(at));
                                        }
                                        write(json, row.getValue());
                                    });
                            json.writeObjectPropertyStart("total");
                            write(json, totals.total());
                            json.writeEndObject();
                        })
                + "\n";
    }

    private static void write(JsonGenerator json, UsageTotals.Hours hours) {
        List<String> figures = figures(hours, 6, "null");
        for (int at = 0; at < COLUMNS.size(); at++) {
            json.writeName(COLUMNS.get(at));
            json.writeRawValue(figures.get(at));
        }
    }
}
