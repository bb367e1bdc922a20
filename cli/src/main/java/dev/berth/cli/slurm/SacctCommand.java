package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.report.AccountFields;
import dev.berth.formats.slurm.report.AccountRow;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.formats.slurm.report.SlurmState;
import dev.berth.formats.slurm.report.StepRow;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Progress;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Slurm's {@code sacct}. */
public final class SacctCommand extends ReportCommand {
    private static final String STANDARD =
            "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    private static final String BRIEF_FIELDS = "JobID,State,ExitCode";
    private static final String LONG_FIELDS =
            "JobID,JobIDRaw,JobName,Partition,MaxRSS,NTasks,AllocCPUS,Elapsed,State,ExitCode,ReqMem,ReqTRES,AllocTRES";
    private static final int FIELDS_PER_LINE = 4;

    private static final Flag JOBS =
            Flag.valued("jobs", "IDS", "Only these jobs or steps, however old").withShort('j');
    private static final Flag USERS =
            Flag.valued("user", "USERS", "These users' jobs instead of your own")
                    .withShort('u')
                    .withAlias("uid");
    private static final Flag ALL_USERS = Flag.plain("allusers", "Everyone's jobs").withShort('a');
    private static final Flag NAMES = Flag.valued("name", "NAMES", "Only jobs with these names");
    private static final Flag STATES =
            Flag.valued("state", "STATES", "Only jobs in these states during the period")
                    .withShort('s');
    private static final Flag PARTITIONS =
            Flag.valued("partition", "NAMES", "Only jobs in these partitions").withShort('r');
    private static final Flag HOSTS =
            Flag.valued("nodelist", "HOSTS", "Only jobs on these hosts").withShort('N');

    private static final Flag START =
            Flag.valued("starttime", "TIME", "The period's start; by default, midnight")
                    .withShort('S');
    private static final Flag END =
            Flag.valued("endtime", "TIME", "The period's end; by default, now").withShort('E');
    private static final Flag NO_STEPS =
            Flag.plain("allocations", "Leave out steps").withShort('X');
    private static final Flag FORMAT =
            Flag.valued("format", "FIELDS", "Fields by name, as in jobid,jobname%30")
                    .withShort('o')
                    .withAlias("fields");
    private static final Flag BRIEF =
            Flag.plain("brief", "Only the id, state and exit code").withShort('b');
    private static final Flag LONG = Flag.plain("long", "More fields").withShort('l');
    private static final Flag LIST_FIELDS =
            Flag.plain("helpformat", "List the fields").withShort('e');

    private static final Flag UNITS = Flag.valued("units", "K|M|G|T|P", "Print sizes in this unit");

    private final Instance instance;
    private final InstantSource clock;

    public SacctCommand(Instance instance) {
        this(instance, InstantSource.system());
    }

    SacctCommand(Instance instance, InstantSource clock) {
        super(
                "sacct",
                "sacct -X -S now-7days -o jobid,jobname%20,elapsed,state,exitcode",
                List.of(
                        JOBS,
                        USERS,
                        ALL_USERS,
                        NAMES,
                        STATES,
                        PARTITIONS,
                        HOSTS,
                        JobFilter.ACCOUNTS,
                        JobFilter.QOS,
                        START,
                        END,
                        NO_STEPS,
                        FORMAT,
                        BRIEF,
                        LONG,
                        LIST_FIELDS,
                        Delimiters.PARSABLE,
                        Delimiters.PARSABLE2,
                        Delimiters.DELIMITER,
                        UNITS,
                        NO_CONVERT,
                        Delimiters.NO_HEADER,
                        Flag.plain("allclusters", "").withShort('L'),
                        Flag.plain("duplicates", "").withShort('D')));
        this.instance = instance;
        this.clock = clock;
    }

    @Override
    public String summary() {
        return "Show past and present jobs and their steps, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        if (arguments.has(LIST_FIELDS)) {
            caller.print(fieldNames());
            return ExitStatus.DONE;
        }
        refuseOperands(arguments.operands());
        Layout<AccountRow> layout = layout(caller, arguments);
        SizeUnits units = units(arguments);
        JobSelection selection =
                JobSelection.parse(arguments.values(JOBS), "Bad job/step specified: ");
        Period period = period(caller, arguments);
        Predicate<JobRow> filter = filter(arguments, period);

        ControllerClient controller = instance.controller(caller);
        Set<String> users = items(arguments.values(USERS));
        long uid = controller.user().uid();
        if (arguments.has(ALL_USERS)) {
            users = Set.of();
        } else if (users.isEmpty() && selection.jobs().isEmpty() && uid != 0) {
            users = Set.of(Long.toString(uid));
        }
        JobQuery query =
                new JobQuery(
                        selection.jobs(),
                        users,
                        items(arguments.values(NAMES)),
                        Optional.of(period.start()),
                        !arguments.has(NO_STEPS));
        JobListing listing = controller.jobs(query);
        JobRows listed =
                new JobRows(caller, instance.controller(caller), listing, selection, units);
        List<AccountRow> rows = new ArrayList<>();
        for (JobRow job : listed.jobs(filter)) {
            List<StepRow> steps = listed.steps(job);
            rows.add(AccountRow.ofJob(job, steps));
            for (StepRow step : steps) {
                if (selection.includes(step)) {
                    rows.add(AccountRow.ofStep(step));
                }
            }
        }
        Delimiters.print(caller, arguments, layout, rows);
        if (listing.cutShort()) {
            caller.printError(
                    "sacct: only the latest "
                            + JobListing.MAX_ENDED_JOBS
                            + " ended jobs were looked at; narrow the list with --user, --name or"
                            + " --jobs\n");
        }
        return ExitStatus.DONE;
    }

    private Layout<AccountRow> layout(Caller caller, Arguments arguments) {
        List<String> parts = new ArrayList<>();
        for (Match match : arguments.matches()) {
            if (match.is(FORMAT)) {
                parts.add(match.value());
            } else if (match.is(BRIEF) || match.is(LONG)) {
                parts.add(match.is(BRIEF) ? BRIEF_FIELDS : LONG_FIELDS);
            }
        }
        return AccountFields.ALL.accounting(
                parts.isEmpty()
                        ? setting(caller, arguments, FORMAT, "FORMAT").orElse(STANDARD)
                        : String.join(",", parts));
    }

    private static SizeUnits units(Arguments arguments) {
        Optional<String> given = arguments.value(UNITS);
        if (given.isEmpty()) {
            return arguments.has(NO_CONVERT) ? SizeUnits.UNCONVERTED : SizeUnits.FITTING;
        }
        if (!given.get().matches("(?i)[KMGTP]B?")) {
            throw new BadInputException(
                    "Invalid unit type "
                            + Texts.quote(given.get())
                            + ". Possible options are 'KMGTP'");
        }
        return SizeUnits.valueOf(given.get().substring(0, 1).toUpperCase(Locale.ROOT));
    }

    /** The defaults depend on whether jobs or states are named, as in Slurm. */
    private Period period(Caller caller, Arguments arguments) {
        Instant now = clock.instant();
        Function<String, Instant> reader = text -> Moments.parse(text, now, caller.timeZone());
        Optional<Instant> start = arguments.value(START).map(reader);
        Instant usualStart =
                arguments.has(JOBS)
                        ? Instant.EPOCH
                        : arguments.has(STATES) ? now : reader.apply("midnight");
        // Times are written to the second, and a job of that second is within the period.
        Instant end =
                arguments
                        .value(END)
                        .map(reader)
                        .or(() -> start.filter(_ -> arguments.has(STATES)))
                        .map(time -> time.plusMillis(999))
                        .orElse(Instant.MAX);
        if (start.isPresent() && start.get().isAfter(end)) {
            throw new BadInputException(
                    "Start time requested is after end time.\nGive an earlier -S or a later -E.");
        }
        return new Period(start.orElse(usualStart), end);
    }

    private static Predicate<JobRow> filter(Arguments arguments, Period period) {
        Set<SlurmState> states = SlurmState.parse(items(arguments.values(STATES)));
        return JobFilter.read(arguments, PARTITIONS, HOSTS, flag -> items(arguments.values(flag)))
                .and(row -> period.saw(row, states));
    }

    private static String fieldNames() {
        List<String> names = AccountFields.ALL.headings();
        Table table = new Table();
        for (int at = 0; at < names.size(); at += FIELDS_PER_LINE) {
            table.row(
                    names.subList(at, Math.min(names.size(), at + FIELDS_PER_LINE))
                            .toArray(String[]::new));
        }
        return table.render();
    }

    private record Period(Instant start, Instant end) {
        /** Whether the job was in one of the states, or in any if there are none, at some point. */
        boolean saw(JobRow row, Set<SlurmState> states) {
            Progress progress = row.job().progress();
            Optional<Instant> submitted = Optional.of(progress.submitted());
            if (states.isEmpty()) {
                return overlaps(submitted, progress.ended());
            }
            return (states.contains(SlurmState.PENDING)
                            && overlaps(submitted, progress.started().or(progress::ended)))
                    || (states.contains(SlurmState.RUNNING)
                            && overlaps(progress.started(), progress.ended()))
                    || (states.contains(row.state())
                            && overlaps(progress.ended(), progress.ended()));
        }

        private boolean overlaps(Optional<Instant> from, Optional<Instant> until) {
            return from.isPresent()
                    && !from.get().isAfter(end)
                    && !until.orElse(Instant.MAX).isBefore(start);
        }
    }
}
