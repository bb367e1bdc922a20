package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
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

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A job's life: its admission, its start in order of arrival, and its end. */
final class JobManager {
    private static final Reply DONE = new Reply.Done();

    private final Allocator allocator;
    private final StepManager steps;

    JobManager(Allocator allocator, StepManager steps) {
        this.allocator = allocator;
        this.steps = steps;
    }

    Reply submit(Change change, User user, JobSpec asked) {
        ClusterView view = change.state().ledger().view();
        Request request = asked.request();
        Optional<Duration> limit = asked.timeLimit();
        for (Partition partition : partitions(view.cluster(), request)) {
            limit = limit.or(partition::defaultTime).or(partition::maxTime);
            Optional<Duration> most = partition.maxTime();
            if (most.isPresent() && limit.orElseThrow().compareTo(most.get()) > 0) {
                return new Reply.OverTimeLimit(partition.name(), most.get());
            }
        }

        Job job =
                Job.submitted(
                        change.state().nextJobId(), user, asked.withTimeLimit(limit), change.now());
        Optional<Placement> placement = allocator.allocateNew(change.state(), request);
        if (placement.isEmpty() && allocator.isHopeless(view, request)) {
            return new Reply.Unplaceable(view, request);
        }
        return new Reply.JobAccepted(
                placement.isPresent() ? start(change, job, placement.get()) : change.save(job));
    }

    private static List<Partition> partitions(Cluster cluster, Request request) {
        List<String> named = request.names(Requirement.Names.Selector.PARTITIONS);
        return named.isEmpty()
                ? cluster.defaultPartition().stream().toList()
                : named.stream().flatMap(name -> cluster.partition(name).stream()).toList();
    }

    /** Starts every waiting job that fits and delays no earlier one. */
    void startWaiting(Change change) {
        Planner planner = allocator.planner(change.state());
        for (Long id = change.state().waiting().headAfter(0);
                id != null;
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
            }
        }
    }

    private Job start(Change change, Job waiting, Placement placement) {
        Job job = change.save(waiting.start(placement, change.now()));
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
        Step step = steps.endedOn(change, active, ended.host(), ended.report());
        if (!step.state().isFinal()) {
            return DONE;
        }
        Job job = change.state().job(step.id().job()).orElseThrow();
        Progress progress = job.progress();
        if (step.id().equals(job.mainStep())) {
            Outcome own = step.progress().outcome().orElseThrow();
            progress = progress.settle(progress.outcome().orElse(own).withExit(own.exit()));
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

    /** Repeats whatever the agent may have missed, and ends what no host will ever report on. */
    Reply reconcile(Change change, Map<String, Set<StepId>> claimed) {
        for (Step step : change.state().steps()) {
            for (String host : step.activeHosts()) {
                boolean isClaimed = claimed.getOrDefault(host, Set.of()).contains(step.id());
                boolean stopping = step.state() == State.COMPLETING;
                if (isClaimed) {
                    if (stopping) {
                        change.act(new Action.Stop(step, host, Signals.TERMINATE));
                    }
                } else if (!change.state().ledger().view().contains(host)) {
                    stepEnded(
                            change,
                            new Input.StepEnded(
                                    step.id(),
                                    host,
                                    Report.lost(host + " has left the cluster", change.now())));
                } else if (claimed.containsKey(host)) {
                    if (stopping) {
                        stepEnded(change, new Input.StepEnded(step.id(), host, Report.NOTHING));
                    } else {
                        change.act(
                                new Action.Launch(
                                        change.state().job(step.id().job()).orElseThrow(),
                                        step,
                                        host));
                    }
                }
            }
        }
        return DONE;
    }
}
