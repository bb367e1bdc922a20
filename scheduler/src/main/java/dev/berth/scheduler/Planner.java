package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Keeps later jobs off the hardware that earlier ones wait for.
 *
 * <p>A waiting job's <em>horizon</em> is the first point, as running jobs end in their expected
 * order, at which it fits. Its <em>plan</em> is its placement there. A later job may have whatever
 * leaves each plan possible at the same horizon. Jobs that start later are expected to end later,
 * so they never push a horizon back, and a large job cannot starve.
 *
 * <p>Plans are worked out only when a later job could otherwise start. A planner serves one state
 * on one thread, and must be asked in order of arrival.
 */
final class Planner {
    /** Beyond so many waiting jobs, a later one may overtake. */
    static final int MAX_PLANS = 64;

    /** {@code besideEarlier} is false for a job that can only run after those planned before it. */
    private record Plan(Job job, ClusterView horizon, Placement placement, boolean besideEarlier) {}

    private final Placer placer;
    private final SchedulerState state;
    private final List<Plan> plans = new ArrayList<>();
    private final TreeSet<Long> followers = new TreeSet<>();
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
        planUpTo(position);
        return delaysNobody(best.get()) ? free : withoutPlans(free);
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

    private void planUpTo(long position) {
        for (; attempts < MAX_PLANS; attempts++) {
            Long head = state.waiting().headAfter(lastHead);
            long next =
                    Math.min(
                            head == null ? Long.MAX_VALUE : head,
                            followers.isEmpty() ? Long.MAX_VALUE : followers.first());
            if (next >= position) {
                return;
            }
            boolean isFollower = followers.remove(next);
            lastHead = isFollower ? lastHead : next;
            Job job = state.job(next).orElseThrow();
            Optional<Plan> plan = plan(job, true);
            Long follower = state.waiting().follower(job);
            if (plan.isPresent() && follower != null) {
                followers.add(follower);
            }
            plan.or(() -> isFollower || plans.isEmpty() ? Optional.empty() : plan(job, false))
                    .ifPresent(plans::add);
        }
    }

    /** Doubles the number of ended jobs until the request fits, then bisects. */
    private Optional<Plan> plan(Job job, boolean besideEarlier) {
        int running = state.ledger().claimsByEnd().size();
        int tooFew = -1;
        int enough = 0;
        Optional<Plan> found = planAt(job, enough, besideEarlier);
        while (found.isEmpty() && enough < running) {
            tooFew = enough;
            enough = Math.min(running, 2 * enough + 1);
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
        return place(besideEarlier ? withoutPlans(horizon) : horizon, job.spec().request())
                .map(placement -> new Plan(job, horizon, placement, besideEarlier));
    }

    private ClusterView withoutPlans(ClusterView view) {
        ClusterView rest = view;
        for (Plan plan : plans) {
            rest = rest.minus(plan.placement());
        }
        return rest;
    }

    /**
     * A plan names exact cores, but others may serve it as well; so each is placed again around the
     * newcomer.
     */
    private boolean delaysNobody(Placement newcomer) {
        List<Placement> moved = new ArrayList<>();
        for (Plan plan : plans) {
            ClusterView rest = plan.horizon().minus(newcomer);
            for (Placement earlier : plan.besideEarlier() ? moved : List.<Placement>of()) {
                rest = rest.minus(earlier);
            }
            Optional<Placement> again =
                    isFree(rest, plan.placement())
                            ? Optional.of(plan.placement())
                            : place(rest, plan.job().spec().request());
            if (again.isEmpty()) {
                return false;
            }
            moved.add(again.get());
        }
        return true;
    }

    private static boolean isFree(ClusterView view, Placement placement) {
        return placement.hosts().stream()
                .allMatch(part -> view.host(part.host()).canTake(part.resources()));
    }

    private Optional<Placement> place(ClusterView view, Request request) {
        return placer.place(view, request) instanceof Decision.Placed(Placement placement)
                ? Optional.of(placement)
                : Optional.empty();
    }
}
