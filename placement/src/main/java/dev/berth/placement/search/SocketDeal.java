package dev.berth.placement.search;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Plans cores for a part that is one unit and whose tasks each stay on a socket. */
final class SocketDeal {
    private final HostProblem problem;
    private final Booking booking;
    private final Budget budget;
    private final Localities localities;
    private final long[] zones;
    private final int[] tasks;
    private final int[] largerTasks;
    private final int[] reaching;
    private final Set<List<Integer>> deadEnds = new HashSet<>();

    SocketDeal(HostProblem problem, Booking booking, Budget budget, Localities localities) {
        this.problem = problem;
        this.booking = booking;
        this.budget = budget;
        this.localities = localities;
        zones = new long[problem.topology.socketCount()];
        tasks = new int[zones.length];
        largerTasks = new int[zones.length];
        reaching = new int[zones.length];
    }

    @Nullable CorePlan bound(int extra) {
        allow(localities.union());
        CorePlan plan = reachAndDeal(_ -> true, extra);
        if (plan == null
                || plan.grade() != CorePlan.BOUND
                || localities.fewestToReach() < localities.size()) {
            return plan;
        }
        // The fairest deal of tasks was not spread, but another may be.
        booking.undo(0);
        CorePlan spread = claimQuotas(0, 0, quota(0));
        return spread != null ? spread : plan;
    }

    private int quota(int group) {
        return group < localities.size()
                ? localities.quota(group, problem.slotsInAll(), problem)
                : 0;
    }

    /** Tries each way to take what is left of a group's quota from the sockets from one onwards. */
    private @Nullable CorePlan claimQuotas(int group, int socket, int left) {
        if (group == localities.size()) {
            return reachAndDeal(each -> quota(each) == 0, 0);
        }
        if (left == 0) {
            return claimQuotas(group + 1, 0, quota(group + 1));
        }
        long later = 0;
        for (int other = socket + 1; other < zones.length; other++) {
            later |= zones[other] & localities.zones(group);
        }
        long here = zones[socket] & localities.zones(group);
        int fewest = Math.max(0, left - problem.roomIn(later));
        for (int slots = Math.min(left, problem.roomIn(here)); slots >= fewest; slots--) {
            budget.step();
            int mark = booking.mark();
            CorePlan plan =
                    slots == 0 || booking.claim(here, socket, slots)
                            ? claimQuotas(group, socket + 1, left - slots)
                            : null;
            if (plan != null) {
                return plan;
            }
            booking.undo(mark);
        }
        return null;
    }

    private @Nullable CorePlan reachAndDeal(IntPredicate unreached, int extra) {
        int most = problem.cpusInAll() + extra - booking.usedIn(localities.union());
        if (!Reach.anyWay(
                booking,
                budget,
                localities.toReach(unreached),
                zones,
                0,
                most,
                _ -> dealAll(extra))) {
            return null;
        }
        fill();
        boolean spread = extra == 0;
        for (int group = 0; group < localities.size(); group++) {
            spread &= booking.usedIn(localities.zones(group)) >= quota(group);
        }
        return plan(spread ? CorePlan.SPREAD : CorePlan.BOUND + extra);
    }

    @Nullable CorePlan unbound(int grade) {
        allow(problem.topology.allZones());
        if (!dealAll(0)) {
            return null;
        }
        fill();
        return plan(grade);
    }

    private void allow(long allowed) {
        Arrays.setAll(zones, socket -> allowed & problem.topology.socketZones(socket));
    }

    private boolean dealAll(int extra) {
        Arrays.setAll(reaching, socket -> booking.usedIn(zones[socket]));
        deadEnds.clear();
        return deal(0, problem.part.tasks(), problem.part.largerTasks(), extra);
    }

    private boolean deal(int socket, int left, int largerLeft, int extraLeft) {
        if (socket == zones.length) {
            return left == 0;
        }
        int later = 0;
        for (int other = socket + 1; other < zones.length; other++) {
            later += mostTasks(other);
        }
        int fewest = Math.max(left - later, reaching[socket] > 0 ? 1 : 0);
        int most = Math.min(left, mostTasks(socket));
        if (fewest > most || !deadEnds.add(List.of(socket, left, largerLeft, extraLeft))) {
            return false;
        }
        int fair = Math.clamp(fairTasks(socket, left), fewest, most);
        for (int turn = 0; turn <= 2 * (most - fewest); turn++) {
            int count = fair + (turn % 2 == 0 ? -turn / 2 : turn / 2 + 1);
            if (count >= fewest
                    && count <= most
                    && give(socket, count, left, largerLeft, extraLeft)) {
                return true;
            }
        }
        return false;
    }

    private boolean give(int socket, int count, int left, int largerLeft, int extraLeft) {
        for (int larger = Math.min(count, largerLeft);
                larger >= Math.max(0, largerLeft - (left - count));
                larger--) {
            budget.step();
            int slots = problem.slotsFor(count, larger);
            int extra = Math.max(0, reaching[socket] - problem.cpusFor(count, larger));
            tasks[socket] = count;
            largerTasks[socket] = larger;
            if (slots <= problem.roomIn(zones[socket])
                    && extra <= extraLeft
                    && deal(socket + 1, left - count, largerLeft - larger, extraLeft - extra)) {
                return true;
            }
        }
        return false;
    }

    private int mostTasks(int socket) {
        return Math.min(
                problem.tasksPerSocket, problem.roomIn(zones[socket]) / problem.slotsPerTask);
    }

    /** The socket's part of the tasks by its GPUs; without GPUs, all that it can take. */
    private int fairTasks(int socket, int left) {
        int doubled = 0;
        for (int group = 0; group < localities.size(); group++) {
            doubled +=
                    (localities.zones(group) & zones[socket]) != 0
                            ? localities.partOf(group, 2 * problem.part.tasks())
                            : 0;
        }
        return localities.size() == 0 ? left : (doubled + 1) / 2;
    }

    /** Cannot fail: each socket was dealt no more than its room. */
    private void fill() {
        for (int socket = 0; socket < zones.length; socket++) {
            int left =
                    Math.max(
                            0,
                            problem.slotsFor(tasks[socket], largerTasks[socket])
                                    - reaching[socket]);
            booking.open(zones[socket], socket);
            left = booking.spread(localities, 0, problem.slotsInAll(), left, problem.slotsPerTask);
            left -= booking.offer(localities.union(), left, problem.slotsPerTask);
            booking.offer(zones[socket], left, problem.slotsPerTask);
        }
    }

    private CorePlan plan(int grade) {
        int[][] slots = booking.slotsByOwner(zones.length);
        List<CorePlan.Batch> batches = new ArrayList<>();
        for (int socket = 0; socket < zones.length; socket++) {
            if (tasks[socket] > 0) {
                batches.add(
                        new CorePlan.Batch(tasks[socket], largerTasks[socket], slots[socket], 0));
            }
        }
        return new CorePlan(grade, true, batches);
    }
}
