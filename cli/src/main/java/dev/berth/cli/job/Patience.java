package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.slurm.step.StepText;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Waits for a start no longer than --immediate allows. */
final class Patience {
    private Patience() {}

    /**
     * Returns once the job or step has started or can no longer, or at once if there is no limit.
     *
     * @throws CommandFailure if the time passed, having cancelled it
     */
    static void enforce(
            Caller caller,
            Arguments arguments,
            ControllerClient controller,
            Dialect dialect,
            ControllerClient.Admission.Accepted accepted,
            boolean isStep) {
        Optional<Duration> limit = StepFlags.patience(arguments);
        StepId id = accepted.step();
        if (accepted.started()
                || limit.isEmpty()
                || (limit.get().isPositive() && startsWithin(limit.get(), controller, id))) {
            return;
        }
        List<String> lines = new ArrayList<>(Narration.reasons(caller, controller, id, isStep));
        boolean isHeldBack = controller.job(id.job()).flatMap(Job::obstacle).isPresent();
        controller.cancel(
                id.job(), isStep ? OptionalInt.of(id.number()) : OptionalInt.empty(), Signals.KILL);
        if (dialect == Dialect.BERTH) {
            lines.addFirst("it cannot start in time");
            throw new CommandFailure(String.join("\n", lines), ExitStatus.LATER);
        }
        String busy = isHeldBack ? "Job dependency problem" : "Requested nodes are busy";
        lines.addFirst(isStep ? StepText.unable(id.job(), busy) : dialect.refused(busy));
        String status = caller.environment().getOrDefault("SLURM_EXIT_IMMEDIATE", "");
        throw new CommandFailure(
                String.join("\n", lines),
                status.matches("0*[1-9]\\d{0,2}") ? Integer.parseInt(status) : ExitStatus.FAILURE);
    }

    private static boolean startsWithin(Duration limit, ControllerClient controller, StepId id) {
        return CompletableFuture.supplyAsync(
                        () -> controller.awaitStart(id), Thread::startVirtualThread)
                .thenApply(_ -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(_ -> false)
                .join();
    }
}
