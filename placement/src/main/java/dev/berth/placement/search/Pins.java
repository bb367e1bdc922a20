package dev.berth.placement.search;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.view.Resources;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What each task on a host is held to. */
final class Pins {
    private final Demand demand;
    private final Topology topology;
    private final Resources resources;

    Pins(Demand demand, Topology topology, Resources resources) {
        this.demand = demand;
        this.topology = topology;
        this.resources = resources;
    }

    private Optional<Pinning> pinning(Pinning.Target target) {
        return demand.clauses().on(target, Pinning.class);
    }

    private static IdSet listed(Pinning pinning, int localRank) {
        return pinning.sets().get(localRank % pinning.sets().size());
    }

    /** A list that names none of the job's CPUs leaves the task on its own. */
    IdSet affinity(IdSet own, int localRank) {
        Pinning pinning = pinning(Pinning.Target.CPUS).orElse(null);
        if (pinning == null) {
            return own;
        }
        IdSet wide =
                switch (pinning.mode()) {
                    case NONE -> resources.cpus();
                    case CORES -> topology.hardware().wholeCores(own);
                    case NUMA_NODES -> sharing(own, Core::numaNode);
                    case SOCKETS -> sharing(own, Core::socket);
                    case LISTED -> listed(pinning, localRank);
                    case LISTED_NUMA_NODES ->
                            cpusWhere(listed(pinning, localRank)::contains, Core::numaNode);
                    case THREADS, CLOSEST, PER_TASK, SINGLE -> own;
                };
        return wide.intersects(resources.cpus()) ? wide.intersection(resources.cpus()) : own;
    }

    private IdSet sharing(IdSet own, Function<Core, Integer> place) {
        return cpusWhere(places(own, place)::contains, place);
    }

    private IdSet cpusWhere(IntPredicate wanted, Function<Core, Integer> place) {
        return topology.hardware().cores().stream()
                .filter(core -> wanted.test(place.apply(core)))
                .map(Core::cpus)
                .reduce(IdSet.EMPTY, IdSet::union);
    }

    private Set<Integer> places(IdSet cpus, Function<Core, Integer> place) {
        return topology.hardware().cores().stream()
                .filter(core -> core.cpus().intersects(cpus))
                .map(place)
                .collect(Collectors.toSet());
    }

    IdSet memoryNodes(IdSet own, int localRank) {
        Pinning pinning = pinning(Pinning.Target.MEMORY).orElse(null);
        if (pinning == null || pinning.mode() == Pinning.Mode.NONE) {
            return IdSet.EMPTY;
        }
        IdSet real =
                IdSet.copyOf(topology.hardware().numaNodes().stream().map(NumaNode::id).toList());
        IdSet named =
                pinning.mode() == Pinning.Mode.LISTED
                        ? listed(pinning, localRank).intersection(real)
                        : IdSet.EMPTY;
        return named.isEmpty() ? IdSet.copyOf(places(own, Core::numaNode)) : named;
    }

    /**
     * Steers the tasks, which are in order of rank, to other GPUs of the job if the request says
     * so.
     */
    void steerGpus(List<Draft> tasks) {
        Pinning pinning = pinning(Pinning.Target.GPUS).orElse(null);
        if (pinning == null || isMetByBinding(pinning)) {
            return;
        }
        List<Integer> gpus =
                resources.deviceNames().stream()
                        .map(topology.hardware()::position)
                        .filter(position -> topology.device(position).isGpu())
                        .sorted()
                        .toList();
        tasks.forEach(task -> gpus.forEach(task.devices::clear));
        switch (pinning.mode()) {
            case PER_TASK -> DeviceDeal.deal(topology, tasks, gpus, pinning.count(), 1);
            case SINGLE -> DeviceDeal.deal(topology, tasks, gpus, 1, pinning.count());
            case CLOSEST ->
                    tasks.forEach(
                            task ->
                                    steer(
                                            task,
                                            gpus,
                                            i ->
                                                    (topology.localZones(gpus.get(i)) & task.zones)
                                                            != 0));
            case LISTED ->
                    IntStream.range(0, tasks.size())
                            .forEach(
                                    rank ->
                                            steer(
                                                    tasks.get(rank),
                                                    gpus,
                                                    listed(pinning, rank)::contains));
            case NONE, THREADS, CORES, NUMA_NODES, SOCKETS, LISTED_NUMA_NODES ->
                    tasks.forEach(task -> steer(task, gpus, _ -> true));
        }
    }

    private boolean isMetByBinding(Pinning pinning) {
        return (pinning.mode() == Pinning.Mode.PER_TASK && pinning.count() == demand.gpusPerTask())
                || (pinning.mode() == Pinning.Mode.SINGLE
                        && pinning.count() == demand.tasksPerGpu())
                || (pinning.mode() == Pinning.Mode.CLOSEST && demand.bindsByTask());
    }

    /** To the GPUs that pass, or to all if none does. */
    private static void steer(Draft task, List<Integer> gpus, IntPredicate test) {
        boolean any = IntStream.range(0, gpus.size()).anyMatch(test);
        IntStream.range(0, gpus.size())
                .filter(i -> !any || test.test(i))
                .forEach(i -> task.devices.set(gpus.get(i)));
    }
}
