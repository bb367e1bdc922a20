package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Ledger;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/**
 * Backfill. The first waiting jobs each get a <em>plan</em>: the earliest start on exact hardware,
 * around the leases and the plans before it. A later job may start only if every plan, worked out
 * again with that job running, starts no later.
 *
 * <p>A job that waits for one with no time limit gets an undated plan, which only keeps other jobs
 * with no limit off its hardware. So it cannot starve, and nothing dated counts on that end.
 *
 * <p>Plans are not stored, and are worked out only when they could matter. A planner serves one
 * state, and the cluster or one lease, on one thread. It must be asked in the queue's order.
 */
final class Planner {
    /** Beyond so many waiting jobs, a later one may overtake. */
    static final int MAX_PLANS = 32;

    /**
     * Whether a job can start now.
     *
     * @param view on which the placer gives that placement, or fails in the way that holds the job
     *     up
     * @param barrier what keeps it from hardware that is free
     */
    record Attempt(
            ClusterView view, Optional<Placement> placement, Optional<Reply.Refused> barrier) {
        static Attempt blocked(ClusterView view) {
            return new Attempt(view, Optional.empty(), Optional.empty());
        }
    }

    private final SchedulerState state;
    private final Priorities priorities;
    private final WaitingJobs waiting;
    private final Instant now;
    private final JobFitter fitter;
    private final Plans plans;
    private final KnownPlans.Reader known;

    /**
     * For each kind of request that has been blocked, the shortest such job. Longer ones behind it
     * need no search.
     */
    private final Map<List<Object>, Duration> shortestBlocked = new HashMap<>();

    private @Nullable Iterator<Long> queue;
    private @Nullable Job next;

    /** With no name, for the cluster itself. A lease must have hardware. */
    Planner(Placer placer, SchedulerState state, Priorities priorities, String lease, Instant now) {
        this.state = state;
        this.priorities = priorities;
        this.now = now;
        waiting = state.waiting(lease);
        fitter = new JobFitter(placer, state, lease, now);
        plans = new Plans(fitter, fitter.ledger());
        known =
                (lease.isEmpty() ? state.knownPlans() : new KnownPlans())
                .new Reader(placer, fitter);
    }

    /** The first job that has had no turn. Ordering the queue is put off until it is needed. */
    private @Nullable Job next() {
        queue = queue == null ? priorities.all(waiting) : queue;
        if (next == null && queue.hasNext()) {
            next = state.job(queue.next()).orElseThrow();
        }
        return next;
    }

    /** The ledger with the plans made so far booked on it. */
    Ledger ledger() {
        return plans.ledger();
    }

    List<Claim> plans() {
        return plans.turns().stream().flatMap(turn -> turn.claim().stream()).toList();
    }

    /** Makes the plans that the queue is owed, up to the first job that fails the test. */
    Planner planAll(Predicate<Job> isAhead) {
        planAhead(isAhead, MAX_PLANS);
        return this;
    }

    boolean hasRoomFor(Request.Shape shape) {
        return fitter.hasRoomFor(shape);
    }

    /** Whether an earlier attempt has shown that the job cannot start. */
    boolean rulesOut(Job job) {
        Duration shortest = shortestBlocked.isEmpty() ? null : shortestBlocked.get(kind(job));
        return shortest != null && shortest.compareTo(length(job)) <= 0;
    }

    private List<Object> kind(Job job) {
        return List.of(
                job.spec().request().shape(),
                fitter.entitlement(job).isLimited() ? job.spec().label(JobSpec.Label.ACCOUNT) : "");
    }

    private static Duration length(Job job) {
        return job.spec().timeLimit().orElse(ChronoUnit.FOREVER.getDuration());
    }

    /** The job need not be in the queue. */
    Attempt attempt(Job job) {
        Attempt attempt = tryNow(job);
        if (attempt.placement().isEmpty()) {
            shortestBlocked.merge(
                    kind(job), length(job), BinaryOperator.minBy(Comparator.naturalOrder()));
        }
        return attempt;
    }

    private Attempt tryNow(Job job) {
        Optional<Duration> length = job.spec().timeLimit();
        ClusterView free = fitter.usable(job);
        Optional<Placement> best = fitter.fit(free, job);
        if (best.isEmpty()) {
            shortestBlocked.put(kind(job), Duration.ZERO);
        } else if (!isFree(fitter.ledger(), best.get(), length)) {
            free = freeThroughout(fitter.ledger(), job);
            best = fitter.fit(free, job);
        }
        if (best.isEmpty()) {
            return Attempt.blocked(free);
        }
        Optional<Reply.Refused> barrier = fitter.barrier(job, best.get(), now);
        if (barrier.isPresent()) {
            return new Attempt(free, Optional.empty(), barrier);
        }
        Replanning aroundBest = new Replanning(fitter, plans, job, best.get());
        // More plans only leave less, so a job that the first few shut out needs no more.
        while (true) {
            boolean complete =
                    planAhead(
                            other -> priorities.isAhead(other, job),
                            Math.min(MAX_PLANS, 4 * plans.turns().size() + 1));
            if (!complete && isFree(plans.ledger(), best.get(), length)) {
                continue;
            }
            if (aroundBest.delaysNobody()) {
                if (complete) {
                    return new Attempt(free, best, Optional.empty());
                }
                continue;
            }
            ClusterView rest = freeThroughout(plans.ledger(), job);
            Optional<Placement> second = fitter.fit(rest, job);
            if (second.isEmpty()) {
                return Attempt.blocked(rest);
            }
            if (complete) {
                barrier =
                        new Replanning(fitter, plans, job, second.get()).delaysNobody()
                                ? fitter.barrier(job, second.get(), now)
                                : Optional.of(
                                        new Reply.Refused(
                                                Refusal.NO_SLOT,
                                                "starting it now would delay a job that is ahead of"
                                                        + " it"));
                return new Attempt(rest, barrier.isEmpty() ? second : Optional.empty(), barrier);
            }
        }
    }

    /** No plan is moved to make room, since that would cost a plan of the queue for each host. */
    Predicate<HostView> startsOn(Job job) {
        if (fitter.fit(fitter.usable(job), job).isEmpty()) {
            return _ -> false;
        }
        planAhead(other -> priorities.isAhead(other, job), MAX_PLANS);
        ClusterView rest = freeThroughout(plans.ledger(), job);
        List<Set<String>> lists = new ArrayList<>();
        job.spec()
                .request()
                .all(Names.class)
                .forEach(names -> lists.add(Set.copyOf(names.names())));
        state.cluster().partitions().forEach(partition -> lists.add(partition.hosts()));
        // Hosts that differ only in name, and are named in the same places, get one search.
        Map<List<Object>, Boolean> answers = new HashMap<>();
        return host -> {
            HostView left = rest.host(host.name());
            return answers.computeIfAbsent(
                    List.of(
                            left.host().withName("any"),
                            left.taken(),
                            left.outages(),
                            lists.stream().map(list -> list.contains(host.name())).toList()),
                    _ ->
                            fitter.fitOn(rest, job, List.of(host.name()))
                                    .filter(found -> fitter.barrier(job, found, now).isEmpty())
                                    .isPresent());
        };
    }

    /** When and where the job would start, behind those that are ahead of it. */
    Optional<Claim> forecast(Job job) {
        planAhead(other -> priorities.isAhead(other, job), MAX_PLANS);
        return plans.forecast(job);
    }

    /** Whether a forecast for the job has counted all that are ahead of it. */
    boolean reaches(Job job) {
        planAhead(other -> priorities.isAhead(other, job), MAX_PLANS);
        Job unplanned = next();
        return unplanned == null || !priorities.isAhead(unplanned, job);
    }

    /** Returns whether there is no more to plan. */
    private boolean planAhead(Predicate<Job> isAhead, int most) {
        for (Job job = next(); job != null && isAhead.test(job); job = next()) {
            if (plans.turns().size() >= most) {
                return plans.turns().size() == MAX_PLANS;
            }
            known.plan(plans, job);
            next = null;
        }
        return true;
    }

    private ClusterView freeThroughout(Ledger claims, Job job) {
        return Calendar.forJobs(claims, now)
                .during(fitter.usable(job), now, job.spec().timeLimit());
    }

    private boolean isFree(Ledger claims, Placement placement, Optional<Duration> length) {
        return Calendar.forJobs(claims, now).isClearOfBookings(placement, length);
    }
}
