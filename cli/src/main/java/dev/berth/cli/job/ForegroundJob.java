package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A command to run in the foreground: as a job of its own, or as a step of the job that it is typed
 * in.
 */
public final class ForegroundJob {
    static final Flag LABEL =
            Flag.plain("label", "Start each line of output with its task's rank").withShort('l');
    static final Flag QUIET =
            Flag.plain("quiet", "Print nothing of Berth's own but errors").withShort('Q');
    private static final Flag UNBUFFERED =
            Flag.plain("unbuffered", "Pass on several tasks' output at once, not by whole lines")
                    .withShort('u');
    private static final Flag STOP_ON_FAILURE =
            Flag.optional("kill-on-bad-exit", "0|1", "Stop all tasks when one fails")
                    .withShort('K');
    private static final Flag JOB = Flag.valued("jobid", "JOB", "Run as a step of this job");
    private static final Flag EXACT =
            Flag.plain("exact", "Hold a step to the CPUs that it asks for");
    private static final Flag OVERLAP =
            Flag.plain("overlap", "Let a step share its hardware with other steps");
    private static final Flag EXTERNAL =
            Flag.plain(
                    "external-launcher",
                    "Book nothing, and let each task use all that the job has on its host");
    private static final Flag MPI =
            Flag.valued("mpi", "none|pmi2", "Whether tasks can find each other through PMI");
    private static final Flag EXCLUSIVE = RequestFlags.named("exclusive");

    private final Caller caller;
    private final Arguments arguments;
    private final Dialect dialect;
    private final OptionalLong parent;
    private final Request request;
    private final Optional<Duration> timeLimit;
    private final Program program;
    private final Attachment.Options options;

    /** Checks the flags. */
    public ForegroundJob(Caller caller, Arguments given, Dialect dialect) {
        this.caller = caller;
        this.dialect = dialect;
        parent =
                given.value(JOB, JobIds::target)
                        .map(target -> OptionalLong.of(target.job()))
                        .orElseGet(() -> JobVariables.currentJob(caller.environment()));
        arguments = given;
        // For a step, --exclusive only means that other steps keep off its CPUs.
        request =
                RequestFlags.read(
                        isStep()
                                ? new Arguments(
                                        given.matches().stream()
                                                .filter(match -> !match.is(EXCLUSIVE))
                                                .toList(),
                                        List.of())
                                : given);
        timeLimit = JobFlags.timeLimit(given);

        String input =
                JobFlags.file(given, JobFlags.INPUT)
                        .filter(pattern -> !pattern.equalsIgnoreCase("all"))
                        .orElse("");
        String output =
                JobFlags.file(given, JobFlags.OUTPUT)
                        .filter(pattern -> !pattern.equalsIgnoreCase("all"))
                        .orElse("");
        String error = JobFlags.file(given, JobFlags.ERROR).orElse(output);
        boolean append = JobFlags.appends(given);
        Streams streams =
                new Streams(
                        onHosts(input),
                        onHosts(output),
                        onHosts(error),
                        append,
                        given.has(LABEL) || (!given.has(UNBUFFERED) && mayHaveSeveralTasks()));
        boolean stopOnFailure =
                given.value(STOP_ON_FAILURE).filter(value -> !value.equals("0")).isPresent();
        program =
                new Program(
                        given.operands(),
                        "",
                        "",
                        JobFlags.directory(given, caller.directory()),
                        caller.umask(),
                        streams,
                        stopOnFailure,
                        new Setup(
                                caller.limits(),
                                Optional.empty(),
                                !given.value(MPI).orElse("").equals("none"),
                                false,
                                OptionalInt.empty(),
                                Optional.empty()));
        options =
                new Attachment.Options(
                        given.has(LABEL), given.has(QUIET), here(input), here(output), here(error));
    }

    /** A job's flags and those of the foreground, after a command's own. */
    public static List<Flag> flagsAfter(Flag... own) {
        return Stream.concat(
                        Stream.of(own),
                        JobFlags.after(
                                LABEL,
                                QUIET,
                                UNBUFFERED,
                                STOP_ON_FAILURE,
                                JOB,
                                EXACT,
                                OVERLAP,
                                EXTERNAL,
                                MPI)
                                .stream())
                .toList();
    }

    /**
     * A file that tasks share is written by the caller alone, so that hosts do not overwrite each
     * other.
     */
    private static String onHosts(String pattern) {
        return FilePatterns.isPerTask(pattern) || pattern.equals("/dev/null") ? pattern : "";
    }

    private static String here(String pattern) {
        return onHosts(pattern).isEmpty() ? pattern : "";
    }

    /** A lone task has nobody's lines to garble, and may print a prompt. */
    private boolean mayHaveSeveralTasks() {
        return isStep()
                || JobVariables.countsTasks(request)
                || !request.all(Requirement.HostCount.class).isEmpty()
                || request.names(Requirement.Names.Selector.REQUIRED_HOSTS).size() > 1
                || request.all(Requirement.Devices.class).stream()
                        .anyMatch(devices -> devices.scope() == Requirement.Devices.Scope.TASK);
    }

    boolean isStep() {
        return parent.isPresent();
    }

    /** Returns the status to exit with. */
    public int run(ControllerClient controller) {
        Interruptions interruptions = new Interruptions(caller, controller, dialect);
        ControllerClient.Admission.Accepted accepted =
                dialect.accepted(submit(controller), isStep());
        return new Attachment(caller, controller, dialect, accepted.step(), options)
                .attend(interruptions, accepted.started(), isStep());
    }

    private ControllerClient.Admission submit(ControllerClient controller) {
        String name = JobFlags.name(arguments, arguments.operands().getFirst());
        if (parent.isEmpty()) {
            JobSpec spec =
                    new JobSpec(name, request, timeLimit, program, JobFlags.labels(arguments));
            return controller.submit(
                    spec, ByteString.EMPTY, JobEnvironment.forJob(caller, arguments, request));
        }
        StepSpec.Sharing sharing =
                arguments.has(EXTERNAL)
                                || "1".equals(caller.environment().get("SLURM_EXTERNAL_LAUNCHER"))
                        ? StepSpec.Sharing.EXTERNAL
                        : arguments.has(OVERLAP)
                                ? StepSpec.Sharing.OVERLAP
                                : arguments.has(EXACT) || arguments.has(EXCLUSIVE)
                                        ? StepSpec.Sharing.EXACT
                                        : StepSpec.Sharing.LOOSE;
        return controller.startStep(
                parent.getAsLong(),
                new StepSpec(name, request, timeLimit, program, sharing),
                JobEnvironment.forStep(caller, arguments, request));
    }
}
