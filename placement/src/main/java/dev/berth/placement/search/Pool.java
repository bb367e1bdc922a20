package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.IntPredicate;

/** Plans cores for a part that is one unit and whose tasks may span sockets. */
final class Pool {
    private final HostProblem problem;
    private final Booking booking;
    private final Budget budget;
    private final Localities localities;
    private final int total;
    private final int grain;

    Pool(HostProblem problem, Booking booking, Budget budget, Localities localities) {
        this.problem = problem;
        this.booking = booking;
        this.budget = budget;
        this.localities = localities;
        total = problem.slotsInAll();
        grain = problem.part.tasks() > 1 ? problem.slotsPerTask : 1;
    }

    /** The caller has checked that the GPUs' zones have room for all the slots. */
    @Nullable CorePlan bound(int extra) {
        if (extra == 0
                && claimQuotas()
                && reach(
                        group -> localities.quota(group, total, problem) == 0,
                        problem.cpusInAll())) {
            return plan(CorePlan.SPREAD);
        }
        booking.undo(0);
        return reach(_ -> true, problem.cpusInAll() + extra) ? plan(CorePlan.BOUND + extra) : null;
    }

    @Nullable CorePlan unbound(int grade, long near) {
        return fill(problem.topology.allZones(), near) ? plan(grade) : null;
    }

    private boolean claimQuotas() {
        for (int group = 0; group < localities.size(); group++) {
            booking.open(localities.zones(group), 0);
            if (!booking.complete(localities.quota(group, total, problem), grain)) {
                return false;
            }
        }
        return true;
    }

    private boolean reach(IntPredicate needed, int most) {
        long union = localities.union();
        return Reach.anyWay(
                booking,
                budget,
                localities.toReach(needed),
                new long[] {union},
                0,
                most - booking.usedIn(union),
                _ -> fill(union, union));
    }

    private boolean fill(long zones, long near) {
        int left = Math.max(0, total - booking.usedIn(zones));
        booking.open(zones, 0);
        left = booking.spread(localities, 0, total, left, grain);
        left -= finishTasks(near, left);
        left -= booking.offer(near, left, grain);
        return booking.complete(left, grain);
    }

    /** Rounds each socket up to whole tasks, if there are slots enough, so that none need span. */
    private int finishTasks(long near, int left) {
        Topology topology = problem.topology;
        int[] lacking = new int[topology.socketCount()];
        int sum = 0;
        for (int socket = 0; socket < lacking.length; socket++) {
            lacking[socket] = Math.floorMod(-booking.usedIn(topology.socketZones(socket)), grain);
            sum += lacking[socket];
        }
        int given = 0;
        for (int socket = 0; socket < lacking.length && sum <= left; socket++) {
            given += booking.offer(near & topology.socketZones(socket), lacking[socket], 1);
        }
        return given;
    }

    private CorePlan plan(int grade) {
        return new CorePlan(
                grade,
                false,
                List.of(
                        new CorePlan.Batch(
                                problem.part.tasks(),
                                problem.part.largerTasks(),
                                booking.slotsByOwner(1)[0],
                                0)));
    }
}
