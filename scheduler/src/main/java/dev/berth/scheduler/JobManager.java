package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A job's life: its admission, its start in order of arrival, and its end. */
final class JobManager {
    /** A pass over the queue gives up after so many shapes that cannot start. */
    static final int MAX_BLOCKED_SHAPES = 500;

    private static final Reply DONE = new Reply.Done();

    private final Allocator allocator;
    private final StepManager steps;

    JobManager(Allocator allocator, StepManager steps) {
        this.allocator = allocator;
        this.steps = steps;
    }

    Reply submit(Change change, User user, JobSpec asked) {
        ClusterView view = change.state().ledger().view();
        Optional<Reply> refusal = PartitionTimes.refusal(view.cluster(), asked);
        if (refusal.isPresent()) {
            return refusal.get();
        }
        JobSpec spec = PartitionTimes.admitted(view.cluster(), asked);
        Request request = spec.request();
        Job job = Job.submitted(change.state().nextJobId(), user, spec, change.now());
        Optional<Placement> placement = allocator.allocateNew(change.state(), request);
        if (placement.isEmpty() && allocator.isHopeless(view, request)) {
            return new Reply.Unplaceable(view, request);
        }
        return new Reply.JobAccepted(
                placement.isPresent() ? start(change, job, placement.get()) : change.save(job));
    }

    /**
     * Starts the waiting jobs that fit and delay no earlier one. With nothing running there would
     * be no next pass, so that one has no limit.
     */
    void startWaiting(Change change) {
        Planner planner = allocator.planner(change.state());
        int blocked = 0;
        for (Long id = change.state().waiting().headAfter(0);
                id != null
                        && (blocked < MAX_BLOCKED_SHAPES
                                || change.state().ledger().claimsByEnd().isEmpty());
                id = change.state().waiting().headAfter(id)) {
            Job job = change.state().job(id).orElseThrow();
            Optional<Placement> placement;
            try {
                placement = allocator.allocate(planner, id, job.spec().request());
            } catch (RuntimeException fault) {
                // One job that trips the search must not stop all the others from ending and
                // starting.
                change.fault(new IllegalStateException("job " + id + " stays queued", fault));
                continue;
            }
            if (placement.isPresent()) {
                start(change, job, placement.get());
                planner = allocator.planner(change.state());
            } else {
                blocked++;
            }
        }
    }

    private Job start(Change change, Job waiting, Placement placement) {
        JobSpec spec =
                change.state()
                        .ledger()
                        .view()
                        .cluster()
                        .partition(placement.partition())
                        .map(partition -> PartitionTimes.in(partition, waiting.spec()))
                        .orElse(waiting.spec());
        Job job = change.save(waiting.with(spec).start(placement, change.now()));
        steps.startMain(change, job);
        return job;
    }

    Reply cancel(Change change, Input.Cancel cancel) {
        Job job = change.state().job(cancel.job()).orElse(null);
        if (job == null) {
            return new Reply.NotActive();
        }
        Outcome outcome = Outcome.of(State.CANCELLED, "by " + cancel.by().uid());
        StepId target =
                cancel.step().isPresent() ? job.step(cancel.step().getAsInt()) : job.mainStep();
        return stop(change, job, target, outcome, cancel.signal());
    }

    Reply fail(Change change, Input.Fail fail) {
        return change.state()
                .job(fail.job())
                .map(
                        job ->
                                stop(
                                        change,
                                        job,
                                        job.mainStep(),
                                        Outcome.of(State.FAILED, fail.note()),
                                        Signals.TERMINATE))
                .orElseGet(Reply.NotActive::new);
    }

    Reply enforceTimeLimits(Change change) {
        for (Optional<SchedulerState.Deadline> first = change.state().firstDeadline();
                first.isPresent() && !first.get().time().isAfter(change.now());
                first = change.state().firstDeadline()) {
            StepId step = first.get().step();
            stop(
                    change,
                    change.state().job(step.job()).orElseThrow(),
                    step,
                    Outcome.of(State.TIMEOUT, ""),
                    Signals.TERMINATE);
        }
        return DONE;
    }

    /** Stops one step; or the whole job, if that is its main step. */
    private Reply stop(Change change, Job job, StepId target, Outcome outcome, int signal) {
        if (!target.equals(job.mainStep())) {
            Optional<Step> step = change.state().step(target);
            step.ifPresent(found -> steps.stop(change, found, outcome, signal));
            return step.isPresent() ? DONE : new Reply.NotActive();
        }
        if (job.state() == State.PENDING) {
            change.save(job.with(job.progress().end(outcome, change.now())));
            return DONE;
        }
        if (job.state() == State.RUNNING) {
            change.save(job.with(job.progress().settle(outcome)));
        }
        steps.stopAll(change, job, outcome, signal);
        return DONE;
    }

    Reply stepEnded(Change change, Input.StepEnded ended) {
        Step active = change.state().step(ended.step()).orElse(null);
        if (active == null || !active.activeHosts().contains(ended.host())) {
            // A report is repeated until it is acknowledged.
            return new Reply.NotActive();
        }
        HealthManager.countLaunch(change, ended.host(), ended.report());
        Job job = change.state().job(active.id().job()).orElseThrow();
        Step step = steps.endedOn(change, job, active, ended.host(), ended.report());
        if (!step.state().isFinal()) {
            return DONE;
        }
        Progress progress = job.progress();
        if (step.id().equals(job.mainStep())) {
            Outcome own = step.progress().outcome().orElseThrow();
            // The main step knows best whether the time limit cut it short.
            Outcome settled =
                    progress.outcome()
                            .filter(outcome -> outcome.state() != State.TIMEOUT)
                            .orElse(own);
            progress = progress.settle(settled.withExit(own.exit()));
            steps.stopAll(change, job, Outcome.of(State.CANCELLED, ""), Signals.TERMINATE);
        }
        if (change.state().steps(job.id()).isEmpty()) {
            change.save(
                    job.with(
                            progress.end(
                                    progress.outcome().orElseThrow(),
                                    step.progress().ended().orElseThrow())));
        } else if (!progress.equals(job.progress())) {
            change.save(job.with(progress));
        } else {
            steps.startWaiting(change, job);
        }
        return DONE;
    }

    /** Ends what no host will ever report on, then repeats whatever the agent may have missed. */
    Reply reconcile(Change change, Map<String, Set<StepId>> claimed) {
        for (Job job : change.state().jobs()) {
            if (job.placement().isPresent()) {
                failIfHostsLeft(change, job, claimed);
            }
        }
        for (Step listed : change.state().steps()) {
            for (String host : listed.activeHosts()) {
                // Each turn of these loops may stop or end the steps of later turns.
                Optional<Step> step = change.state().step(listed.id());
                if (step.isPresent() && claimed.containsKey(host)) {
                    repeat(change, step.get(), host, isClaimed(claimed, step.get(), host));
                }
            }
        }
        return DONE;
    }

    /**
     * A job outlives a host's place in the cluster only while something of it is known to run
     * there.
     */
    private void failIfHostsLeft(Change change, Job job, Map<String, Set<StepId>> claimed) {
        for (String host : job.placement().orElseThrow().hostNames()) {
            if (change.state().ledger().view().contains(host)) {
                continue;
            }
            Report lost = Report.lost(host + " has left the cluster", change.now());
            Collection<Step> active = change.state().steps(job.id());
            if (active.stream().noneMatch(step -> isClaimed(claimed, step, host))) {
                change.state()
                        .job(job.id())
                        .ifPresent(
                                current ->
                                        stop(
                                                change,
                                                current,
                                                job.mainStep(),
                                                lost.outcome(),
                                                Signals.TERMINATE));
            }
            for (Step step : active) {
                if (!isClaimed(claimed, step, host)) {
                    stepEnded(change, new Input.StepEnded(step.id(), host, lost));
                }
            }
        }
    }

    private static boolean isClaimed(Map<String, Set<StepId>> claimed, Step step, String host) {
        return claimed.getOrDefault(host, Set.of()).contains(step.id());
    }

    private void repeat(Change change, Step step, String host, boolean isClaimed) {
        if (step.state() != State.COMPLETING) {
            if (!isClaimed) {
                change.act(
                        new Action.Launch(
                                change.state().job(step.id().job()).orElseThrow(), step, host));
            }
        } else if (isClaimed) {
            change.act(new Action.Stop(step, host, Signals.TERMINATE));
        } else {
            stepEnded(change, new Input.StepEnded(step.id(), host, Report.NOTHING));
        }
    }
}
