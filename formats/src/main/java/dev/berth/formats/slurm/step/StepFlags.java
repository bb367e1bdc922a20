package dev.berth.formats.slurm.step;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.Numbers;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.StepSpec;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The flags of a command that runs in the foreground, beyond those of every job. */
public final class StepFlags {
    public static final Flag LABEL =
            Flag.plain("label", "Start each line of output with its task's rank").withShort('l');
    public static final Flag QUIET =
            Flag.plain("quiet", "Print nothing of Berth's own but errors").withShort('Q');
    public static final Flag UNBUFFERED =
            Flag.plain("unbuffered", "Pass on several tasks' output at once, not by whole lines")
                    .withShort('u');
    public static final Flag TERMINAL =
            Flag.plain("pty", "Give task 0 a terminal, as a shell or an editor needs");
    public static final Flag IMMEDIATE =
            Flag.optional(
                            "immediate",
                            "SECONDS",
                            "Give up unless it can start at once, or within this time")
                    .withShort('I');
    public static final Flag JOB = Flag.valued("jobid", "JOB", "Run as a step of this job");
    public static final Flag MULTI_PROGRAM =
            Flag.plain("multi-prog", "The command is a file that says what each rank runs");
    public static final Flag PRESERVE_COUNTS =
            Flag.plain(
                            "preserve-env",
                            "Tell a step the job's counts of tasks and hosts, not its own")
                    .withShort('E');
    public static final Flag ONE_INTERRUPT =
            Flag.plain("quit-on-interrupt", "End at the first Ctrl-C");
    public static final Flag NO_STATUS = Flag.plain("disable-status", "").withShort('X');
    public static final Flag OVERCOMMIT =
            Flag.plain("overcommit", "Let a step have more tasks than its job has CPUs")
                    .withShort('O');
    public static final Flag MPI =
            Flag.valued("mpi", "pmi2|none|list", "How MPI tasks find each other; pmi2 by default");
    private static final Flag STOP_ON_FAILURE =
            Flag.optional("kill-on-bad-exit", "0|1", "Stop all tasks when one fails")
                    .withShort('K');
    private static final Flag WAIT =
            Flag.valued("wait", "SECONDS", "Stop the other tasks this long after the first exits")
                    .withShort('W');
    private static final Flag EXACT =
            Flag.plain("exact", "Hold a step to the CPUs that it asks for");
    private static final Flag OVERLAP =
            Flag.plain("overlap", "Let a step share its hardware with other steps");
    private static final Flag EXTERNAL =
            Flag.plain(
                    "external-launcher",
                    "Book nothing, and give each task all that the job has on its host");
    private static final Flag RELATIVE =
            Flag.valued("relative", "N", "Start a step at the job's host N, counted from 0")
                    .withShort('r');

    private static final Flag EXCLUSIVE = RequestFlags.named("exclusive");
    private static final Flag CPU_BIND = RequestFlags.named("cpu-bind");
    private static final Pattern RANK = Pattern.compile("\\d{1,9}");
    private static final String IN_A_SCRIPT =
            "run the commands in a script of your own, around the program";

    /**
     * Accepted so that scripts run unchanged. They tune Slurm's own machinery, and docs/steps.md
     * lists them.
     */
    private static final List<Flag> IGNORED =
            List.of(
                    Flag.valued("bcast-exclude", "", ""),
                    Flag.optional("compress", "", ""),
                    Flag.valued("msg-timeout", "", ""),
                    Flag.optional("resv-ports", "", ""),
                    Flag.optional("send-libs", "", ""),
                    Flag.valued("slurmd-debug", "", ""),
                    Flag.valued("threads", "", "").withShort('T'),
                    Flag.plain("whole", ""));

    public static final Flag X11 =
            Flag.optional("x11", "", "")
                    .refused("Berth does not forward X11; DISPLAY is passed on like any variable");

    private static final List<Flag> REFUSED =
            List.of(
                    Flag.valued("accel-bind", "", "")
                            .refused("--gpu-bind=closest steers each task to its nearest GPUs"),
                    Flag.optional("bcast", "", "")
                            .refused(
                                    "Berth copies no programs to hosts; keep it where they all can"
                                            + " read it"),
                    Flag.valued("epilog", "", "").refused("run the commands after srun"),
                    Flag.valued("het-group", "", "").refused("Berth has no heterogeneous jobs"),
                    Flag.plain("no-allocate", "")
                            .withShort('Z')
                            .refused("nothing runs outside a job"),
                    Flag.valued("prolog", "", "").refused("run the commands before srun"),
                    Flag.valued("task-epilog", "", "").refused(IN_A_SCRIPT),
                    Flag.valued("task-prolog", "", "").refused(IN_A_SCRIPT),
                    X11);

    public static final List<Flag> FLAGS =
            Stream.of(
                            List.of(
                                    LABEL,
                                    QUIET,
                                    UNBUFFERED,
                                    TERMINAL,
                                    IMMEDIATE,
                                    STOP_ON_FAILURE,
                                    WAIT,
                                    ONE_INTERRUPT,
                                    NO_STATUS,
                                    MPI,
                                    MULTI_PROGRAM,
                                    JOB,
                                    EXACT,
                                    OVERLAP,
                                    EXTERNAL,
                                    OVERCOMMIT,
                                    RELATIVE,
                                    PRESERVE_COUNTS),
                            IGNORED,
                            REFUSED)
                    .flatMap(List::stream)
                    .toList();

    /** The values of {@link #MPI}, but for "list". */
    public static final List<String> MPI_TYPES = List.of("none", "pmi2");

    private StepFlags() {}

    /** How long it may wait to start; empty for ever. */
    public static Optional<Duration> patience(Arguments arguments) {
        return arguments.value(IMMEDIATE, text -> text.isEmpty() ? Duration.ZERO : seconds(text));
    }

    private static Duration seconds(String text) {
        return Duration.ofSeconds(Numbers.parse(text, 0, Integer.MAX_VALUE));
    }

    public static boolean stopsOnFailure(Arguments arguments) {
        return arguments
                .value(
                        STOP_ON_FAILURE,
                        text -> text.isEmpty() || Numbers.parse(text, 0, Integer.MAX_VALUE) > 0)
                .orElse(false);
    }

    /** The task that a value of --input, --output or --error names instead of a file. */
    public static OptionalInt rank(String pattern) {
        return RANK.matcher(pattern).matches()
                ? OptionalInt.of(Integer.parseInt(pattern))
                : OptionalInt.empty();
    }

    public static Setup setup(
            Arguments arguments,
            Map<Setup.Limit, Long> submitters,
            Optional<Setup.TerminalSize> terminal) {
        List<String> binding =
                List.of(
                        arguments
                                .value(CPU_BIND)
                                .orElse("")
                                .toLowerCase(Locale.ROOT)
                                .split(",", -1));
        return new Setup(
                JobFlags.limits(arguments, submitters),
                terminal,
                arguments.value(MPI, StepFlags::servesPmi).orElse(true) && !arguments.has(EXTERNAL),
                binding.contains("verbose") || binding.contains("v"),
                terminal.isPresent()
                        ? OptionalInt.of(0)
                        : rank(arguments.value(JobFlags.INPUT).orElse("")),
                arguments.value(WAIT, StepFlags::seconds).filter(Duration::isPositive),
                JobFlags.image(arguments));
    }

    private static boolean servesPmi(String type) {
        if (!MPI_TYPES.contains(type)) {
            throw new BadInputException(
                    "Berth serves PMI-2 (--mpi=pmi2), which MPICH and its kin speak. "
                            + (type.startsWith("pmix")
                                    ? "It has no PMIx; start an Open MPI program with mpirun inside"
                                            + " the job"
                                    : "The only other type is none"));
        }
        return type.equals("pmi2");
    }

    /** For a step, --exclusive only means that it keeps to its own CPUs. */
    public static StepSpec.Sharing sharing(Arguments arguments) {
        if (arguments.has(EXTERNAL)) {
            return StepSpec.Sharing.EXTERNAL;
        }
        if (arguments.has(OVERLAP)) {
            return StepSpec.Sharing.OVERLAP;
        }
        return arguments.has(EXACT) || arguments.has(EXCLUSIVE)
                ? StepSpec.Sharing.EXACT
                : StepSpec.Sharing.LOOSE;
    }

    /** Refuses what has no meaning outside a job. */
    public static void checkForNewJob(Arguments arguments) {
        arguments
                .match(RELATIVE)
                .ifPresent(
                        match -> {
                            throw match.fault(
                                    "it counts the hosts of the job that srun is in, and this is in"
                                            + " none");
                        });
    }

    /** What a request means inside a job, given the flags that it was read from. */
    public static Request within(Job job, Request request, Arguments arguments) {
        List<Clause> clauses = new ArrayList<>(request.clauses());
        clauses.removeIf(clause -> isForJobsOnly(clause.requirement()));
        if (arguments
                .value(RequestFlags.named("gres"))
                .filter("none"::equalsIgnoreCase)
                .isPresent()) {
            clauses.add(
                    new Clause(
                            Requirement.Devices.gpus(Requirement.Devices.Scope.HOST, 0),
                            Origin.user("")));
        }
        if (arguments.has(OVERLAP) && arguments.has(EXACT)) {
            clauses.addFirst(
                    new Clause(
                            Pinning.of(Pinning.Target.CPUS, Pinning.Mode.THREADS),
                            Origin.user("")));
        }
        arguments
                .value(RELATIVE, first -> hostsFrom(job, request, first))
                .ifPresent(
                        hosts ->
                                clauses.add(
                                        new Clause(
                                                new Requirement.Names(
                                                        Requirement.Names.Selector.REQUIRED_HOSTS,
                                                        hosts),
                                                Origin.user(""))));
        return new Request(clauses);
    }

    /** As in Slurm, memory of 0 lets a step use the job's without booking any. */
    private static boolean isForJobsOnly(Requirement requirement) {
        return switch (requirement) {
            case Requirement.Option option -> option.kind() == Requirement.Option.Kind.EXCLUSIVE;
            case Requirement.Names names ->
                    names.selector() == Requirement.Names.Selector.PARTITIONS;
            case Requirement.Count count ->
                    count.quantity() == Quantity.SWITCHES || count.value() == 0;
            default -> false;
        };
    }

    private static List<String> hostsFrom(Job job, Request request, String position) {
        if (!request.names(Requirement.Names.Selector.REQUIRED_HOSTS).isEmpty()) {
            throw new BadInputException("--nodelist already says which hosts; give one of the two");
        }
        List<String> hosts = job.placement().orElseThrow().hostNames();
        List<String> rest =
                hosts.subList(Numbers.parse(position, 0, hosts.size() - 1), hosts.size());
        List<Requirement.HostCount> asked = request.all(Requirement.HostCount.class);
        if (!asked.isEmpty() && asked.getLast().min() > rest.size()) {
            throw new BadInputException(
                    "the job has "
                            + Words.count(rest.size(), "host")
                            + " from there on, and the step asks for "
                            + asked.getLast().min());
        }
        long most =
                Math.min(
                        request.count(Quantity.TASKS).orElse(rest.size()),
                        asked.isEmpty() ? rest.size() : asked.getLast().max());
        return rest.subList(0, Math.clamp(most, 1, rest.size()));
    }
}
