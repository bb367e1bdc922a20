package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Admits jobs, and starts them in order of arrival. */
final class StartManager {
    /** A pass over the queue gives up after so many shapes that cannot start. */
    static final int MAX_BLOCKED_SHAPES = 500;

    private final Allocator allocator;
    private final StepManager steps;

    StartManager(Allocator allocator, StepManager steps) {
        this.allocator = allocator;
        this.steps = steps;
    }

    Reply submit(Change change, User user, JobSpec asked) {
        ClusterView view = change.state().ledger().view();
        Optional<Reply> refusal = PartitionLimits.refusal(view.cluster(), asked);
        if (refusal.isPresent()) {
            return refusal.get();
        }
        JobSpec spec = oneAtATimeIfSingleton(PartitionLimits.admitted(view.cluster(), asked));
        Request request = spec.request();
        Job job =
                DependencyManager.withEligibility(
                        Job.submitted(change.state().nextJobId(), user, spec, change.now()),
                        change.now());
        refusal = DependencyManager.refusal(change, job).or(() -> tooLate(spec, change.now()));
        if (refusal.isPresent()) {
            return refusal.get();
        }
        boolean isPlain = job.obstacle().isEmpty() && job.part().isEmpty();
        Optional<Placement> placement =
                isPlain ? allocator.allocateNew(change.state(), request) : Optional.empty();
        if (placement.isPresent()) {
            return new Reply.JobAccepted(start(change, job, placement.get()));
        }
        if (allocator.isHopeless(view, request)) {
            return new Reply.Unplaceable(view, request);
        }
        change.save(job);
        if (!isPlain) {
            DependencyManager.review(change, job);
            change.unblock();
        }
        return new Reply.JobAccepted(job);
    }

    private static JobSpec oneAtATimeIfSingleton(JobSpec spec) {
        return spec.conditions().dependencies().terms().contains(Dependency.SINGLETON)
                ? spec.withArray(spec.array().map(array -> new JobArray(array.indices(), 1)))
                : spec;
    }

    private static Optional<Reply> tooLate(JobSpec spec, Instant now) {
        Instant begin = spec.conditions().begin().filter(now::isBefore).orElse(now);
        return spec.conditions()
                .deadline()
                .filter(
                        deadline ->
                                !begin.plus(spec.timeLimit().orElse(Duration.ZERO))
                                        .isBefore(deadline))
                .map(
                        _ ->
                                new Reply.Refused(
                                        Refusal.DEADLINE,
                                        "it could not end by its deadline; shorten --time, or move"
                                                + " --deadline"));
    }

    /**
     * Starts the waiting jobs that fit and delay no earlier one. With nothing running there would
     * be no next pass, so that one has no limit.
     */
    void startWaiting(Change change) {
        Planner planner = allocator.planner(change.state());
        int blocked = 0;
        long tried = 0;
        for (Long id = change.state().waiting().headAfter(tried);
                id != null
                        && (blocked < MAX_BLOCKED_SHAPES
                                || change.state().ledger().claimsByEnd().isEmpty());
                id = change.state().waiting().headAfter(tried)) {
            Job job = change.state().job(id).orElseThrow();
            Optional<Placement> placement = Optional.empty();
            try {
                placement = allocator.allocate(planner, id, job.spec().request());
            } catch (RuntimeException fault) {
                // One job that trips the search must not stop all the others from ending and
                // starting.
                change.fault(new IllegalStateException("job " + id + " stays queued", fault));
            }
            if (placement.isPresent()) {
                start(
                        change,
                        job.part()
                                .map(part -> change.part(job, Indices.of(part.indices().first())))
                                .orElse(job),
                        placement.get());
                planner = allocator.planner(change.state());
            } else {
                blocked++;
                tried = id;
            }
        }
    }

    private Job start(Change change, Job waiting, Placement placement) {
        Cluster cluster = change.state().ledger().view().cluster();
        JobSpec spec =
                cluster.partition(placement.partition())
                        .map(partition -> PartitionLimits.in(partition, waiting.spec()))
                        .orElse(waiting.spec());
        Optional<Duration> left =
                spec.conditions()
                        .deadline()
                        .map(deadline -> Duration.between(change.now(), deadline));
        if (left.isPresent()
                && spec.timeLimit().filter(limit -> limit.compareTo(left.get()) <= 0).isEmpty()) {
            spec = spec.withTimeLimit(left);
        }
        Job job = change.save(waiting.with(spec).start(placement, change.now()));
        if (!SiteScripts.startProlog(change, job)) {
            steps.startMain(change, job);
        }
        return job;
    }
}
