package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Plans cores when each task is a unit: deals the GPUs to tasks, and binds each task to its own.
 *
 * <p>It works through the GPUs, scarcest in cores first, and remembers dead ends, so that the many
 * orders in which like tasks could be placed are tried once.
 */
final class TaskUnits {
    // A task's slots may move between zones until the last task is placed.
    private static final int[] NOT_YET_KNOWN = {};

    private final HostProblem problem;
    private final Topology topology;
    private final Booking booking;
    private final Budget budget;
    private final long allGpus;
    private final boolean confined;

    /** Where a task may be: each socket, or else the whole host. */
    private final long[] scopes;

    private final int[] tasksIn;
    private final int tasksPerGpu;
    private final List<CorePlan.Batch> batches = new ArrayList<>();
    private final Set<Long> deadEnds = new HashSet<>();

    TaskUnits(HostProblem problem, Booking booking, Budget budget, long gpus, boolean confined) {
        this.problem = problem;
        this.topology = problem.topology;
        this.booking = booking;
        this.budget = budget;
        this.allGpus = gpus;
        this.confined = confined;
        long local = new Localities(topology, gpus).union();
        scopes = new long[confined ? topology.socketCount() : 1];
        Arrays.setAll(scopes, socket -> confined ? topology.socketZones(socket) & local : local);
        tasksIn = new int[scopes.length];
        tasksPerGpu = Math.max(1, problem.demand.tasksPerGpu());
    }

    @Nullable CorePlan plan(int extra) {
        if (!nextUnit(allGpus, extra)) {
            return null;
        }
        int[][] slots = booking.slotsByOwner(batches.size());
        List<CorePlan.Batch> filled = new ArrayList<>();
        for (CorePlan.Batch batch : batches) {
            filled.add(
                    new CorePlan.Batch(
                            batch.tasks, batch.largerTasks, slots[filled.size()], batch.gpus));
        }
        return new CorePlan(
                extra == 0 ? CorePlan.SPREAD : CorePlan.BOUND + extra, confined, filled);
    }

    private boolean nextUnit(long left, int extra) {
        if (left == 0) {
            return true;
        }
        if (!roomForTasks(left)
                || fewestExtraCpus(left) > extra
                || (!deadEnds.isEmpty() && deadEnds.contains(state(left, extra)))) {
            return false;
        }
        int first = Bits.lowest(left);
        for (long rest = left; rest != 0; rest &= rest - 1) {
            int gpu = Bits.lowest(rest);
            first =
                    problem.roomIn(topology.gpuZones(gpu))
                                    < problem.roomIn(topology.gpuZones(first))
                            ? gpu
                            : first;
        }
        boolean found;
        if (problem.demand.gpusPerTask() > 1) {
            Matching matching = new Matching(perTask());
            found =
                    matching.add(problem.asksOf(first))
                            && gather(1L << first, left & ~(1L << first), matching, left, extra);
        } else {
            int larger = problem.part.largerTasks() / problem.part.gpus();
            found = dealTasks(1L << first, 0, tasksPerGpu, larger, left, extra);
        }
        if (!found) {
            deadEnds.add(state(left, extra));
        }
        return found;
    }

    private int[] perTask() {
        List<Ask> asks = problem.demand.asks();
        int[] wanted = new int[asks.size()];
        Arrays.setAll(wanted, ask -> asks.get(ask).isGpu() ? asks.get(ask).perTask() : 0);
        return wanted;
    }

    /** Whether the scopes have the GPUs, and the slots beside them, for the tasks that remain. */
    private boolean roomForTasks(long left) {
        int each = Math.max(1, problem.demand.gpusPerTask());
        int room = 0;
        for (int scope = 0; scope < scopes.length; scope++) {
            int gpus = 0;
            long zones = 0;
            for (long rest = left; rest != 0; rest &= rest - 1) {
                long local = topology.gpuZones(Bits.lowest(rest)) & scopes[scope];
                gpus += local != 0 ? 1 : 0;
                zones |= local;
            }
            int tasks =
                    Math.min(
                            gpus * tasksPerGpu / each,
                            problem.roomIn(zones) / problem.slotsPerTask);
            room += Math.min(tasks, mostTasks(scope));
        }
        return room >= Long.bitCount(left) * tasksPerGpu / each;
    }

    /** A lower bound on the extra CPUs that the remaining tasks need to reach their GPUs. */
    private int fewestExtraCpus(long left) {
        int each = problem.demand.gpusPerTask();
        if (each <= problem.part.cpusPerTask()) {
            return 0;
        }
        Localities localities = new Localities(topology, left);
        if (localities.fewestToReach() < localities.size()) {
            return 0;
        }
        // Where no zones overlap, a CPU reaches one group, and in it at most one task's GPUs.
        int cpus = 0;
        int largest = 1;
        for (int group = 0; group < localities.size(); group++) {
            cpus += Math.ceilDiv(localities.gpus(group), each);
            largest = Math.max(largest, localities.gpus(group));
        }
        int tasks = Long.bitCount(left) / each;
        return Math.max(cpus, tasks * Math.ceilDiv(each, largest))
                - tasks * problem.part.cpusPerTask();
    }

    private int mostTasks(int scope) {
        int slots = problem.roomIn(scopes[scope]) - booking.usedIn(scopes[scope]);
        return Math.min(problem.tasksPerSocket - tasksIn[scope], slots / problem.slotsPerTask);
    }

    private long state(long left, int extra) {
        long hash = Booking.mix(extra);
        long zones = 0;
        for (long rest = left; rest != 0; rest &= rest - 1) {
            int gpu = Bits.lowest(rest);
            zones |= topology.gpuZones(gpu);
            hash += Booking.mix(Booking.mix(topology.gpuZones(gpu)) + problem.asksOf(gpu));
        }
        return Booking.mix(hash + (problem.limitsSockets() ? Arrays.hashCode(tasksIn) : 0))
                + booking.fingerprint(zones);
    }

    /** Adds GPUs to one task's, the closest first, until it has enough. */
    private boolean gather(long unit, long candidates, Matching matching, long left, int extra) {
        if (matching.missing() == 0) {
            return bindTask(unit, left, extra);
        }
        long untried = candidates;
        while (Long.bitCount(untried) >= matching.missing()) {
            budget.step();
            int gpu = closest(Bits.lowest(unit), untried);
            untried &= ~(1L << gpu);
            if (matching.add(problem.asksOf(gpu))) {
                if (gather(unit | (1L << gpu), untried, matching, left, extra)) {
                    return true;
                }
                matching.removeLast();
            }
            for (long rest = untried; rest != 0; rest &= rest - 1) {
                int other = Bits.lowest(rest);
                if (topology.gpuZones(other) == topology.gpuZones(gpu)
                        && problem.asksOf(other) == problem.asksOf(gpu)) {
                    untried &= ~(1L << other);
                }
            }
        }
        return false;
    }

    private int closest(int to, long candidates) {
        int best = Bits.lowest(candidates);
        for (long rest = candidates; rest != 0; rest &= rest - 1) {
            best =
                    topology.affinity(to, Bits.lowest(rest)) > topology.affinity(to, best)
                            ? Bits.lowest(rest)
                            : best;
        }
        return best;
    }

    /** Binds one task to several GPUs, then goes on to the rest. */
    private boolean bindTask(long unit, long left, int extra) {
        Localities localities = new Localities(topology, unit);
        long[] targets = localities.toReach(_ -> true);
        int slots = problem.slotsPerTask;
        int cpus = problem.part.cpusPerTask();
        int owner = batches.size();
        int mark = booking.mark();
        batches.add(new CorePlan.Batch(1, 0, NOT_YET_KNOWN, unit));
        for (int scope = 0; scope < scopes.length; scope++) {
            long zones = scopes[scope] & localities.union();
            if (mostTasks(scope) > 0 && problem.roomIn(zones) >= slots) {
                tasksIn[scope]++;
                if (Reach.anyWay(
                        booking,
                        budget,
                        targets,
                        new long[] {zones},
                        owner,
                        cpus + extra,
                        used -> {
                            booking.open(zones, owner);
                            return booking.complete(
                                            booking.spread(
                                                    localities,
                                                    mark,
                                                    slots,
                                                    Math.max(0, slots - used),
                                                    1),
                                            1)
                                    && nextUnit(left & ~unit, extra - Math.max(0, used - cpus));
                        })) {
                    return true;
                }
                tasksIn[scope]--;
            }
        }
        batches.removeLast();
        return false;
    }

    /** Deals the tasks of one GPU over the scopes from one onwards, then goes on to the rest. */
    private boolean dealTasks(
            long gpu, int scope, int tasks, int largerTasks, long left, int extra) {
        if (tasks == 0) {
            return nextUnit(left & ~gpu, extra);
        }
        if (scope == scopes.length) {
            return false;
        }
        long zones = scopes[scope] & topology.gpuZones(Bits.lowest(gpu));
        int fewest = scope == scopes.length - 1 ? tasks : 1;
        for (int count = zones == 0 ? 0 : Math.min(tasks, mostTasks(scope));
                count >= fewest;
                count--) {
            for (int larger = Math.min(count, largerTasks);
                    larger >= Math.max(0, largerTasks - (tasks - count));
                    larger--) {
                budget.step();
                int mark = booking.mark();
                booking.open(zones, batches.size());
                batches.add(new CorePlan.Batch(count, larger, NOT_YET_KNOWN, gpu));
                tasksIn[scope] += count;
                if (booking.complete(problem.slotsFor(count, larger), problem.slotsPerTask)
                        && dealTasks(
                                gpu, scope + 1, tasks - count, largerTasks - larger, left, extra)) {
                    return true;
                }
                tasksIn[scope] -= count;
                batches.removeLast();
                booking.undo(mark);
            }
        }
        return dealTasks(gpu, scope + 1, tasks, largerTasks, left, extra);
    }
}
