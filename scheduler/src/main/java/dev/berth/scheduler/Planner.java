package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Keeps later jobs off the hardware that earlier ones wait for.
 *
 * <p>A waiting job's <em>horizon</em> is the first point, as running jobs end in their expected
 * order, at which it fits. Its <em>plan</em> is its placement there. A later job may have whatever
 * leaves each plan possible at the same horizon. It is never counted on to have ended by then, so
 * it cannot push a horizon back, and a large job cannot starve.
 *
 * <p>Plans are worked out only when a later job could otherwise start. A planner serves one state
 * on one thread, and must be asked in order of arrival.
 */
final class Planner {
    /** Beyond so many waiting jobs, a later one may overtake. */
    static final int MAX_PLANS = 64;

    /**
     * @param horizon how many running jobs have ended by then
     * @param besideEarlier false for a job that can only run after those planned before it
     */
    private record Plan(Job job, int horizon, Placement placement, boolean besideEarlier) {}

    private final Placer placer;
    private final SchedulerState state;
    private final List<Plan> plans = new ArrayList<>();
    private final Map<String, Resources> planned = new LinkedHashMap<>();

    /** Jobs behind a planned one of their shape, and its horizon, before which they cannot fit. */
    private final TreeMap<Long, Integer> followers = new TreeMap<>();

    private final List<ClusterView> horizons = new ArrayList<>();
    private final Iterator<Claim> endings;
    private long lastHead;
    private int attempts;

    Planner(Placer placer, SchedulerState state) {
        this.placer = placer;
        this.state = state;
        this.endings = state.ledger().claimsByEnd().iterator();
        horizons.add(state.ledger().view());
    }

    /** The view on which the job with this place in the queue must be placed. */
    ClusterView viewFor(long position, Request request) {
        ClusterView free = state.ledger().view();
        Long first = state.waiting().headAfter(0);
        if (first == null || first >= position) {
            return free;
        }
        Optional<Placement> best = place(free, request);
        if (best.isEmpty()) {
            return free;
        }
        // More plans only leave less, so a job that the first few shut out needs no more.
        while (true) {
            boolean complete = planUpTo(position, Math.min(MAX_PLANS, 4 * attempts + 1));
            if (!delaysNobody(best.get())) {
                ClusterView rest = without(free, planned);
                if (complete || place(rest, request).isEmpty()) {
                    return rest;
                }
            } else if (complete) {
                return free;
            }
        }
    }

    /** The plans made so far, as claims. */
    List<Claim> claims() {
        return plans.stream()
                .map(
                        plan ->
                                new Claim(
                                        new Holder.OfPlan(plan.job().id()),
                                        plan.placement(),
                                        plan.job().progress().submitted(),
                                        Optional.empty(),
                                        Optional.empty()))
                .toList();
    }

    /** Returns whether there is no more to plan before that position. */
    private boolean planUpTo(long position, int mostAttempts) {
        for (; attempts < mostAttempts; attempts++) {
            Long head = state.waiting().headAfter(lastHead);
            long next =
                    Math.min(
                            head == null ? Long.MAX_VALUE : head,
                            followers.isEmpty() ? Long.MAX_VALUE : followers.firstKey());
            if (next >= position) {
                return true;
            }
            Integer earliest = followers.remove(next);
            boolean isHead = earliest == null;
            lastHead = isHead ? next : lastHead;
            Job job = state.job(next).orElseThrow();
            Optional<Plan> plan = plan(job, earliest == null ? 0 : earliest, true);
            Long follower = state.waiting().follower(job);
            if (plan.isPresent() && follower != null) {
                followers.put(follower, plan.get().horizon());
            }
            plan.or(() -> isHead && !plans.isEmpty() ? plan(job, 0, false) : Optional.empty())
                    .ifPresent(
                            made -> {
                                plans.add(made);
                                add(planned, made.placement());
                            });
        }
        return attempts == MAX_PLANS;
    }

    /** Doubles the number of further jobs ended until the request fits, then bisects. */
    private Optional<Plan> plan(Job job, int earliest, boolean besideEarlier) {
        int running = state.ledger().claimsByEnd().size();
        int tooFew = earliest - 1;
        int enough = earliest;
        Optional<Plan> found = planAt(job, enough, besideEarlier);
        while (found.isEmpty() && enough < running) {
            tooFew = enough;
            enough = Math.min(running, 2 * enough - earliest + 1);
            found = planAt(job, enough, besideEarlier);
        }
        while (found.isPresent() && enough - tooFew > 1) {
            int middle = (tooFew + enough) >>> 1;
            Optional<Plan> sooner = planAt(job, middle, besideEarlier);
            if (sooner.isPresent()) {
                found = sooner;
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return found;
    }

    private Optional<Plan> planAt(Job job, int ended, boolean besideEarlier) {
        while (horizons.size() <= ended) {
            horizons.add(state.ledger().after(horizons.getLast(), endings.next()));
        }
        ClusterView horizon = horizons.get(ended);
        return place(besideEarlier ? without(horizon, planned) : horizon, job.spec().request())
                .map(placement -> new Plan(job, ended, placement, besideEarlier));
    }

    /**
     * A plan names exact cores, but others may serve it as well; so each is placed again around the
     * newcomer.
     */
    private boolean delaysNobody(Placement newcomer) {
        Map<String, Resources> alone = new LinkedHashMap<>();
        add(alone, newcomer);
        Map<String, Resources> withEarlier = new LinkedHashMap<>(alone);
        for (Plan plan : plans) {
            ClusterView horizon = horizons.get(plan.horizon());
            Map<String, Resources> taken = plan.besideEarlier() ? withEarlier : alone;
            Optional<Placement> again =
                    isFree(horizon, taken, plan.placement())
                            ? Optional.of(plan.placement())
                            : place(without(horizon, taken), plan.job().spec().request());
            if (again.isEmpty()) {
                return false;
            }
            add(withEarlier, again.get());
        }
        return true;
    }

    private static void add(Map<String, Resources> byHost, Placement placement) {
        placement
                .hosts()
                .forEach(part -> byHost.merge(part.host(), part.resources(), Resources::plus));
    }

    private static ClusterView without(ClusterView view, Map<String, Resources> taken) {
        ClusterView rest = view;
        for (Map.Entry<String, Resources> part : taken.entrySet()) {
            rest = rest.with(rest.host(part.getKey()).minus(part.getValue()));
        }
        return rest;
    }

    private static boolean isFree(
            ClusterView view, Map<String, Resources> taken, Placement placement) {
        for (HostPlacement part : placement.hosts()) {
            Resources gone = taken.get(part.host());
            if (gone != null && !view.host(part.host()).minus(gone).canTake(part.resources())) {
                return false;
            }
        }
        return true;
    }

    private Optional<Placement> place(ClusterView view, Request request) {
        return placer.place(view, request) instanceof Decision.Placed(Placement placement)
                ? Optional.of(placement)
                : Optional.empty();
    }
}
