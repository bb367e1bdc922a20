package dev.berth.placement.search;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.HostView;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Picks the ids of a seat's cores, and hands their CPUs to its tasks. */
final class CoreLayout {
    /** Some of a core's threads, starting from one. */
    private record Slot(int zone, Core core, int firstThread) {}

    private final Demand demand;
    private final Seat seat;
    private final Topology topology;
    private final Slots slots;
    private final List<Deque<Core>> freeCores = new ArrayList<>();
    private final List<Deque<Slot>> openSlots = new ArrayList<>();
    private final List<Slot> cores = new ArrayList<>();
    private final List<Draft> tasks = new ArrayList<>();

    CoreLayout(Demand demand, Seat seat, HostView host, boolean interleaved) {
        this.demand = demand;
        this.seat = seat;
        topology = seat.kind().topology();
        slots = Slots.of(topology, demand.clauses());
        for (int zone = 0; zone < topology.zoneCount(); zone++) {
            Deque<Core> free = new ArrayDeque<>();
            for (Core core : topology.zone(zone).cores()) {
                if (host.isFree(core)) {
                    free.add(core);
                }
            }
            freeCores.add(free);
            openSlots.add(new ArrayDeque<>());
        }
        for (CorePlan.Batch batch : seat.fit().cores.batches()) {
            layOut(batch, interleaved);
        }
    }

    List<Draft> tasks() {
        return tasks;
    }

    /** Every thread of the cores taken. */
    IdSet cpus() {
        BitSet all = new BitSet();
        for (Slot slot : cores) {
            IdSet threads = slot.core().cpus();
            for (int cpu = threads.first(); cpu >= 0; cpu = threads.next(cpu + 1)) {
                all.set(cpu);
            }
        }
        return IdSet.copyOf(all);
    }

    private void layOut(CorePlan.Batch batch, boolean interleaved) {
        int[] left = batch.slots.clone();
        int first = tasks.size();
        int cpusEach = seat.part().cpusPerTask();
        // Slots that are there to reach GPUs take CPUs from full slots before any are added.
        int spare =
                -(batch.tasks - batch.largerTasks) * slots.neededFor(cpusEach)
                        - batch.largerTasks * slots.neededFor(cpusEach + 1);
        for (int inZone : left) {
            spare += inZone;
        }
        for (int i = 0; i < batch.tasks; i++) {
            Draft task = new Draft();
            tasks.add(task);
            for (long rest = batch.gpus; rest != 0; rest &= rest - 1) {
                task.devices.set(topology.position(Bits.lowest(rest)));
            }
            if (topology.hasCores()) {
                int cpus = cpusEach + (i < batch.largerTasks ? 1 : 0);
                int more = Math.min(spare, cpus - slots.neededFor(cpus));
                spare -= more;
                fill(task, cpus, slots.neededFor(cpus) + more, left, interleaved);
            }
        }
        // What remains is there to reach GPUs.
        for (int zone = 0; zone < left.length; zone++) {
            for (; left[zone] > 0; left[zone]--) {
                give(neediest(tasks.subList(first, tasks.size()), zone), zone, 1);
            }
        }
    }

    private void fill(Draft task, int cpus, int slotCount, int[] left, boolean interleaved) {
        long zones = interleaved ? topology.allZones() : narrowest(left, slotCount);
        int from = 0;
        int wanted = cpus;
        for (int later = slotCount - 1; later >= 0; later--) {
            int zone = from;
            while (left[zone] == 0 || !Bits.has(zones, zone)) {
                zone = (zone + 1) % left.length;
            }
            left[zone]--;
            int given = Math.min(wanted - later, slots.cpus());
            give(task, zone, given);
            wanted -= given;
            int nextSocket = (topology.zone(zone).socket() + 1) % topology.socketCount();
            from = interleaved ? Bits.lowest(topology.socketZones(nextSocket)) : zone;
        }
    }

    /** One zone with enough slots left, or else one socket, or else the whole host. */
    private long narrowest(int[] left, int needed) {
        int[] bySocket = new int[topology.socketCount()];
        for (int zone = 0; zone < left.length; zone++) {
            if (left[zone] >= needed) {
                return 1L << zone;
            }
            bySocket[topology.zone(zone).socket()] += left[zone];
        }
        for (int socket = 0; socket < bySocket.length; socket++) {
            if (bySocket[socket] >= needed) {
                return topology.socketZones(socket);
            }
        }
        return topology.allZones();
    }

    /** Gives a task some CPUs of the zone's next slot. */
    private void give(Draft task, int zone, int cpus) {
        Deque<Slot> open = openSlots.get(zone);
        if (open.isEmpty()) {
            Core core = freeCores.get(zone).remove();
            for (int i = 0; i < slots.inCoreOf(topology.zone(zone)); i++) {
                open.add(new Slot(zone, core, i * slots.cpus()));
            }
            cores.add(open.getFirst());
        }
        Slot slot = open.remove();
        IdSet threads = slot.core().cpus();
        for (int i = 0, cpu = threads.first();
                i < slot.firstThread() + cpus;
                i++, cpu = threads.next(cpu + 1)) {
            if (i >= slot.firstThread()) {
                task.add(topology, zone, cpu);
            }
        }
    }

    /**
     * Of the tasks on the zone's socket, or if there is none of all, the one with the fewest CPUs.
     */
    private Draft neediest(List<Draft> some, int zone) {
        long socket = topology.socketZones(topology.zone(zone).socket());
        return Collections.min(
                some,
                Comparator.<Draft, Boolean>comparing(task -> (task.zones & socket) == 0)
                        .thenComparingInt(task -> task.cpus.cardinality()));
    }

    /**
     * Adds each GPU's part of its local cores, as far as they are free. Tasks have their GPUs by
     * now.
     */
    void addProportionalCores() {
        long cpusLeft = Fitter.cpusOnOffer(demand, seat.supply(), seat.part()) - cpus().size();
        Localities localities = new Localities(topology, seat.fit().gpus);
        // Each core counts for one group, where their zones overlap.
        BitSet counted = new BitSet();
        for (int group = 0; group < localities.size(); group++) {
            long zones = localities.zones(group);
            int wanted = partOfCores(zones);
            for (int i = 0; i < cores.size() && wanted > 0; i++) {
                if (Bits.has(zones, cores.get(i).zone()) && !counted.get(i)) {
                    counted.set(i);
                    wanted--;
                }
            }
            for (long rest = zones; rest != 0; rest &= rest - 1) {
                int zone = Bits.lowest(rest);
                int threads = topology.zone(zone).threads();
                List<Draft> users = users(zones, zone);
                for (;
                        wanted > 0
                                && cpusLeft >= threads
                                && !users.isEmpty()
                                && !freeCores.get(zone).isEmpty();
                        wanted--) {
                    finishCore(zone);
                    give(neediest(users, zone), zone, slots.cpus());
                    // The last cores are shared, so that the tasks come out even.
                    while (wanted < users.size() && !openSlots.get(zone).isEmpty()) {
                        give(neediest(users, zone), zone, slots.cpus());
                    }
                    finishCore(zone);
                    counted.set(cores.size() - 1);
                    cpusLeft -= threads;
                }
            }
        }
        for (int zone = 0; zone < topology.zoneCount(); zone++) {
            finishCore(zone);
        }
    }

    /** Gives the rest of a zone's open core to a task that is on it. */
    private void finishCore(int zone) {
        Deque<Slot> open = openSlots.get(zone);
        for (int i = 0; i < tasks.size() && !open.isEmpty(); i++) {
            while (!open.isEmpty()
                    && tasks.get(i).cpus.get(open.getFirst().core().cpus().first())) {
                give(tasks.get(i), zone, slots.cpus());
            }
        }
    }

    /** The cores due to the job's GPUs that are local to just these zones. */
    private int partOfCores(long zones) {
        Share share = demand.share();
        double cards = 0;
        for (int gpu : Bits.members(seat.fit().gpus)) {
            Device card = topology.gpu(gpu);
            cards +=
                    topology.gpuZones(gpu) != zones
                            ? 0
                            : share == null ? 1 : card.fraction(share.unitsOf(card));
        }
        double perCard = 0;
        for (int zone : Bits.members(zones)) {
            long sharers =
                    IntStream.range(0, topology.gpuCount())
                            .filter(gpu -> Bits.has(topology.gpuZones(gpu), zone))
                            .count();
            perCard += (double) seat.kind().empty().parts().cores(zone) / sharers;
        }
        return (int) (cards * perCard + 1e-9);
    }

    /** The tasks that may have more CPUs in a zone, for GPUs local to these zones. */
    private List<Draft> users(long zones, int zone) {
        boolean confined =
                seat.fit().cores.confined()
                        && (demand.enforcesBinding()
                                || demand.clauses().count(Quantity.TASKS_PER_SOCKET) > 0);
        List<Draft> users = new ArrayList<>();
        for (Draft task : tasks) {
            if ((!confined || task.socket == topology.zone(zone).socket())
                    && task.devices.stream()
                            .anyMatch(
                                    position ->
                                            topology.device(position).isGpu()
                                                    && topology.localZones(position) == zones)) {
                users.add(task);
            }
        }
        return users;
    }

    /** How many of the job's cores are on each NUMA node. */
    Map<Integer, Integer> coresByNode() {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (Slot slot : cores) {
            counts.merge(slot.core().numaNode(), 1, Integer::sum);
        }
        return counts;
    }
}
