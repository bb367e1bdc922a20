package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.FieldTable;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.slurm.report.PriorityFields;
import dev.berth.formats.slurm.report.ReportContext;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Slurm's {@code sprio}. */
public final class SprioCommand extends ReportCommand {
    private static final String STANDARD = "%.15i %9r %.10Y %.10S %.10A %.10F %.10Q";
    private static final String WITH_USER = "%.15i %9r %.8u %.10Y %.10S %.10A %.10F %.10Q";
    private static final String LONG_FIELDS =
            "%.15i %9r %.8u %.10Y %.10S %.10A %.10B %.10F %.10J %.10P %.10Q %.11N %.20T";
    private static final Flag JOBS = Flag.optional("jobs", "IDS", "Only these jobs").withShort('j');
    private static final Flag USERS =
            Flag.valued("user", "USERS", "Only these users' jobs")
                    .withShort('u')
                    .withAlias("users");
    private static final Flag PARTITIONS =
            Flag.valued("partition", "NAMES", "Only these partitions' jobs").withShort('p');
    private static final Flag LONG = Flag.plain("long", "More fields").withShort('l');
    private static final Flag FORMAT =
            Flag.valued("format", "FORMAT", "Fields by letter, as in '%i %Y'").withShort('o');
    private static final Flag SORT =
            Flag.valued("sort", "LETTERS", "The order, as in -y").withShort('S');
    private static final Flag WEIGHTS =
            Flag.plain("weights", "Show the weights instead of jobs").withShort('w');
    private static final Flag NORMALISED =
            Flag.plain("norm", "Show each part as a fraction").withShort('n');
    private static final Flag NO_HEADER =
            Flag.plain("noheader", "Leave out the headings").withShort('h');

    private final Instance instance;

    public SprioCommand(Instance instance) {
        super(
                "sprio",
                "sprio -l -S -y",
                List.of(
                        JOBS,
                        USERS,
                        PARTITIONS,
                        LONG,
                        FORMAT,
                        SORT,
                        WEIGHTS,
                        NORMALISED,
                        NO_HEADER,
                        Flag.plain("sibling", "")));
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "Show the parts of waiting jobs' priorities, in minutes, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        if (!arguments.has(JOBS)) {
            refuseOperands(arguments.operands());
        }
        List<JobIds.Target> targets =
                JobIds.targets(
                        Stream.concat(
                                        arguments.values(JOBS).stream(),
                                        arguments.operands().stream())
                                .toList());
        ControllerClient controller = instance.controller(caller);
        long weight = Setting.FAIR_SHARE_WEIGHT.in(controller.settings()).toMinutes();
        if (arguments.has(WEIGHTS)) {
            print(
                    caller,
                    layout(caller, arguments, PriorityFields.weights()),
                    List.of(weight),
                    !arguments.has(NO_HEADER));
            return ExitStatus.DONE;
        }
        List<PriorityFields.Row> waiting = waiting(caller, controller);
        FieldTable<PriorityFields.Row> fields = PriorityFields.of(waiting, weight);
        JobQuery users =
                new JobQuery(
                        Set.of(),
                        items(arguments.values(USERS)),
                        Set.of(),
                        Optional.empty(),
                        false);
        Set<String> partitions = items(arguments.values(PARTITIONS));
        List<PriorityFields.Row> rows =
                waiting.stream()
                        .filter(
                                row ->
                                        users.matches(row.job())
                                                && passes(partitions, row.partition()))
                        .filter(
                                row ->
                                        targets.isEmpty()
                                                || targets.stream()
                                                        .anyMatch(
                                                                target ->
                                                                        target.jobs()
                                                                                .touches(
                                                                                        row.job())))
                        .sorted(fields.order(arguments.value(SORT).orElse("i")))
                        .toList();
        if (rows.isEmpty() && !targets.isEmpty()) {
            caller.print("Unable to find jobs matching user/id(s) specified\n");
            return ExitStatus.FAILURE;
        }
        print(caller, layout(caller, arguments, fields), rows, !arguments.has(NO_HEADER));
        return ExitStatus.DONE;
    }

    private static List<PriorityFields.Row> waiting(Caller caller, ControllerClient controller) {
        JobListing listing = controller.jobs(JobQuery.ACTIVE);
        Map<Long, Priorities.Priority> priorities = controller.policy().priorities(Set.of());
        ReportContext context =
                new ReportContext(
                        listing.now(),
                        caller.timeZone(),
                        SizeUnits.FITTING,
                        listing.defaultPartition(),
                        listing.firstWaiting(),
                        listing.throttled(),
                        new QueueOutlook(controller, listing));
        List<PriorityFields.Row> rows = new ArrayList<>();
        for (Job job : listing.jobs()) {
            Priorities.Priority priority = priorities.get(job.id());
            if (priority != null && job.state() == State.PENDING) {
                rows.add(
                        new PriorityFields.Row(job, JobRow.of(job, context).partition(), priority));
            }
        }
        return rows;
    }

    private <R> Layout<R> layout(Caller caller, Arguments arguments, FieldTable<R> fields) {
        String standard =
                arguments.has(LONG) ? LONG_FIELDS : arguments.has(USERS) ? WITH_USER : STANDARD;
        return fields.lettered(
                setting(caller, arguments, FORMAT, "FORMAT")
                        .orElse(
                                arguments.has(NORMALISED)
                                        ? standard.replaceAll(" %\\.1\\d[SN]", "")
                                                .toLowerCase(Locale.ROOT)
                                        : standard),
                letter ->
                        caller.printError(
                                "sprio: error: Invalid job format specification: "
                                        + Texts.shorten(letter)
                                        + "\n"));
    }
}
