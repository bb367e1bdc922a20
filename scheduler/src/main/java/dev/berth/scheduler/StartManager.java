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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Admits jobs, and starts them in order of priority. */
final class StartManager {
    /** A pass over the queue gives up after so many shapes that cannot start. */
    static final int MAX_BLOCKED_SHAPES = 500;

    /** Only the first few blocked jobs may preempt. */
    private static final int MAX_PREEMPTING = 8;

    /** With no more shapes than this waiting, it is quicker to try each than to walk the queue. */
    private static final int FEW_SHAPES = 64;

    private final Allocator allocator;
    private final StepManager steps;
    private final Commons commons = new Commons();

    /**
     * What one pass over a queue has found. Its starts only ever leave less.
     *
     * @param crowdedOut shapes that fit nowhere
     */
    private record Pass(
            String scope,
            Priorities priorities,
            Set<Long> blocked,
            Set<Request.Shape> crowdedOut) {}

    StartManager(Allocator allocator, StepManager steps) {
        this.allocator = allocator;
        this.steps = steps;
    }

    Reply submit(Change change, User user, JobSpec asked) {
        JobSpec spec = oneAtATimeIfSingleton(Admission.completed(change.state(), user, asked));
        ClusterView view = Admission.ground(change.state(), spec);
        Request request = spec.request();
        Job job =
                DependencyManager.withEligibility(
                        Job.submitted(
                                change.state().nextJobId(),
                                commons.share(user),
                                commons.share(spec),
                                change.now()),
                        change.now());
        Optional<Reply> refusal = refusal(change, job);
        if (refusal.isPresent()) {
            return refusal.get();
        }
        boolean isPlain =
                job.obstacle().isEmpty()
                        && job.part().isEmpty()
                        && (spec.lease().isEmpty() || change.state().isActive(spec.lease()));
        Optional<Placement> placement =
                isPlain
                        ? allocator.allocate(
                                planner(change.state().learn(request), spec.lease(), change.now()),
                                job)
                        : Optional.empty();
        if (placement.isEmpty() && allocator.isHopeless(view, request)) {
            return new Reply.Unplaceable(view, request);
        }
        change.tellSubmitted(job);
        if (placement.isPresent()) {
            return new Reply.JobAccepted(start(change, job, placement.get()));
        }
        change.save(job);
        if (!isPlain || Setting.PREEMPTION.in(change.state().cluster())) {
            DependencyManager.review(change, job);
            change.unblock();
        }
        return new Reply.JobAccepted(job);
    }

    /** The first has the array's id. They share its throttle. */
    Reply submitTogether(Change change, User user, List<JobSpec> asked) {
        JobArray array =
                new JobArray(
                        Indices.range(0, asked.size() - 1, 1),
                        asked.getFirst().array().map(JobArray::throttle).orElse(0));
        long first = change.state().nextJobId();
        List<Job> jobs = new ArrayList<>();
        Set<Request.Shape> placeable = new HashSet<>();
        for (JobSpec each : asked) {
            JobSpec spec =
                    Admission.completed(change.state(), user, each.withArray(Optional.of(array)));
            Job job =
                    Job.submitted(first, commons.share(user), commons.share(spec), change.now())
                            .withElements(first + jobs.size(), Indices.of(jobs.size()));
            Optional<Reply> refusal = refusal(change, job);
            if (refusal.isPresent()) {
                return refusal.get();
            }
            ClusterView view = Admission.ground(change.state(), spec);
            if ((placeable.add(spec.request().shape()) || !spec.lease().isEmpty())
                    && allocator.isHopeless(view, spec.request())) {
                return new Reply.Unplaceable(view, spec.request());
            }
            jobs.add(job);
        }
        jobs.forEach(change::tellSubmitted);
        jobs.forEach(job -> DependencyManager.review(change, job));
        return new Reply.JobAccepted(jobs.getFirst());
    }

    private Optional<Reply> refusal(Change change, Job job) {
        return Admission.refusal(allocator.placer(), change.state(), job.user(), job.spec())
                .or(() -> Nodes.refusal(change.state(), job.spec()))
                .map(Reply.class::cast)
                .or(() -> DependencyManager.refusal(change, job))
                .or(() -> tooLate(job.spec(), change.now()));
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
        // A start changes nobody's priority at that same moment.
        Priorities priorities = new Priorities(change.state(), change.now());
        for (String scope : change.state().scopes()) {
            Pass pass = new Pass(scope, priorities, new HashSet<>(), new HashSet<>());
            boolean changed;
            do {
                changed = startNext(change, pass);
            } while (changed);
        }
    }

    private Planner planner(SchedulerState state, String scope, Instant now) {
        return new Planner(allocator.placer(), state, new Priorities(state, now), scope, now);
    }

    /** Returns whether it started a job, or began to make room for one. */
    private boolean startNext(Change change, Pass pass) {
        SchedulerState state = change.state();
        WaitingJobs waiting = state.waiting(pass.scope());
        Set<Long> blocked = pass.blocked();
        Planner planner =
                new Planner(
                        allocator.placer(), state, pass.priorities(), pass.scope(), change.now());
        int mayPreempt = Setting.PREEMPTION.in(state.cluster()) ? MAX_PREEMPTING : 0;
        boolean roomIsKnown = waiting.shapes().size() > FEW_SHAPES;
        Iterator<Long> heads = pass.priorities().heads(waiting);
        while (heads.hasNext()
                && (blocked.size() < MAX_BLOCKED_SHAPES
                        || state.ledger().claimsByEnd().isEmpty())) {
            Job job = state.job(heads.next()).orElseThrow();
            if (blocked.contains(job.id())) {
                continue;
            }
            Optional<Placement> placement = Optional.empty();
            try {
                placement = planner.rulesOut(job) ? placement : allocator.allocate(planner, job);
                if (placement.isEmpty()
                        && blocked.size() < mayPreempt
                        && new Preemption(allocator).makeRoom(change, job)) {
                    return true;
                }
                if (placement.isEmpty() && !roomIsKnown && blocked.size() >= mayPreempt) {
                    roomIsKnown = true;
                    if (!hasRoomForAny(planner, waiting, pass.crowdedOut())) {
                        return false;
                    }
                }
            } catch (RuntimeException fault) {
                // One job that trips the search must not stop all the others from ending and
                // starting.
                change.fault(new IllegalStateException("job " + job.id() + " stays queued", fault));
            }
            if (placement.isPresent()) {
                start(change, change.firstOf(job), placement.get());
                return true;
            }
            blocked.add(job.id());
        }
        return false;
    }

    private static boolean hasRoomForAny(
            Planner planner, WaitingJobs waiting, Set<Request.Shape> crowdedOut) {
        for (Request.Shape shape : waiting.shapes().keySet()) {
            if (!crowdedOut.contains(shape) && planner.hasRoomFor(shape)) {
                return true;
            }
            crowdedOut.add(shape);
        }
        return false;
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
