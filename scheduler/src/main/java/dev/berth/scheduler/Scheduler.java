package dev.berth.scheduler;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The state machine. It keeps no state of its own, and the same state, past, input and time always
 * give the same transition.
 */
public final class Scheduler {
    private final StepManager steps;
    private final StartManager starts;
    private final EndManager ends;
    private final EditManager edits;
    private final HostManager hosts;
    private final NodeManager nodes;
    private final Reconciler reconciler;
    private final LeaseManager leases;

    public Scheduler(Allocator allocator) {
        steps = new StepManager(allocator);
        starts = new StartManager(allocator, steps);
        ends = new EndManager(steps);
        edits = new EditManager(allocator, ends);
        hosts = new HostManager(ends);
        nodes = new NodeManager(hosts, ends);
        reconciler = new Reconciler(ends, hosts);
        leases = new LeaseManager(allocator, ends);
    }

    public Transition decide(SchedulerState state, Past past, Input input, Instant now) {
        // The store keeps milliseconds, and a state loaded from it must be the same state.
        Change change = new Change(state, past, now.truncatedTo(ChronoUnit.MILLIS));
        if (input instanceof Input.Restricted(User user, Input asked)) {
            return new Rights(change, user)
                    .refusal(asked)
                    .map(change::finish)
                    .orElseGet(() -> decide(state, past, asked, now));
        }
        Reply reply =
                switch (input) {
                    case Input.Restricted _ -> throw new AssertionError("decided above");
                    case Input.Submit submit -> starts.submit(change, submit.user(), submit.spec());
                    case Input.SubmitTogether submit ->
                            starts.submitTogether(change, submit.user(), submit.specs());
                    case Input.StartStep start -> steps.submit(change, start.job(), start.spec());
                    case Input.Cancel cancel -> ends.cancel(change, cancel);
                    case Input.Signal signal -> signal(change, signal);
                    case Input.Edit edit -> edits.edit(change, edit);
                    case Input.Requeue requeue -> edits.requeue(change, requeue);
                    case Input.Release(long job, Exit exit) ->
                            ends.end(
                                    change,
                                    job,
                                    new Outcome(
                                            exit.isSuccess() ? State.COMPLETED : State.FAILED,
                                            exit,
                                            ""));
                    case Input.Fail fail ->
                            ends.end(change, fail.job(), Outcome.of(State.FAILED, fail.note()));
                    case Input.Free free -> free(change, free);
                    case Input.CreateLease create ->
                            leases.create(change, create.user(), create.spec(), create.onlyOn());
                    case Input.RenewLease renew ->
                            leases.renew(change, renew.name(), renew.length());
                    case Input.ReleaseLease release -> leases.release(change, release);
                    case Input.SetPolicy policy -> PolicyManager.apply(change, policy);
                    case Input.HostReported report ->
                            HealthManager.reported(change, report.host(), report.outages());
                    case Input.Drain drain -> HealthManager.drain(change, drain);
                    case Input.Resume resume -> HealthManager.resume(change, resume);
                    case Input.StepEnded ended -> ends.stepEnded(change, ended);
                    case Input.AgentConnected agent -> reconciler.reconcile(change, agent);
                    case Input.HostsSilent silent -> hosts.silent(change, silent);
                    case Input.RemoveHost remove -> hosts.remove(change, remove.name());
                    case Input.NodesChanged news -> nodes.changed(change, news);
                    case Input.NodesUnwatched _ -> NodeManager.unwatched(change);
                    case Input.Launched(StepId step) -> NodeManager.launched(change, step);
                    case Input.Withdraw withdrawal -> nodes.withdraw(change, withdrawal);
                    case Input.TimePassed _ -> timePassed(change);
                };
        // A start can meet a dependency, and so let another job start.
        DependencyManager.followUp(change);
        while (change.takeUnblocked()) {
            leases.review(change);
            starts.startWaiting(change);
            DependencyManager.followUp(change);
        }
        return change.finish(reply);
    }

    private Reply signal(Change change, Input.Signal signal) {
        boolean any = false;
        for (Job job : change.state().jobs(signal.target())) {
            any |= steps.signal(change, job.id(), signal) instanceof Reply.Done;
        }
        return any ? new Reply.Done() : new Reply.NotActive();
    }

    private Reply free(Change change, Input.Free free) {
        Optional<Job> job = change.state().job(free.job());
        job.ifPresent(found -> ends.free(change, found, free.by()));
        return job.isPresent() ? new Reply.Done() : new Reply.NotActive();
    }

    private Reply timePassed(Change change) {
        HealthManager.liftExpired(change);
        for (Optional<Timers.Timer> first = change.state().timers().first();
                first.isPresent() && !first.get().time().isAfter(change.now());
                first = change.state().timers().first()) {
            StepId step = first.get().step();
            Job job = change.state().job(step.job()).orElseThrow();
            switch (first.get().kind()) {
                case BEGIN -> DependencyManager.review(change, job);
                case TOO_LATE ->
                        ends.stop(change, job, Outcome.of(State.DEADLINE, ""), Signals.TERMINATE);
                case WARNING -> warn(change, job);
                case EVICTION -> ends.evict(change, job);
                case TIME_LIMIT -> {
                    Outcome timeout = Outcome.of(State.TIMEOUT, "");
                    if (step.equals(job.mainStep())) {
                        ends.stop(change, job, timeout, Signals.TERMINATE);
                    } else {
                        ends.stop(change, step, timeout, Signals.TERMINATE);
                    }
                }
            }
        }
        leases.timePassed(change);
        return new Reply.Done();
    }

    private void warn(Change change, Job job) {
        Conditions.Warning warning = job.spec().conditions().warning().orElseThrow();
        change.save(job.withMarks(job.marks().withWarned(true)));
        signal(
                change,
                new Input.Signal(
                        new JobTarget.One(job.id()),
                        OptionalInt.empty(),
                        warning.signal(),
                        warning.toScript() ? Input.Reach.SCRIPT : Input.Reach.STEPS));
    }
}
