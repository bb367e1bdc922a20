package dev.berth.cli.job;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.formats.slurm.job.SignalNames;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/**
 * A job that only holds hardware, for as long as a child of the caller runs. This is {@code
 * salloc}.
 */
public final class Allocation {
    public static final Flag NO_SHELL =
            Flag.plain("no-shell", "Leave the job running and exit; srun --jobid uses it");
    public static final Flag KILL_COMMAND =
            Flag.optional("kill-command", "SIGNAL", "Signal the command if the job ends first")
                    .withShort('K');

    private static final Dialect DIALECT = Dialect.SALLOC;

    /**
     * What is to happen once the job has started.
     *
     * @param signal for the command if the job ends first; 0 for none
     * @param command empty to leave the job running
     */
    private record Plan(
            boolean quiet,
            int signal,
            String directory,
            List<String> command,
            Map<String, String> environment) {
        static Plan read(List<String> words) {
            int end = 4 + Integer.parseInt(words.get(3));
            return new Plan(
                    Boolean.parseBoolean(words.get(0)),
                    Integer.parseInt(words.get(1)),
                    words.get(2),
                    words.subList(4, end),
                    NativeText.variables(words.subList(end, words.size())));
        }

        List<String> words() {
            List<String> words =
                    new ArrayList<>(
                            List.of(
                                    Boolean.toString(quiet),
                                    Integer.toString(signal),
                                    directory,
                                    Integer.toString(command.size())));
            words.addAll(command);
            words.addAll(NativeText.entries(environment));
            return words;
        }
    }

    private final Caller caller;
    private final ControllerClient controller;
    private final Plan plan;

    /** The signal that told the caller to give the job up. */
    private final CompletableFuture<Integer> abandoned = new CompletableFuture<>();

    private volatile boolean granted;

    /** Catches signals before the job is submitted, so that none can leave it behind. */
    private Allocation(Caller caller, ControllerClient controller, Plan plan, boolean granted) {
        this.caller = caller;
        this.controller = controller;
        this.plan = plan;
        this.granted = granted;
        caller.foreground().catchSignals(this::handle);
    }

    /** Returns the status to exit with. */
    public static int run(Caller caller, ControllerClient controller, Arguments arguments) {
        if (arguments.operands().contains(":")) {
            throw BatchScript.heterogeneous();
        }
        Request request = BatchFlags.request(caller, arguments);
        var _ = StepFlags.patience(arguments);
        int usualSignal = caller.foreground().isInteractive() ? Signals.HANG_UP : Signals.TERMINATE;
        String shell = caller.environment().getOrDefault("SHELL", "");
        List<String> command =
                arguments.has(NO_SHELL)
                        ? List.of()
                        : arguments.operands().isEmpty()
                                ? List.of(shell.isEmpty() ? "/bin/sh" : shell)
                                : arguments.operands();
        Plan plan =
                new Plan(
                        arguments.has(StepFlags.QUIET),
                        arguments
                                .value(
                                        KILL_COMMAND,
                                        name ->
                                                name.isEmpty()
                                                        ? usualSignal
                                                        : SignalNames.parse(name))
                                .orElse(0),
                        JobFlags.directory(arguments, caller.directory()),
                        command,
                        JobEnvironment.forJob(caller, arguments, request));
        JobSpec spec =
                new JobSpec(
                        JobFlags.name(arguments, command.isEmpty() ? "no-shell" : "interactive"),
                        request,
                        JobFlags.timeLimit(arguments),
                        Program.holding(plan.directory()),
                        JobFlags.labels(arguments),
                        JobFlags.conditions(arguments, Instant.now(), caller.timeZone()),
                        Optional.empty(),
                        List.of());

        Allocation allocation = new Allocation(caller, controller, plan, false);
        ControllerClient.Admission.Accepted accepted =
                DIALECT.accepted(controller.submit(spec, ByteString.EMPTY, Map.of()), false);
        allocation.watch(accepted.step());
        Patience.enforce(caller, arguments, controller, DIALECT, accepted, false);
        return allocation.attend(
                accepted.step(), !accepted.started() && !arguments.has(StepFlags.IMMEDIATE));
    }

    /** Goes on in a new daemon. */
    static int resume(Caller caller, ControllerClient controller, StepId id, List<String> saved) {
        Allocation allocation =
                new Allocation(
                        caller,
                        controller,
                        Plan.read(saved.subList(1, saved.size())),
                        Boolean.parseBoolean(saved.getFirst()));
        allocation.watch(id);
        return allocation.attend(id, false);
    }

    /**
     * Until the command runs, a signal to stop gives the job up. After that, those from the
     * keyboard are the command's.
     */
    private void handle(int signal) {
        if (granted && (signal == Signals.TERMINATE || signal == Signals.HANG_UP)) {
            caller.child().signal(signal);
        }
        if (granted ? signal == Signals.HANG_UP : Interruptions.isStop(signal)) {
            abandoned.complete(signal);
        }
    }

    private void watch(StepId id) {
        saveProgress(id);
        var _ =
                abandoned.thenRunAsync(
                        () -> controller.cancel(id.job(), OptionalInt.empty(), Signals.TERMINATE),
                        Thread::startVirtualThread);
    }

    private void saveProgress(StepId id) {
        List<String> saved = new ArrayList<>(plan.words());
        saved.addFirst(Boolean.toString(granted));
        caller.foreground().resumeWith(ResumeCommand.commandLine(DIALECT, id, saved));
    }

    private int attend(StepId id, boolean waits) {
        if (waits) {
            say("Pending job allocation " + id.job());
            new Narration(caller, controller, DIALECT, plan.quiet()).waiting(id, false);
        }
        Job job = only(controller.awaitStart(id), id);
        if (!granted && (abandoned.isDone() || job.state() != State.RUNNING)) {
            if (abandoned.isDone()) {
                say("Job aborted due to signal");
                return abandon(id);
            }
            revoked(job);
            return ExitStatus.FAILURE;
        }
        if (!granted) {
            if (waits) {
                say("job " + id.job() + " has been allocated resources");
            }
            say("Granted job allocation " + id.job());
            granted = true;
            saveProgress(id);
        }
        return plan.command().isEmpty() ? ExitStatus.DONE : runCommand(job, id);
    }

    private int runCommand(Job job, StepId id) {
        Map<String, String> environment = new LinkedHashMap<>(plan.environment());
        environment.putAll(JobVariables.ofJob(job));
        environment.put("BERTH_HOME", caller.folders().home());
        try {
            caller.child().start(plan.command(), environment, plan.directory());
        } catch (IOException failure) {
            DIALECT.say(
                    caller,
                    "error: cannot run "
                            + Texts.printable(plan.command().getFirst())
                            + " in "
                            + Texts.printable(plan.directory())
                            + ": "
                            + failure.getMessage());
            return release(id, new Exit(ExitStatus.FAILURE, 0));
        }
        CompletableFuture<Optional<Exit>> exit = caller.child().onExit();
        CompletableFuture<Job> ended = new CompletableFuture<>();
        Thread.startVirtualThread(() -> ended.complete(only(controller.awaitEnd(id), id)));
        CompletableFuture.anyOf(exit, abandoned, ended).join();
        boolean isRevoked = ended.isDone() && !abandoned.isDone();
        if (isRevoked) {
            revoked(ended.join());
            caller.child().signal(plan.signal());
            CompletableFuture.anyOf(exit, abandoned).join();
        }
        Optional<Exit> how = exit.getNow(Optional.empty());
        if (how.isEmpty()) {
            abandoned.complete(Signals.HANG_UP);
            return abandon(id);
        }
        return isRevoked ? how.get().shellStatus() : release(id, how.get());
    }

    private int release(StepId id, Exit exit) {
        say("Relinquishing job allocation " + id.job());
        controller.release(id.job(), exit);
        return exit.shellStatus();
    }

    private int abandon(StepId id) {
        controller.cancel(id.job(), OptionalInt.empty(), Signals.TERMINATE);
        return new Exit(0, abandoned.join()).shellStatus();
    }

    private void revoked(Job job) {
        say(
                job.state() == State.TIMEOUT
                        ? "Job "
                                + job.id()
                                + " has exceeded its time limit and its allocation has been"
                                + " revoked."
                        : "Job allocation " + job.id() + " has been revoked.");
    }

    private static Job only(JobListing listing, StepId id) {
        return listing.jobs().stream().findFirst().orElseThrow(() -> JobIds.unknown(id.job()));
    }

    private void say(String line) {
        if (!plan.quiet()) {
            DIALECT.say(caller, line);
        }
    }
}
