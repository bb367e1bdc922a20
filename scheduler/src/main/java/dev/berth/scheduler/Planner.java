package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Floor;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private static final Instant LAST_START = Instant.ofEpochMilli(Long.MAX_VALUE / 4);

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

    private final Placer placer;
    private final SchedulerState state;
    private final Priorities priorities;
    private final Instant now;
    private final Ledger ledger;
    private final boolean inLease;
    private final Iterator<Long> queue;
    private final List<Job> considered = new ArrayList<>();
    private final Map<Long, Claim> plans = new LinkedHashMap<>();
    private final Map<List<Object>, Optional<Instant>> lastOfGroup = new HashMap<>();

    /**
     * For each kind of request that has been blocked, the shortest such job. Longer ones behind it
     * need no search.
     */
    private final Map<List<Object>, Duration> shortestBlocked = new HashMap<>();

    private Ledger withPlans;
    private @Nullable Job next;

    /** With no name, for the cluster itself. A lease must have hardware. */
    Planner(Placer placer, SchedulerState state, Priorities priorities, String lease, Instant now) {
        this(
                placer,
                state,
                priorities,
                lease.isEmpty() ? state.ledger() : state.inside(lease),
                !lease.isEmpty(),
                priorities.all(state.waiting(lease)),
                now);
    }

    private Planner(
            Placer placer,
            SchedulerState state,
            Priorities priorities,
            Ledger ledger,
            boolean inLease,
            Iterator<Long> queue,
            Instant now) {
        this.placer = placer;
        this.state = state;
        this.priorities = priorities;
        this.ledger = ledger;
        this.inLease = inLease;
        this.queue = queue;
        this.now = now;
        withPlans = ledger;
        advance();
    }

    private void advance() {
        next = queue.hasNext() ? state.job(queue.next()).orElseThrow() : null;
    }

    /** The ledger with the plans made so far booked on it. */
    Ledger ledger() {
        return withPlans;
    }

    Collection<Claim> plans() {
        return plans.values();
    }

    /** Makes the plans that the queue is owed, up to the first job that fails the test. */
    Planner planAll(Predicate<Job> isAhead) {
        planAhead(isAhead, MAX_PLANS);
        return this;
    }

    /** Whether an earlier attempt has shown that the job cannot start. */
    boolean rulesOut(Job job) {
        Duration shortest = shortestBlocked.get(kind(job));
        return shortest != null && shortest.compareTo(length(job)) <= 0;
    }

    private List<Object> kind(Job job) {
        return List.of(
                job.spec().request().shape(),
                entitlement(job).isLimited() ? job.spec().label(JobSpec.Label.ACCOUNT) : "");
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
        Entitlement entitlement = entitlement(job);
        Optional<Duration> length = job.spec().timeLimit();
        ClusterView usable = entitlement.confine(ledger.view(), List.of(job.spec().request()));
        ClusterView free = usable;
        Optional<Placement> best = fit(free, job);
        if (best.isEmpty()) {
            shortestBlocked.put(kind(job), Duration.ZERO);
        } else if (!isFree(ledger, best.get(), length)) {
            free = Calendar.forJobs(ledger, now).during(usable, now, length);
            best = fit(free, job);
        }
        if (best.isEmpty()) {
            return Attempt.blocked(free);
        }
        Optional<Reply.Refused> barrier = barrier(job, best.get(), now);
        if (barrier.isPresent()) {
            return new Attempt(free, Optional.empty(), barrier);
        }
        // More plans only leave less, so a job that the first few shut out needs no more.
        while (true) {
            boolean complete =
                    planAhead(
                            other -> priorities.isAhead(other, job),
                            Math.min(MAX_PLANS, 4 * considered.size() + 1));
            boolean clashes = !plans.isEmpty() && !isFree(withPlans, best.get(), length);
            if (!complete && !clashes) {
                continue;
            }
            if (delaysNobody(job, best.get())) {
                if (complete) {
                    return new Attempt(free, best, Optional.empty());
                }
                continue;
            }
            ClusterView rest = Calendar.forJobs(withPlans, now).during(usable, now, length);
            Optional<Placement> second = fit(rest, job);
            if (second.isEmpty()) {
                return Attempt.blocked(rest);
            }
            if (complete) {
                barrier =
                        delaysNobody(job, second.get())
                                ? barrier(job, second.get(), now)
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
        Request request = job.spec().request();
        ClusterView usable = entitlement(job).confine(ledger.view(), List.of(request));
        if (fit(usable, job, request).isEmpty()) {
            return _ -> false;
        }
        planAhead(other -> priorities.isAhead(other, job), MAX_PLANS);
        ClusterView rest =
                Calendar.forJobs(withPlans, now).during(usable, now, job.spec().timeLimit());
        List<Set<String>> lists = new ArrayList<>();
        request.all(Names.class).forEach(names -> lists.add(Set.copyOf(names.names())));
        state.cluster().partitions().forEach(partition -> lists.add(partition.hosts()));
        // Hosts that differ only in name, and are named in the same places, get one search.
        Map<List<Object>, Boolean> known = new HashMap<>();
        return host -> {
            HostView left = rest.host(host.name());
            return known.computeIfAbsent(
                    List.of(
                            left.host().withName("any"),
                            left.taken(),
                            left.outages(),
                            lists.stream().map(list -> list.contains(host.name())).toList()),
                    _ ->
                            fit(rest, job, onlyOn(request, List.of(host.name())))
                                    .filter(found -> barrier(job, found, now).isEmpty())
                                    .isPresent());
        };
    }

    private static Request onlyOn(Request request, List<String> hosts) {
        return request.plus(
                new Clause(new Names(Names.Selector.ALLOWED_HOSTS, hosts), Origin.user("")));
    }

    /** When and where the job would start, behind those that are ahead of it. */
    Optional<Claim> forecast(Job job) {
        planAhead(other -> priorities.isAhead(other, job), MAX_PLANS);
        return plan(job, now);
    }

    /** Whether a forecast for the job has counted all that are ahead of it. */
    boolean reaches(Job job) {
        return planAhead(other -> priorities.isAhead(other, job), MAX_PLANS)
                && (next == null || !priorities.isAhead(next, job));
    }

    /** Returns whether there is no more to plan. */
    private boolean planAhead(Predicate<Job> isAhead, int most) {
        while (next != null && isAhead.test(next) && considered.size() < most) {
            planNext(next, now);
        }
        return next == null || !isAhead.test(next) || considered.size() == MAX_PLANS;
    }

    /** {@code first} is a time before which the job is known not to fit. */
    private Optional<Claim> planNext(Job job, Instant first) {
        // A job cannot start before one just like it.
        return adopt(
                job,
                lastOfGroup
                        .getOrDefault(group(job), Optional.of(now))
                        .flatMap(alike -> plan(job, alike.isAfter(first) ? alike : first)));
    }

    private static List<Object> group(Job job) {
        return List.of(WaitingJobs.Payer.of(job), WaitingJobs.Likeness.of(job));
    }

    private Optional<Claim> adopt(Job job, Optional<Claim> plan) {
        considered.add(job);
        advance();
        lastOfGroup.put(group(job), plan.map(Claim::start));
        if (plan.isPresent()) {
            plans.put(job.id(), plan.get());
            withPlans = withPlans.book(plan.get());
        }
        return plan;
    }

    /** A job that its quota holds back keeps no hardware from others. */
    private Optional<Claim> plan(Job job, Instant first) {
        Optional<Duration> length = job.spec().timeLimit();
        ClusterView usable = entitlement(job).confine(ledger.view(), List.of(job.spec().request()));
        return Calendar.forJobs(withPlans, now)
                .earliest(
                        usable,
                        first,
                        LAST_START,
                        length,
                        new Floor(state.cluster(), List.of(job.spec().request())),
                        view -> fit(view, job))
                .filter(opening -> barrier(job, opening.found(), opening.start()).isEmpty())
                .map(
                        opening ->
                                claim(
                                        new Holder.OfPlan(job.id()),
                                        opening.found(),
                                        opening.start(),
                                        length));
    }

    private static Claim claim(
            Holder holder, Placement placement, Instant start, Optional<Duration> length) {
        return new Claim(
                holder,
                placement,
                start,
                length.map(limit -> start.plus(limit).plus(Claim.CLEARING)),
                Optional.empty());
    }

    /**
     * A plan names exact cores, but others may serve it as well; so the plans are made again around
     * the newcomer.
     */
    private boolean delaysNobody(Job job, Placement placement) {
        Claim newcomer = claim(new Holder.OfJob(job.id()), placement, now, job.spec().timeLimit());
        Instant end = newcomer.end().orElse(LAST_START.plusSeconds(1));
        if (plans.values().stream().noneMatch(plan -> plan.start().isBefore(end))) {
            return true;
        }
        Planner again =
                new Planner(
                        placer,
                        state,
                        priorities,
                        ledger.plus(
                                new Claim(
                                        newcomer.holder(),
                                        placement,
                                        now,
                                        Optional.of(end),
                                        Optional.empty())),
                        inLease,
                        considered.stream().map(Job::id).iterator(),
                        now);
        // While the plans before it are unchanged, one can be no sooner, and is the same if it
        // starts after the newcomer's end.
        boolean same = true;
        for (Job ahead : considered) {
            Claim before = plans.get(ahead.id());
            Claim after =
                    (same && before != null && !before.start().isBefore(end)
                                    ? again.adopt(ahead, Optional.of(before))
                                    : again.planNext(
                                            ahead, same && before != null ? before.start() : now))
                            .orElse(null);
            if (before != null && (after == null || after.start().isAfter(before.start()))) {
                return false;
            }
            same &= Objects.equals(before, after);
        }
        return true;
    }

    private boolean isFree(Ledger claims, Placement placement, Optional<Duration> length) {
        return Calendar.forJobs(claims, now).isClearOfBookings(placement, length);
    }

    /** Within a lease there are no limits: the lease has met them. */
    private Entitlement entitlement(Job job) {
        return new Entitlement(state, inLease ? "" : job.spec().label(JobSpec.Label.ACCOUNT));
    }

    private Optional<Reply.Refused> barrier(Job job, Placement placement, Instant start) {
        return entitlement(job)
                .barrier(
                        new Holder.OfJob(job.id()),
                        List.of(placement),
                        start,
                        job.spec().timeLimit(),
                        now);
    }

    private Optional<Placement> fit(ClusterView view, Job job) {
        Request request = job.spec().request();
        Optional<Placement> anywhere = fit(view, job, request);
        if (anywhere.isEmpty()) {
            return anywhere;
        }
        Set<String> allowed = Set.copyOf(request.names(Names.Selector.ALLOWED_HOSTS));
        for (List<String> preferred : job.spec().preferredHosts()) {
            List<String> hosts =
                    preferred.stream()
                            .filter(
                                    host ->
                                            view.contains(host)
                                                    && (allowed.isEmpty()
                                                            || allowed.contains(host)))
                            .toList();
            Optional<Placement> there =
                    hosts.isEmpty() ? Optional.empty() : fit(view, job, onlyOn(request, hosts));
            if (there.isPresent()) {
                return there;
            }
        }
        return anywhere;
    }

    private Optional<Placement> fit(ClusterView view, Job job, Request request) {
        return entitlement(job)
                .search(view, usable -> Allocator.place(placer, usable, request).map(List::of))
                .map(List::getFirst);
    }
}
