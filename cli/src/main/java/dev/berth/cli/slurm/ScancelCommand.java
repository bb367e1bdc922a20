package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Cancellation;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.job.SignalNames;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Requirement;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code scancel}. As in Slurm, a job that is unknown or has ended is no error. */
public final class ScancelCommand extends FlaggedCommand {
    private static final Flag ME = Flag.plain("me", "Only your own jobs");
    private static final Flag USER =
            Flag.valued("user", "USER", "Only this user's jobs").withShort('u');
    private static final Flag NAME =
            Flag.valued("name", "NAME", "Only jobs of this name")
                    .withShort('n')
                    .withAlias("jobname");
    private static final Flag STATE =
            Flag.valued("state", "STATE", "Only PENDING jobs, or only RUNNING ones").withShort('t');
    private static final Flag PARTITION =
            Flag.valued("partition", "NAME", "Only jobs in this partition").withShort('p');
    private static final Flag ACCOUNT =
            Flag.valued("account", "NAME", "Only jobs of this account").withShort('A');
    private static final Flag HOSTS =
            Flag.valued("nodelist", "HOSTS", "Only jobs on any of these hosts").withShort('w');
    private static final Flag SIGNAL =
            Flag.valued(
                            "signal",
                            "SIGNAL",
                            "Send this signal to the job's steps instead of ending it")
                    .withShort('s');
    private static final Flag BATCH =
            Flag.plain("batch", "Signal only the batch script").withShort('b');
    private static final Flag FULL =
            Flag.plain("full", "Signal the batch script and its children too").withShort('f');
    private static final Flag QUIET = Flag.plain("quiet", "").withShort('Q');
    private static final Flag CLUSTERS = Flag.valued("clusters", "", "").withShort('M');
    private static final List<Flag> FILTERS =
            List.of(ME, USER, NAME, STATE, PARTITION, ACCOUNT, HOSTS);

    private final Instance instance;

    public ScancelCommand(Instance instance) {
        super(
                FlagParser.anyOrder(
                        Stream.concat(
                                        FILTERS.stream(),
                                        Stream.of(
                                                SIGNAL,
                                                BATCH,
                                                FULL,
                                                QUIET,
                                                CLUSTERS,
                                                SlurmVersion.FLAG,
                                                CommonFlags.HELP))
                                .toList()),
                new Usage(
                        "scancel [FLAGS] [JOB[.STEP]...]",
                        "End or signal jobs",
                        "",
                        "scancel --me --state=PENDING"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        List<JobIds.Target> targets =
                arguments.operands().stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .map(JobIds::target)
                        .toList();
        if (targets.isEmpty() && FILTERS.stream().noneMatch(arguments::has)) {
            throw new BadInputException("No job identification provided");
        }
        Optional<Integer> signal = arguments.value(SIGNAL, SignalNames::parse);
        ControllerClient controller = instance.controller(caller);
        Set<Long> ids = targets.stream().map(JobIds.Target::job).collect(Collectors.toSet());
        Set<String> users =
                arguments.has(ME) ? Set.of(controller.user().name()) : setOf(arguments, USER);
        List<Job> jobs =
                controller
                        .jobs(
                                new JobQuery(
                                        ids,
                                        users,
                                        setOf(arguments, NAME),
                                        Optional.empty(),
                                        false))
                        .jobs()
                        .stream()
                        .filter(filter(arguments, controller))
                        .toList();

        if (signal.isEmpty() && targets.stream().allMatch(target -> target.step().isEmpty())) {
            Cancellation.cancelAll(controller, jobs);
            return ExitStatus.DONE;
        }
        Set<Long> chosen = jobs.stream().map(Job::id).collect(Collectors.toSet());
        Input.Reach reach =
                arguments.has(FULL)
                        ? Input.Reach.EVERYTHING
                        : arguments.has(BATCH) ? Input.Reach.SCRIPT : Input.Reach.STEPS;
        for (JobIds.Target target :
                targets.isEmpty()
                        ? jobs.stream()
                                .map(job -> new JobIds.Target(job.id(), OptionalInt.empty()))
                                .toList()
                        : targets) {
            if (!chosen.contains(target.job())) {
                continue;
            }
            if (signal.isEmpty() || signal.get() == Signals.KILL) {
                controller.cancel(target.job(), target.step(), signal.orElse(Signals.TERMINATE));
            } else {
                controller.signal(target.job(), target.step(), signal.get(), reach);
            }
        }
        return ExitStatus.DONE;
    }

    private static Set<String> setOf(Arguments arguments, Flag flag) {
        return arguments.value(flag).map(Set::of).orElse(Set.of());
    }

    private static Predicate<Job> filter(Arguments arguments, ControllerClient controller) {
        Optional<State> state = arguments.value(STATE, ScancelCommand::state);
        Optional<Set<String>> hosts =
                arguments.value(HOSTS, list -> Set.copyOf(HostLists.expand(list)));
        Optional<String> account = arguments.value(ACCOUNT);
        Optional<String> partition = arguments.value(PARTITION);
        List<String> fallback =
                partition
                        .flatMap(_ -> controller.cluster().cluster().defaultPartition())
                        .map(Partition::name)
                        .stream()
                        .toList();
        return job ->
                state.map(job.state()::equals).orElse(true)
                        && account.map(job.spec().label(JobSpec.Label.ACCOUNT)::equals).orElse(true)
                        && partition.map(partitions(job, fallback)::contains).orElse(true)
                        && hosts.map(
                                        wanted ->
                                                job.placement().stream()
                                                        .flatMap(
                                                                placement ->
                                                                        placement
                                                                                .hostNames()
                                                                                .stream())
                                                        .anyMatch(wanted::contains))
                                .orElse(true);
    }

    private static State state(String text) {
        return switch (text.toUpperCase(Locale.ROOT)) {
            case "PD", "PENDING" -> State.PENDING;
            case "R", "RUNNING" -> State.RUNNING;
            default ->
                    throw new BadInputException(
                            "Invalid job state specified; it is PENDING or RUNNING");
        };
    }

    private static List<String> partitions(Job job, List<String> fallback) {
        List<String> named = job.spec().request().names(Requirement.Names.Selector.PARTITIONS);
        return job.placement()
                .map(placement -> List.of(placement.partition()))
                .orElse(named.isEmpty() ? fallback : named);
    }
}
