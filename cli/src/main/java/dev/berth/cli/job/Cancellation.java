package dev.berth.cli.job;

import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Gatherers;

/** Cancels many jobs at once. */
public final class Cancellation {
    /** Calls made together share a commit. */
    private static final int AT_ONCE = 256;

    private Cancellation() {}

    /** Waiting jobs go first, newest first, so that none starts on what the others give up. */
    public static void cancelAll(ControllerClient controller, List<Job> jobs) {
        for (boolean waiting : List.of(true, false)) {
            List<Job> group =
                    jobs.stream()
                            .filter(job -> (job.state() == State.PENDING) == waiting)
                            .toList()
                            .reversed();
            var _ =
                    group.stream()
                            .gather(
                                    Gatherers.mapConcurrent(
                                            AT_ONCE,
                                            job ->
                                                    controller.cancel(
                                                            job.id(),
                                                            OptionalInt.empty(),
                                                            Signals.TERMINATE)))
                            .toList();
        }
    }
}
