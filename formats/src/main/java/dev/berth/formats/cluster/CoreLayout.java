package dev.berth.formats.cluster;

import dev.berth.formats.host.Cores;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A host's cores, and the way from Slurm's numbers for them to the kernel's. */
final class CoreLayout {
    static final CoreLayout UNSAID = new CoreLayout(List.of(), false, "");

    private static final String MISFIT =
            "The devices' local CPUs do not fit the declared sockets, cores and threads. The"
                    + " declared ones are used; hwloc's XML would settle it.";
    private static final String PARTIAL =
            "No file describes the cores, so only the CPUs local to a device are known. Each"
                    + " counts as a core, and each group of them as a socket.";
    static final Set<String> NOTES = Set.of(MISFIT, PARTIAL);

    /** In Slurm's order: socket by socket. */
    final List<Core> cores;

    final IdSet cpus;

    /** Whether the cores' NUMA nodes are the kernel's, and not just their sockets. */
    final boolean knowsNodes;

    /** What had to be assumed; empty if nothing. */
    final String note;

    private final Map<IdSet, IdSet> cpusOfCores = new HashMap<>();

    CoreLayout(List<Core> cores, boolean knowsNodes, String note) {
        this.knowsNodes = knowsNodes;
        this.cores = Cores.bySocketAndNode(cores);
        this.cpus = cpusOf(cores);
        this.note = note;
    }

    /** Cores of this shape, in the first usual numbering that the devices' local CPUs bear out. */
    static CoreLayout of(HostSketch.Shape shape, Set<IdSet> affinities) {
        // The builder holds the limits on a shape.
        Hardware.builder().cores(shape.sockets(), shape.coresPerSocket(), shape.threadsPerCore());
        List<List<Core>> numberings = new ArrayList<>();
        for (CpuNumbering numbering : CpuNumbering.values()) {
            List<Core> cores =
                    numbering.cores(
                            shape.sockets(), shape.coresPerSocket(), shape.threadsPerCore());
            if (affinities.stream().allMatch(local -> bearsOut(local, cores))) {
                return new CoreLayout(cores, false, "");
            }
            numberings.add(cores);
        }
        return new CoreLayout(numberings.getFirst(), false, MISFIT);
    }

    /** Local CPUs are whole cores, and are either part of one socket or whole sockets. */
    private static boolean bearsOut(IdSet local, List<Core> cores) {
        List<Core> touched = cores.stream().filter(core -> core.cpus().intersects(local)).toList();
        Set<Integer> sockets = touched.stream().map(Core::socket).collect(Collectors.toSet());
        return cpusOf(touched).equals(local)
                && (sockets.size() == 1
                        || cores.stream().filter(core -> sockets.contains(core.socket())).count()
                                == touched.size());
    }

    /**
     * The CPUs that are local to some device, each as a core. Those that are local to the same
     * devices form a socket.
     *
     * @param affinities local CPUs with their NUMA node, or -1 where that is unsaid
     */
    static CoreLayout around(Map<IdSet, Integer> affinities) {
        IdSet all = affinities.keySet().stream().reduce(IdSet.EMPTY, IdSet::union);
        Map<List<IdSet>, List<Integer>> groups = new LinkedHashMap<>();
        for (int cpu : all.toArray()) {
            groups.computeIfAbsent(
                            affinities.keySet().stream().filter(set -> set.contains(cpu)).toList(),
                            _ -> new ArrayList<>())
                    .add(cpu);
        }
        List<Integer> nodes =
                groups.keySet().stream()
                        .map(sets -> affinities.getOrDefault(sets.getFirst(), -1))
                        .toList();
        boolean numbered = !nodes.contains(-1) && Set.copyOf(nodes).size() == nodes.size();
        List<Core> cores = new ArrayList<>();
        int socket = 0;
        for (List<Integer> group : groups.values()) {
            for (int cpu : group) {
                cores.add(new Core(socket, numbered ? nodes.get(socket) : socket, IdSet.of(cpu)));
            }
            socket++;
        }
        return new CoreLayout(cores, numbered, PARTIAL);
    }

    /** The CPUs of the cores with these numbers of Slurm's. Numbers past the last are dropped. */
    IdSet cpusOfCores(IdSet numbers) {
        return cpusOfCores.computeIfAbsent(
                numbers,
                _ ->
                        cpusOf(
                                numbers.stream()
                                        .filter(number -> number < cores.size())
                                        .mapToObj(cores::get)
                                        .toList()));
    }

    /** The kernel's numbers for CPUs that are counted core by core. */
    IdSet cpusOfThreads(IdSet numbers) {
        int[] ordered = cores.stream().flatMapToInt(core -> core.cpus().stream()).toArray();
        return IdSet.of(
                numbers.stream()
                        .filter(number -> number < ordered.length)
                        .map(number -> ordered[number])
                        .toArray());
    }

    IdSet cpusOfNode(int node) {
        return cpusOf(cores.stream().filter(core -> core.numaNode() == node).toList());
    }

    /** So many cores from the end of each socket in turn, starting with the last socket. */
    IdSet lastCores(int count) {
        Map<Integer, Integer> seen = new HashMap<>();
        Map<Core, Integer> fromEnd = new HashMap<>();
        for (Core core : cores.reversed()) {
            fromEnd.put(core, seen.merge(core.socket(), 1, Integer::sum));
        }
        return cpusOf(
                cores.reversed().stream()
                        .sorted(Comparator.comparingInt(core -> fromEnd.getOrDefault(core, 0)))
                        .limit(count)
                        .toList());
    }

    /** Whole cores that have so many CPUs in all, the preferred ones first. */
    IdSet someCores(int cpuCount, IdSet preferred, IdSet excluded) {
        List<Core> chosen = new ArrayList<>();
        int left = cpuCount;
        for (boolean near : new boolean[] {true, false}) {
            for (Core core : cores) {
                if (left > 0
                        && core.cpus().intersects(preferred) == near
                        && !core.cpus().intersects(excluded)) {
                    chosen.add(core);
                    left -= core.cpus().size();
                }
            }
        }
        return cpusOf(chosen);
    }

    static IdSet cpusOf(List<Core> cores) {
        BitSet all = new BitSet();
        for (Core core : cores) {
            for (int cpu = core.cpus().first(); cpu >= 0; cpu = core.cpus().next(cpu + 1)) {
                all.set(cpu);
            }
        }
        return IdSet.copyOf(all);
    }
}
