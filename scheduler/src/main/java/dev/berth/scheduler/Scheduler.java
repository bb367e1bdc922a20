package dev.berth.scheduler;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The state machine. It keeps no state of its own, and the same state, input and time always give
 * the same transition.
 */
public final class Scheduler {
    private final JobManager jobs;
    private final StepManager steps;

    public Scheduler(Allocator allocator) {
        this.steps = new StepManager(allocator);
        this.jobs = new JobManager(allocator, steps);
    }

    public Transition decide(SchedulerState state, Input input, Instant now) {
        // The store keeps milliseconds, and a state loaded from it must be the same state.
        Change change = new Change(state, now.truncatedTo(ChronoUnit.MILLIS));
        Reply reply =
                switch (input) {
                    case Input.Submit submit -> jobs.submit(change, submit.user(), submit.spec());
                    case Input.StartStep start -> steps.submit(change, start.job(), start.spec());
                    case Input.Cancel cancel -> jobs.cancel(change, cancel);
                    case Input.Signal signal -> steps.signal(change, signal);
                    case Input.Fail fail -> jobs.fail(change, fail);
                    case Input.HostReported report ->
                            HealthManager.reported(change, report.host(), report.outages());
                    case Input.Drain drain -> HealthManager.drain(change, drain);
                    case Input.Resume resume -> HealthManager.resume(change, resume);
                    case Input.StepEnded ended -> jobs.stepEnded(change, ended);
                    case Input.AgentConnected agent -> jobs.reconcile(change, agent.claimed());
                    case Input.TimePassed _ -> {
                        HealthManager.liftExpired(change);
                        yield jobs.enforceTimeLimits(change);
                    }
                };
        // The hardware may have changed while an agent was away.
        if (change.mayUnblock() || input instanceof Input.AgentConnected) {
            jobs.startWaiting(change);
        }
        return change.finish(reply);
    }
}
