package dev.berth.formats.hwloc;

import dev.berth.formats.inventory.HostSketch;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The cores and the memory of a topology. */
final class Processors {
    private static final long BYTES_PER_MIB = 1 << 20;

    private record Bank(int id, IdSet cpus) {}

    private Processors() {}

    /** Adds the cores and returns their CPUs. */
    static IdSet readCores(
            List<Part> parts, Part machine, HostSketch host, Consumer<String> notes) {
        List<Part> threads = Part.ofType(parts, "PU");
        if (threads.isEmpty() || threads.size() > Hardware.MAX_CPUS) {
            throw machine.place()
                    .fault(
                            "the topology has %d CPUs; a host has from 1 to %d"
                                    .formatted(threads.size(), Hardware.MAX_CPUS));
        }
        Map<Part, List<Integer>> threadsByCore = new LinkedHashMap<>();
        BitSet seen = new BitSet();
        for (Part thread : threads) {
            int cpu = thread.osIndex();
            if (seen.get(cpu)) {
                throw thread.place().fault("CPU " + cpu + " is listed twice");
            }
            seen.set(cpu);
            threadsByCore
                    .computeIfAbsent(thread.ancestor("Core").orElse(thread), _ -> new ArrayList<>())
                    .add(cpu);
        }
        // A memory expander covers a whole package, so the narrowest node is the core's own.
        List<Bank> banks =
                Part.ofType(parts, "NUMANode").stream()
                        .map(node -> new Bank(node.osIndex(), node.mask("cpuset")))
                        .sorted(
                                Comparator.comparingInt((Bank bank) -> bank.cpus().size())
                                        .thenComparingInt(Bank::id))
                        .toList();
        Map<Part, Integer> sockets = new HashMap<>();
        List<Core> cores = new ArrayList<>();
        threadsByCore.forEach(
                (core, cpus) -> {
                    Part socket = core.ancestor("Package").orElse(machine);
                    sockets.putIfAbsent(socket, sockets.size());
                    cores.add(
                            new Core(
                                    sockets.getOrDefault(socket, 0),
                                    nodeOf(core, cpus.getFirst(), banks),
                                    IdSet.copyOf(cpus)));
                });
        host.cores = cores;
        IdSet cpus = IdSet.copyOf(seen);
        int hidden = machine.mask("complete_cpuset").minus(cpus).size();
        if (hidden > 0) {
            notes.accept(
                    "leaves out %d CPUs that were offline or closed to lstopo; lstopo --disallowed shows the closed ones."
                            .formatted(hidden));
        }
        return cpus;
    }

    private static int nodeOf(Part core, int cpu, List<Bank> banks) {
        for (Bank bank : banks) {
            if (bank.cpus().contains(cpu)) {
                return bank.id();
            }
        }
        // The core's own node was left out, as one without memory is; take the nearest.
        return core.ancestors()
                .map(holder -> holder.mask("cpuset"))
                .flatMap(near -> banks.stream().filter(bank -> bank.cpus().intersects(near)))
                .findFirst()
                .or(() -> banks.stream().findFirst())
                .map(Bank::id)
                .orElse(0);
    }

    /**
     * Adds the memory.
     *
     * @param gpusWithNodes how many GPUs may show their memory as a node that is not marked so
     */
    static void readMemory(
            List<Part> parts,
            Part machine,
            long gpusWithNodes,
            HostSketch host,
            Consumer<String> notes) {
        List<Part> nodes = Part.ofType(parts, "NUMANode");
        List<Part> coreless = nodes.stream().filter(node -> node.mask("cpuset").isEmpty()).toList();
        List<NumaNode> banks = new ArrayList<>();
        BitSet seen = new BitSet();
        BitSet onGpus = new BitSet();
        for (Part node : nodes) {
            int id = node.osIndex();
            if (seen.get(id)) {
                throw node.place().fault("NUMA node " + id + " is listed twice");
            }
            seen.set(id);
            onGpus.set(
                    id,
                    node.attribute("subtype").equals("GPUMemory")
                            || (coreless.size() == gpusWithNodes && coreless.contains(node)));
            banks.add(new NumaNode(id, onGpus.get(id) ? 0 : memory(node)));
        }
        if (!onGpus.isEmpty()) {
            notes.accept(
                    "shows GPU memory as NUMA nodes (%s); it is not counted as the host's memory."
                            .formatted(IdSet.copyOf(onGpus)));
        }
        if (banks.stream().anyMatch(bank -> bank.memoryMib() > 0)) {
            host.numaNodes = banks;
        } else if (memory(machine) > 0) {
            host.memoryMib = memory(machine);
        }
    }

    private static long memory(Part part) {
        return part.mib(part.attribute("local_memory"), BYTES_PER_MIB);
    }
}
