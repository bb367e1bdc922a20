package dev.berth.placement.search;

import dev.berth.placement.hardware.Link;
import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Share;

/** One part of a job on one host: the facts that all the searches on that host share. */
final class HostProblem {
    final Demand demand;
    final Query.Eligibility eligibility;
    final Link gpuLink;
    final HostKind kind;
    final Topology topology;
    final FreeParts free;
    final Part part;

    /** Slots in one core of each zone. */
    final int[] slotsPerCore;

    /** Free slots in each zone. */
    final int[] room;

    final int slotsPerTask;
    final int slotsPerLargerTask;

    /** The most tasks on one socket. If that is fewer than the part has, no task spans sockets. */
    final int tasksPerSocket;

    HostProblem(Query query, HostKind kind, FreeParts free, Part part) {
        this(query.demand(), query.eligibility(kind), query.gpuLink(), kind, free, part);
    }

    private HostProblem(
            Demand demand,
            Query.Eligibility eligibility,
            Link gpuLink,
            HostKind kind,
            FreeParts free,
            Part part) {
        this.demand = demand;
        this.eligibility = eligibility;
        this.gpuLink = gpuLink;
        this.kind = kind;
        topology = kind.topology();
        this.free = free;
        this.part = part;
        Slots slots = Slots.of(topology, demand.clauses());
        slotsPerCore = new int[topology.zoneCount()];
        room = new int[topology.zoneCount()];
        for (int zone = 0; zone < room.length; zone++) {
            slotsPerCore[zone] = slots.inCoreOf(topology.zone(zone));
            room[zone] = free.cores(zone) * slotsPerCore[zone];
        }
        slotsPerTask = slots.neededFor(part.cpusPerTask());
        slotsPerLargerTask = slots.neededFor(part.cpusPerTask() + 1);
        int limit = demand.clauses().count(Quantity.TASKS_PER_SOCKET);
        tasksPerSocket = limit > 0 ? Math.min(limit, part.tasks()) : part.tasks();
    }

    HostProblem with(Query.Eligibility narrower) {
        return new HostProblem(demand, narrower, gpuLink, kind, free, part);
    }

    boolean limitsSockets() {
        return tasksPerSocket < part.tasks();
    }

    int slotsFor(int tasks, int largerTasks) {
        return (tasks - largerTasks) * slotsPerTask + largerTasks * slotsPerLargerTask;
    }

    int slotsInAll() {
        return slotsFor(part.tasks(), part.largerTasks());
    }

    /** A task's CPUs may lie in more slots than they need, to reach its GPUs: one in each. */
    int cpusFor(int tasks, int largerTasks) {
        return tasks * part.cpusPerTask() + largerTasks;
    }

    int cpusInAll() {
        return cpusFor(part.tasks(), part.largerTasks());
    }

    int roomIn(long zones) {
        int sum = 0;
        for (long rest = zones; rest != 0; rest &= rest - 1) {
            sum += room[Bits.lowest(rest)];
        }
        return sum;
    }

    /** The asks that a GPU could serve. */
    long asksOf(int gpu) {
        return eligibility.asks(topology.position(gpu));
    }

    /** The GPUs that are eligible, and free enough. */
    long freeGpus() {
        Share share = demand.share();
        long gpus = 0;
        for (int gpu = 0; gpu < topology.gpuCount(); gpu++) {
            long units = share == null ? 0 : share.unitsOf(topology.gpu(gpu));
            boolean enough =
                    share == null
                            ? Bits.has(free.wholeGpus(), gpu)
                            : units > 0 && units <= free.units(topology.position(gpu));
            gpus |= enough && asksOf(gpu) != 0 ? 1L << gpu : 0;
        }
        return gpus;
    }
}
