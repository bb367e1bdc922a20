package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import java.util.ArrayList;
import java.util.List;

/** Hands a seat's devices to its tasks, each to the tasks that are closest to it. */
final class DeviceDeal {
    private DeviceDeal() {}

    /**
     * Gives each task the devices that the plan has not: its own, and those that all tasks share.
     */
    static void apply(Query query, Seat seat, List<Draft> tasks) {
        Demand demand = query.demand();
        Topology topology = seat.kind().topology();
        List<Integer> positions = positions(seat);
        Matching matching = Matching.of(seat.part(), -1);
        for (int position : positions) {
            matching.add(query.eligibility(seat.kind()).asks(position));
        }
        boolean gpusDealt = !tasks.getFirst().devices.isEmpty();
        if (!gpusDealt && demand.tasksPerGpu() > 0) {
            deal(
                    topology,
                    tasks,
                    positions.subList(0, seat.part().gpus()),
                    1,
                    demand.tasksPerGpu());
        }
        for (boolean gpus : new boolean[] {true, false}) {
            for (int ask = 0; ask < demand.asks().size(); ask++) {
                Ask wanted = demand.asks().get(ask);
                if (wanted.isGpu() == gpus && !(gpus && (gpusDealt || demand.tasksPerGpu() > 0))) {
                    List<Integer> serving = new ArrayList<>();
                    for (int i = 0; i < positions.size(); i++) {
                        if (matching.askOf(i) == ask) {
                            serving.add(positions.get(i));
                        }
                    }
                    if (wanted.perTask() > 0) {
                        deal(topology, tasks, serving, wanted.perTask(), 1);
                    } else {
                        tasks.forEach(task -> serving.forEach(task.devices::set));
                    }
                }
            }
        }
    }

    /** The seat's GPUs, then its other devices. */
    static List<Integer> positions(Seat seat) {
        List<Integer> positions = new ArrayList<>();
        for (int gpu : Bits.members(seat.fit().gpus)) {
            positions.add(seat.kind().topology().position(gpu));
        }
        positions.addAll(seat.fit().others);
        return positions;
    }

    /**
     * Gives each task so many devices, with so many tasks to a device, or more if they run short.
     */
    static void deal(
            Topology topology, List<Draft> tasks, List<Integer> positions, int each, int sharers) {
        int[] users = new int[positions.size()];
        int[] held = new int[tasks.size()];
        int wanted = Math.min(each, positions.size());
        int farthest = topology.levels().size();
        long missing = (long) wanted * tasks.size();
        for (int allowed = sharers; missing > 0; allowed += sharers) {
            for (int reach = 0; reach <= farthest && missing > 0; reach++) {
                for (int task = 0; task < held.length; task++) {
                    Draft draft = tasks.get(task);
                    for (int i = 0; i < users.length && held[task] < wanted; i++) {
                        if (users[i] < allowed
                                && !draft.devices.get(positions.get(i))
                                && distance(topology, draft, positions.get(i)) <= reach) {
                            draft.devices.set(positions.get(i));
                            users[i]++;
                            held[task]++;
                            missing--;
                        }
                    }
                }
            }
        }
    }

    /**
     * A level from the task's nearest GPU; for a GPU, or without one, 0 if local and else beyond
     * all.
     */
    private static int distance(Topology topology, Draft task, int position) {
        int nearest = Integer.MAX_VALUE;
        for (int gpu = 0; gpu < topology.gpuCount() && !topology.device(position).isGpu(); gpu++) {
            nearest =
                    task.devices.get(topology.position(gpu))
                            ? Math.min(nearest, topology.level(gpu, position))
                            : nearest;
        }
        return nearest < Integer.MAX_VALUE
                ? nearest
                : (task.zones & topology.localZones(position)) != 0 ? 0 : topology.levels().size();
    }
}
