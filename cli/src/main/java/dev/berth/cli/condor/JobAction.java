package dev.berth.cli.condor;

import dev.berth.formats.condor.queue.JobStatus;
import dev.berth.formats.condor.queue.Procs;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** What condor_rm, condor_hold and condor_release do, and their words for it. */
public enum JobAction {
    REMOVE("condor_rm", "remove", "marked for removal", "already marked for removal"),
    HOLD("condor_hold", "hold", "held", "already held"),
    RELEASE("condor_release", "release", "released", "not held to be released");

    final String command;
    final String verb;
    final String done;
    final String needless;

    JobAction(String command, String verb, String done, String needless) {
        this.command = command;
        this.verb = verb;
        this.done = done;
        this.needless = needless;
    }

    boolean appliesTo(JobStatus status) {
        return switch (this) {
            case REMOVE -> status != JobStatus.REMOVED;
            case HOLD -> status == JobStatus.IDLE || status == JobStatus.RUNNING;
            case RELEASE -> status == JobStatus.HELD;
        };
    }

    /** Returns why not, if it failed. Jobs may have started or ended since they were listed. */
    Optional<String> perform(ControllerClient controller, JobTarget jobs, List<Procs> listed) {
        return switch (this) {
            case REMOVE ->
                    controller.cancel(jobs, OptionalInt.empty(), Signals.TERMINATE)
                            ? Optional.empty()
                            : Optional.of("it has ended");
            case HOLD -> {
                // Those that wait go first, so that none starts on what the others give up.
                Optional<Reply.Refused> waiting = controller.edit(jobs, JobEdit.hold(true));
                Optional<Reply.Refused> running = controller.requeue(jobs, true, true);
                yield running.filter(
                                refusal ->
                                        waiting.isPresent()
                                                || refusal.reason() == Refusal.NOT_REQUEUEABLE)
                        .map(Reply.Refused::detail);
            }
            case RELEASE -> {
                // One that is still being stopped takes no edit, but can be requeued without the
                // hold.
                boolean anyStopping = false;
                for (Procs procs : listed) {
                    anyStopping |=
                            procs.job().state() == State.COMPLETING
                                    && controller
                                            .requeue(
                                                    new JobTarget.One(procs.job().id()),
                                                    false,
                                                    true)
                                            .isEmpty();
                }
                Optional<Reply.Refused> refusal = controller.edit(jobs, JobEdit.hold(false));
                yield anyStopping ? Optional.empty() : refusal.map(Reply.Refused::detail);
            }
        };
    }
}
