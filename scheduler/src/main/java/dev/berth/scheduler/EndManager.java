package dev.berth.scheduler;

import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Stops jobs and steps, and takes their ends. A job ends, or waits again, once nothing of it runs.
 */
final class EndManager {
    private static final Reply DONE = new Reply.Done();

    private final StepManager steps;

    EndManager(StepManager steps) {
        this.steps = steps;
    }

    Reply cancel(Change change, Input.Cancel cancel) {
        Outcome outcome = Outcome.of(State.CANCELLED, "by " + cancel.by().uid());
        boolean any = false;
        for (Job found : change.state().jobs(cancel.target())) {
            if (cancel.step().isEmpty() || cancel.step().getAsInt() == found.mainStep().number()) {
                stop(change, change.part(found, cancel.target()), outcome, cancel.signal());
                any = true;
            } else {
                any |= stop(change, found.step(cancel.step().getAsInt()), outcome, cancel.signal());
            }
        }
        return any ? DONE : new Reply.NotActive();
    }

    Reply end(Change change, long id, Outcome outcome) {
        Optional<Job> job = change.state().job(id);
        job.ifPresent(found -> stop(change, found, outcome, Signals.TERMINATE));
        return job.isPresent() ? DONE : new Reply.NotActive();
    }

    boolean stop(Change change, StepId id, Outcome outcome, int signal) {
        Optional<Step> step = change.state().step(id);
        step.ifPresent(found -> steps.stop(change, found, outcome, signal));
        return step.isPresent();
    }

    /**
     * The first cause holds, but for a requeue: it overrides any, and a cancellation overrides it.
     */
    void stop(Change change, Job job, Outcome outcome, int signal) {
        if (job.state() == State.PENDING) {
            change.save(job.with(job.progress().end(outcome, change.now())));
            return;
        }
        boolean overrides =
                job.state() == State.RUNNING
                        || outcome.state() == State.REQUEUED
                        || (outcome.state() == State.CANCELLED
                                && job.progress().outcome().orElseThrow().state()
                                        == State.REQUEUED);
        Job stopping = overrides ? change.save(job.with(job.progress().settle(outcome))) : job;
        if (change.state().step(job.step(StepId.EPILOG)).isEmpty()) {
            // Steps that outlast the release of their job have not completed with it.
            steps.stopAll(
                    change,
                    stopping,
                    outcome.state() == State.COMPLETED ? Outcome.of(State.CANCELLED, "") : outcome,
                    signal);
            if (change.state().steps(job.id()).isEmpty()
                    && !SiteScripts.startEpilog(change, stopping)) {
                finish(change, stopping, change.now());
            }
        }
    }

    /**
     * At the end of its grace period. It goes on if the job that it was to give way to no longer
     * waits, unless a lease has counted on its end.
     */
    void evict(Change change, Job job) {
        long winner = job.marks().eviction().orElseThrow().by();
        Job spared = job.withMarks(job.marks().evicted(Optional.empty()));
        if (Preemption.winner(change.state(), job).isEmpty() && !runsIntoLease(change, spared)) {
            // A warning of the eviction does not stand for that of the time limit.
            boolean warned =
                    job.marks().warned()
                            && Timers.warning(spared)
                                    .filter(time -> !time.isAfter(change.now()))
                                    .isPresent();
            change.save(spared.withMarks(spared.marks().withWarned(warned)));
            change.unblock();
            return;
        }
        stop(change, job, Outcome.preempted(winner, mayRunAgain(job)), Signals.TERMINATE);
    }

    /** Maintenance stops no job, so it does not count. */
    private static boolean runsIntoLease(Change change, Job job) {
        Ledger others = change.state().ledger().minus(new Holder.OfJob(job.id()));
        for (Lease lease : change.state().leases()) {
            others =
                    lease.spec().maintenance()
                            ? others.minus(new Holder.OfLease(lease.name()))
                            : others;
        }
        return Calendar.forJobs(others, change.now())
                .inTheWay(
                        job.placement().orElseThrow(),
                        change.now(),
                        job.end().map(end -> Duration.between(change.now(), end)))
                .stream()
                .anyMatch(claim -> claim.holder() instanceof Holder.OfLease);
    }

    /**
     * Its processes are told to die, and whatever is left of them is ended when its host next
     * connects.
     */
    void free(Change change, Job job, User by) {
        Outcome outcome =
                Outcome.of(State.CANCELLED, "by " + by.uid() + ", without word from its hosts");
        for (Step step : change.state().steps(job.id())) {
            steps.stop(change, step, outcome, Signals.KILL);
            change.state()
                    .step(step.id())
                    .ifPresent(
                            left ->
                                    change.save(
                                            left.with(left.progress().end(outcome, change.now()))));
        }
        Outcome settled =
                job.progress()
                        .outcome()
                        .filter(earlier -> earlier.state() != State.REQUEUED)
                        .orElse(outcome);
        change.save(job.with(job.progress().end(settled, change.now())));
    }

    static boolean mayRunAgain(Job job) {
        return job.spec().program().isBatch() && job.spec().conditions().requeueable();
    }

    Reply stepEnded(Change change, Input.StepEnded ended) {
        Step active = change.state().step(ended.step()).orElse(null);
        if (active == null || !active.activeHosts().contains(ended.host())) {
            HostManager.strayEnded(change, ended);
            // A report is repeated until it is acknowledged.
            return new Reply.NotActive();
        }
        HealthManager.countLaunch(change, ended.host(), ended.report());
        SiteScripts.drainIfFailed(change, active, ended.host(), ended.report());
        Job before = change.state().job(active.id().job()).orElseThrow();
        Step step = steps.endedOn(change, before, active, ended.host(), ended.report());
        if (!step.state().isFinal()) {
            return DONE;
        }
        Outcome own = step.progress().outcome().orElseThrow();
        Job job = before;
        if (step.id().equals(job.mainStep())) {
            // The main step knows best whether the time limit cut it short.
            Outcome settled =
                    job.progress()
                            .outcome()
                            .filter(outcome -> outcome.state() != State.TIMEOUT)
                            .orElse(own);
            job = job.with(job.progress().settle(settled.withExit(own.exit())));
            steps.stopAll(change, job, Outcome.of(State.CANCELLED, ""), Signals.TERMINATE);
        } else if (step.id().number() == StepId.PROLOG && job.state() == State.RUNNING) {
            if (own.state() == State.COMPLETED) {
                steps.startMain(change, job);
            } else {
                job = job.with(job.progress().settle(afterFailedProlog(job)));
            }
        }
        if (job.state() == State.RUNNING) {
            steps.startWaiting(change, job);
        } else if (change.state().steps(job.id()).isEmpty()
                && (step.id().number() == StepId.EPILOG || !SiteScripts.startEpilog(change, job))) {
            finish(change, job, step.progress().ended().orElseThrow());
        } else if (!job.equals(before)) {
            change.save(job);
        }
        return DONE;
    }

    /** The host that failed is drained, so a batch job goes elsewhere or waits for it. */
    private static Outcome afterFailedProlog(Job job) {
        return new Outcome(
                mayRunAgain(job) ? State.REQUEUED : State.FAILED,
                new Exit(1, 0),
                "the site's prolog failed");
    }

    private static void finish(Change change, Job job, Instant time) {
        Outcome outcome = job.progress().outcome().orElseThrow();
        if (outcome.state() == State.REQUEUED) {
            DependencyManager.review(change, job.again(change.now()));
        } else {
            change.save(job.with(job.progress().end(outcome, time)));
        }
    }
}
