package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.FileFaults;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.slurm.step.MultiProgram;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.slurm.step.StepText;
import dev.berth.formats.slurm.step.StepVariables;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A command to run in the foreground: as a job of its own, or as a step of a running job. */
public final class ForegroundJob {
    private final Caller caller;
    private final Arguments arguments;
    private final Dialect dialect;
    private final Request request;
    private final Optional<Duration> timeLimit;
    private final Conditions conditions;
    private final boolean hasTerminal;
    private final Attachment.Options options;
    private final Program program;

    /** Checks the flags. */
    public ForegroundJob(Caller caller, Arguments arguments, Dialect dialect) {
        this.caller = caller;
        this.arguments = arguments;
        this.dialect = dialect;
        request = BatchFlags.request(caller, arguments);
        timeLimit = JobFlags.timeLimit(arguments);
        conditions = JobFlags.conditions(arguments, Instant.now(), caller.timeZone());
        var _ = StepFlags.patience(arguments);
        if (!isStep()) {
            StepFlags.checkForNewJob(arguments);
        }
        hasTerminal = arguments.has(StepFlags.TERMINAL) && caller.foreground().isInteractive();

        String input =
                pattern(JobFlags.INPUT)
                        .filter(pattern -> StepFlags.rank(pattern).isEmpty())
                        .orElse("");
        String output = pattern(JobFlags.OUTPUT).orElse("");
        String error = pattern(JobFlags.ERROR).orElse(output);
        boolean labels = arguments.has(StepFlags.LABEL) && !hasTerminal;
        boolean wholeLines =
                labels
                        || (!hasTerminal
                                && !arguments.has(StepFlags.UNBUFFERED)
                                && mayHaveSeveralTasks());
        Streams streams =
                new Streams(
                        onHosts(input),
                        onHosts(output),
                        onHosts(error),
                        JobFlags.appends(arguments),
                        wholeLines);
        program =
                new Program(
                        command(),
                        "",
                        "",
                        JobFlags.directory(arguments, caller.directory()),
                        caller.umask(),
                        streams,
                        StepFlags.stopsOnFailure(arguments),
                        StepFlags.setup(
                                arguments,
                                caller.limits(),
                                hasTerminal
                                        ? Optional.of(caller.foreground().window())
                                        : Optional.empty()));
        options =
                new Attachment.Options(
                        labels,
                        arguments.has(StepFlags.QUIET),
                        dialect == Dialect.SRUN
                                && !arguments.has(StepFlags.ONE_INTERRUPT)
                                && !arguments.has(StepFlags.NO_STATUS),
                        here(input),
                        here(output),
                        here(error));
    }

    /** A job's flags and those of the foreground, after a command's own. */
    public static List<Flag> flagsAfter(Flag... own) {
        return JobFlags.after(
                Stream.of(List.of(own), StepFlags.FLAGS, List.of(ScriptFlags.HOST_FILE))
                        .flatMap(List::stream)
                        .toArray(Flag[]::new));
    }

    /**
     * The last words of a line that runs a command, or else the caller's shell, on a terminal if a
     * person is there.
     */
    public static List<String> shell(Caller caller, List<String> command) {
        List<String> words = new ArrayList<>();
        if (caller.foreground().isInteractive() && caller.terminalColumns().isPresent()) {
            words.add("--pty");
        }
        words.add("--");
        words.addAll(
                command.isEmpty()
                        ? List.of(caller.environment().getOrDefault("SHELL", "/bin/sh"))
                        : command);
        return words;
    }

    /** The empty pattern, which "all" is, leaves the caller's own stream. */
    private Optional<String> pattern(Flag stream) {
        Optional<String> pattern =
                JobFlags.file(arguments, stream)
                        .map(name -> name.equalsIgnoreCase("all") ? "" : name);
        if (hasTerminal && !pattern.orElse("").isEmpty()) {
            throw arguments
                    .match(stream)
                    .orElseThrow()
                    .fault("with --pty the streams are the terminal; give one of the two");
        }
        return pattern;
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

    private List<String> command() {
        List<String> operands = arguments.operands();
        if (dialect == Dialect.SRUN && operands.contains(":")) {
            throw BatchScript.heterogeneous();
        }
        if (!arguments.has(StepFlags.MULTI_PROGRAM)) {
            return operands;
        }
        String name = Texts.printable(operands.getFirst());
        try {
            byte[] bytes = caller.readFile(operands.getFirst(), 0, MultiProgram.MAX_BYTES + 1);
            return MultiProgram.command(
                    Texts.decode(bytes, name, MultiProgram.MAX_BYTES),
                    name,
                    operands.subList(1, operands.size()));
        } catch (IOException failure) {
            throw new BadInputException("cannot read " + name + ": " + FileFaults.explain(failure));
        }
    }

    /** A lone task has nobody's lines to garble, and may print a prompt. */
    private boolean mayHaveSeveralTasks() {
        if (request.count(Quantity.TASKS).isPresent()) {
            // Steps that run side by side often share one output, so they keep to whole lines
            // unless a person is there.
            return request.count(Quantity.TASKS).getAsLong() > 1
                    || (isStep() && !caller.foreground().isInteractive());
        }
        return isStep()
                || JobSpec.countsTasks(request)
                || !request.all(Requirement.HostCount.class).isEmpty()
                || request.names(Requirement.Names.Selector.REQUIRED_HOSTS).size() > 1
                || request.all(Requirement.Devices.class).stream()
                        .anyMatch(devices -> devices.scope() == Requirement.Devices.Scope.TASK);
    }

    boolean isStep() {
        return ParentJob.named(caller, arguments).isPresent();
    }

    /** As a job of its own. */
    public JobSpec spec() {
        return new JobSpec(
                name(),
                request,
                timeLimit,
                program,
                JobFlags.labels(arguments),
                conditions,
                Optional.empty(),
                List.of());
    }

    private String name() {
        return JobFlags.name(arguments, arguments.operands().getFirst());
    }

    /**
     * Returns the status to exit with.
     *
     * @param parent from {@link ParentJob#find}
     */
    public int run(ControllerClient controller, Optional<Job> parent) {
        if (arguments.has(StepFlags.TERMINAL) && !hasTerminal) {
            dialect.say(
                    caller,
                    dialect == Dialect.SRUN
                            ? "error: Not using a pseudo-terminal, disregarding --pty option"
                            : "the input is not a terminal, so --pty does nothing");
        }
        Interruptions interruptions =
                new Interruptions(caller, controller, dialect, options.guarded());
        ControllerClient.Admission.Accepted accepted =
                parent.isPresent()
                        ? startStep(controller, parent.get())
                        : dialect.accepted(
                                controller.submit(
                                        spec(),
                                        ByteString.EMPTY,
                                        launchedHere(
                                                JobEnvironment.forJob(caller, arguments, request))),
                                false);
        interruptions.aimAt(accepted.step());
        Patience.enforce(caller, arguments, controller, dialect, accepted, parent.isPresent());
        return new Attachment(caller, controller, dialect, accepted.step(), options)
                .attend(
                        interruptions,
                        accepted.started() || arguments.has(StepFlags.IMMEDIATE),
                        parent.isPresent());
    }

    private Map<String, String> launchedHere(Map<String, String> variables) {
        variables.putAll(StepVariables.ofLauncher(caller.hostAddress(), caller.umask()));
        arguments
                .value(StepFlags.MPI)
                .ifPresent(type -> variables.put(StepVariables.MPI_TYPE, type));
        return variables;
    }

    private ControllerClient.Admission.Accepted startStep(ControllerClient controller, Job job) {
        Request own = StepFlags.within(job, request, arguments);
        Map<String, String> environment =
                launchedHere(JobEnvironment.forStep(caller, arguments, own));
        if (JobVariables.currentJob(environment).isEmpty()) {
            JobVariables.ofRequest(Arguments.NONE, job.spec().request())
                    .forEach(environment::putIfAbsent);
        }
        Program run =
                arguments.has(StepFlags.PRESERVE_COUNTS)
                        ? new Program(
                                StepVariables.withCountsOf(job, program.arguments()),
                                "",
                                "",
                                program.directory(),
                                program.umask(),
                                program.streams(),
                                program.stopOnFailure(),
                                program.setup())
                        : program;
        ControllerClient.Admission admission =
                controller.startStep(
                        job.id(),
                        new StepSpec(name(), own, timeLimit, run, StepFlags.sharing(arguments)),
                        environment);
        if (admission instanceof ControllerClient.Admission.Unplaceable
                && arguments.has(StepFlags.OVERCOMMIT)
                && own.all(Requirement.Devices.class).isEmpty()) {
            admission =
                    controller.startStep(
                            job.id(),
                            new StepSpec(name(), own, timeLimit, run, StepSpec.Sharing.EXTERNAL),
                            environment);
        }
        if (dialect == Dialect.SRUN
                && admission
                        instanceof
                        ControllerClient.Admission.Unplaceable(Allocator.Assessment assessment)) {
            throw new CommandFailure(StepText.refusal(job, assessment));
        }
        return dialect.accepted(admission, true);
    }
}
