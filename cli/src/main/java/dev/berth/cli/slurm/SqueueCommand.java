package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.WaitingReasons;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.ConfigDescription;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.slurm.report.QueueFields;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.formats.slurm.report.SlurmJson;
import dev.berth.formats.slurm.report.SlurmState;
import dev.berth.formats.slurm.report.SlurmTimes;
import dev.berth.formats.slurm.report.StepRow;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Slurm's {@code squeue}. */
public final class SqueueCommand extends ReportCommand {

    private static final Set<SlurmState> ACTIVE =
            Set.of(SlurmState.PENDING, SlurmState.RUNNING, SlurmState.COMPLETING);

    private static final Flag JOBS = Flag.optional("jobs", "IDS", "Only these jobs").withShort('j');
    private static final Flag STEPS =
            Flag.optional("steps", "IDS", "Show steps, or only these steps").withShort('s');
    private static final Flag USERS =
            Flag.valued("users", "USERS", "Only these users' jobs").withShort('u');
    private static final Flag ME = Flag.plain("me", "Only your jobs");
    private static final Flag NAMES =
            Flag.valued("names", "NAMES", "Only jobs with these names").withShort('n');
    private static final Flag STATES =
            Flag.valued("states", "STATES", "Only jobs in these states, or all").withShort('t');
    private static final Flag PARTITIONS =
            Flag.valued("partitions", "NAMES", "Only jobs in these partitions").withShort('p');
    private static final Flag HOSTS =
            Flag.valued("nodelist", "HOSTS", "Only jobs on these hosts")
                    .withShort('w')
                    .withAlias("nodes");

    private static final Flag LEASES =
            Flag.valued("reservation", "NAMES", "Only jobs in these leases").withShort('R');
    private static final Flag START =
            Flag.plain("start", "Only waiting jobs, with their start times");
    private static final Flag LONG =
            Flag.plain("long", "Add the full state and the time limit").withShort('l');
    private static final Flag FORMAT =
            Flag.valued("format", "FORMAT", "Fields by letter, as in '%.8i %j %T'").withShort('o');
    private static final Flag NAMED_FORMAT =
            Flag.valued("Format", "FIELDS", "Fields by name, as in jobid:8,name,state")
                    .withShort('O');
    private static final Flag SORT =
            Flag.valued("sort", "LETTERS", "Sort by these fields; - reverses one").withShort('S');
    private static final Flag NO_HEADER =
            Flag.plain("noheader", "Leave out the headings").withShort('h');
    private static final Flag ONLY_STATE = Flag.plain("only-job-state", "Only ids and states");
    private static final Flag UNFOLD =
            Flag.plain("array", "A line for each element of an array").withShort('r');

    /** The variables that stand in for the flags of a {@link JobFilter}. */
    private static final Map<Flag, String> VARIABLES =
            Map.of(PARTITIONS, "PARTITION", JobFilter.ACCOUNTS, "ACCOUNT", JobFilter.QOS, "QOS");

    private final Instance instance;
    private final InstantSource clock;

    public SqueueCommand(Instance instance) {
        this(instance, InstantSource.system());
    }

    SqueueCommand(Instance instance, InstantSource clock) {
        super(
                "squeue",
                "squeue --me -t pending -o '%.8i %.12j %R'",
                List.of(
                        JOBS,
                        STEPS,
                        USERS,
                        ME,
                        NAMES,
                        STATES,
                        PARTITIONS,
                        HOSTS,
                        JobFilter.ACCOUNTS,
                        JobFilter.QOS,
                        LEASES,
                        START,
                        LONG,
                        FORMAT,
                        NAMED_FORMAT,
                        SORT,
                        NO_HEADER,
                        NO_CONVERT,
                        ONLY_STATE,
                        Flag.plain("all", "").withShort('a'),
                        UNFOLD,
                        CommonFlags.JSON,
                        Flag.plain("hide", "")));
        this.instance = instance;
        this.clock = clock;
    }

    @Override
    public String summary() {
        return "Show waiting and running jobs, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        JobSelection selection = selection(arguments);
        Set<SlurmState> states =
                SlurmState.parse(items(setting(caller, arguments, STATES, "STATES")));
        if (states.isEmpty()) {
            states = arguments.has(START) ? Set.of(SlurmState.PENDING) : ACTIVE;
        }
        ControllerClient controller = instance.controller(caller);
        Set<String> users =
                arguments.has(ME)
                        ? Set.of(Long.toString(controller.user().uid()))
                        : items(setting(caller, arguments, USERS, "USERS"));
        Set<String> names = items(setting(caller, arguments, NAMES, "NAMES"));
        // Slurm complains of a job that it does not know only if it was asked for that one alone.
        boolean single = selection.jobs().size() == 1 && !arguments.has(STEPS);
        Optional<Instant> since =
                single || !ACTIVE.containsAll(states)
                        ? Optional.of(clock.instant().minus(ConfigDescription.ENDED_JOB_AGE))
                        : Optional.empty();
        JobQuery wanted = new JobQuery(selection.jobs(), users, names, since, arguments.has(STEPS));
        JobQuery query =
                single ? new JobQuery(selection.jobs(), Set.of(), Set.of(), since, false) : wanted;
        JobListing listing = controller.jobs(query);
        if (single && listing.jobs().isEmpty()) {
            caller.printError("slurm_load_jobs error: Invalid job id specified\n");
            return ExitStatus.FAILURE;
        }
        SizeUnits units = arguments.has(NO_CONVERT) ? SizeUnits.UNCONVERTED : SizeUnits.FITTING;
        JobRows rows = new JobRows(caller, instance.controller(caller), listing, selection, units);
        Predicate<JobRow> filter =
                filter(caller, arguments, controller, states).and(row -> wanted.matches(row.job()));
        if (arguments.has(CommonFlags.JSON)) {
            if (arguments.has(STEPS)) {
                throw new BadInputException("--json is for jobs; leave out --steps");
            }
            caller.print(SlurmJson.jobs(rows.jobs(filter)) + "\n");
        } else if (arguments.has(STEPS)) {
            printSteps(caller, arguments, listing, rows.runningSteps(filter));
        } else {
            printJobs(caller, arguments, listing, rows.jobs(filter), controller);
        }
        return ExitStatus.DONE;
    }

    /** The ids may be the one operand, since {@code -j} and {@code -s} need no value. */
    private static JobSelection selection(Arguments arguments) {
        List<String> lists = new ArrayList<>(arguments.values(JOBS));
        lists.addAll(arguments.values(STEPS));
        List<String> operands = new ArrayList<>(arguments.operands());
        for (int bare = Collections.frequency(lists, ""); bare > 0 && !operands.isEmpty(); bare--) {
            lists.add(operands.removeFirst());
        }
        refuseOperands(operands);
        return JobSelection.parse(lists, "Invalid job id: ");
    }

    private Predicate<JobRow> filter(
            Caller caller,
            Arguments arguments,
            ControllerClient controller,
            Set<SlurmState> states) {
        JobFilter filter =
                JobFilter.read(
                        arguments,
                        PARTITIONS,
                        HOSTS,
                        flag ->
                                items(
                                        setting(
                                                caller,
                                                arguments,
                                                flag,
                                                Objects.requireNonNull(VARIABLES.get(flag)))));
        if (!filter.hosts().isEmpty()) {
            ClusterView cluster = controller.cluster();
            for (String host : filter.hosts()) {
                if (!cluster.contains(host)) {
                    throw new BadInputException(
                            "Invalid node name "
                                    + Texts.shorten(host)
                                    + "\nsinfo -N lists the nodes.");
                }
            }
        }
        Set<String> leases = items(arguments.value(LEASES));
        return filter.and(
                row ->
                        states.contains(row.state())
                                && (leases.isEmpty() || leases.contains(row.job().spec().lease())));
    }

    private void printJobs(
            Caller caller,
            Arguments arguments,
            JobListing listing,
            List<JobRow> rows,
            ControllerClient controller) {
        Optional<Layout<JobRow>> chosen =
                chosenLayout(caller, arguments, QueueFields.JOBS, FORMAT, NAMED_FORMAT);
        rows.sort(
                QueueFields.JOBS.order(
                        setting(caller, arguments, SORT, "SORT")
                                .orElse(arguments.has(START) ? "S" : "P,t,-p")));
        if (chosen.isEmpty() && caller.terminalColumns().isPresent()) {
            WaitingReasons reasons = new WaitingReasons(controller.questions()::assessBriefly);
            rows.replaceAll(
                    row ->
                            row.competes()
                                    ? reasons.line(row.job()).map(row::explained).orElse(row)
                                    : row);
        }
        Layout<JobRow> layout =
                chosen.orElseGet(() -> standardLayout(QueueFields.JOBS, standardFormat(arguments)));
        boolean unfold = arguments.has(UNFOLD) || caller.environment().containsKey("SQUEUE_ARRAY");
        print(caller, arguments, listing, layout, unfold ? JobRow.unfolded(rows) : rows);
    }

    private static String standardFormat(Arguments arguments) {
        if (arguments.has(ONLY_STATE)) {
            return "%.18i %.2t";
        }
        if (arguments.has(START)) {
            return "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
        }
        return arguments.has(LONG)
                ? "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"
                : "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
    }

    private void printSteps(
            Caller caller, Arguments arguments, JobListing listing, List<StepRow> rows) {
        Layout<StepRow> layout =
                chosenLayout(caller, arguments, QueueFields.STEPS, FORMAT, NAMED_FORMAT)
                        .orElseGet(
                                () ->
                                        standardLayout(
                                                QueueFields.STEPS, "%.15i %.8j %.9P %.8u %.9M %N"));
        rows.sort(QueueFields.STEPS.order(setting(caller, arguments, SORT, "SORT").orElse("P,i")));
        print(caller, arguments, listing, layout, rows);
    }

    private static <R> void print(
            Caller caller,
            Arguments arguments,
            JobListing listing,
            Layout<R> layout,
            Iterable<R> rows) {
        boolean headed = !arguments.has(NO_HEADER);
        if (headed && arguments.has(LONG)) {
            caller.print(SlurmTimes.banner(listing.now(), caller.timeZone()));
        }
        print(caller, layout, rows, headed);
    }
}
