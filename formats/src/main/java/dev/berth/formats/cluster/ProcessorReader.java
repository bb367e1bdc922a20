package dev.berth.formats.cluster;

import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A host's cores, NUMA nodes and memory. */
final class ProcessorReader {
    private static final List<String> CORE_KEYS = List.of("socket", "cpus");
    private static final List<String> NODE_KEYS = List.of("id", "cpus", "memory");

    private ProcessorReader() {}

    /** Puts what the entry says into the builder, and returns the host's CPUs. */
    static IdSet read(Fields host, Hardware earlier, Hardware.Builder builder) {
        List<Core> cores = cores(host).orElse(earlier.cores());
        IdSet cpus = CoreLayout.cpusOf(cores);
        Optional<Long> memory = host.optional("memory").map(Values::size);
        Optional<Node> listed = host.optional("numa_nodes");
        List<NumaNode> nodes = new ArrayList<>();
        if (listed.isPresent()) {
            cores = readNodes(listed.get(), cores, cpus, nodes);
        }
        builder.cores(cores);
        if (!nodes.isEmpty()) {
            long sum = nodes.stream().mapToLong(NumaNode::memoryMib).sum();
            if (memory.orElse(sum) != sum) {
                throw listed.orElseThrow()
                        .fault(
                                "the nodes add up to "
                                        + Sizes.printMib(sum)
                                        + ", which is not the host's memory; leave one of the two"
                                        + " out");
            }
            builder.numaNodes(nodes);
        } else if (memory.isPresent()) {
            builder.memoryMib(memory.get());
        } else if (!cores.equals(earlier.cores())) {
            earlier.memoryMib().ifPresent(builder::memoryMib);
        }
        return cpus;
    }

    private static Optional<List<Core>> cores(Fields host) {
        Optional<Node> shortForm =
                Stream.of("sockets", "cores_per_socket", "threads_per_core", "cpu_numbering")
                        .flatMap(key -> host.optional(key).stream())
                        .findFirst();
        Optional<Node> longForm = host.optional("cores");
        if (longForm.isPresent() && longForm.get().isScalar()) {
            throw longForm.get()
                    .fault("this key lists cores one by one; for a count write cores_per_socket");
        }
        if (longForm.isPresent() && shortForm.isPresent()) {
            throw shortForm
                    .get()
                    .fault("the cores are also listed one by one; keep one of the two forms");
        }
        return shortForm
                .map(first -> regularCores(host, first))
                .or(() -> longForm.map(ProcessorReader::listedCores));
    }

    private static List<Core> regularCores(Fields host, Node place) {
        int sockets = host.optional("sockets").map(ProcessorReader::count).orElse(1);
        int cores = count(host.required("cores_per_socket", "16"));
        int threads = host.optional("threads_per_core").map(ProcessorReader::count).orElse(1);
        long cpus = (long) sockets * cores * threads;
        if (cpus > Hardware.MAX_CPUS) {
            throw place.fault("that makes " + cpus + " CPUs; the limit is " + Hardware.MAX_CPUS);
        }
        return host.optional("cpu_numbering")
                .map(node -> node.read(ProcessorReader::numbering))
                .orElse(CpuNumbering.THREADS_LAST)
                .cores(sockets, cores, threads);
    }

    private static CpuNumbering numbering(String word) {
        List<String> known = Arrays.stream(CpuNumbering.values()).map(CpuNumbering::word).toList();
        return CpuNumbering.valueOf(
                Spelling.oneOf(word, known, "numbering").toUpperCase(Locale.ROOT));
    }

    private static int count(Node node) {
        return node.integer(1, Hardware.MAX_CPUS);
    }

    private static List<Core> listedCores(Node list) {
        List<Core> cores = new ArrayList<>();
        IdSet seen = IdSet.EMPTY;
        for (Node entry : list.list()) {
            Fields fields = entry.fields(CORE_KEYS);
            int socket =
                    fields.optional("socket").map(node -> node.integer(0, IdSet.MAX_ID)).orElse(0);
            IdSet cpus = Values.cpus(fields.required("cpus", "\"0,24\""), IdSet.EMPTY);
            if (seen.intersects(cpus)) {
                throw entry.fault("CPU " + seen.intersection(cpus) + " is already in another core");
            }
            seen = seen.union(cpus);
            cores.add(Values.checked(entry, () -> new Core(socket, socket, cpus)));
        }
        return cores;
    }

    /** Adds the nodes that state their memory to {@code nodes}, and moves the cores onto theirs. */
    private static List<Core> readNodes(
            Node list, List<Core> cores, IdSet all, List<NumaNode> nodes) {
        Map<Integer, Integer> nodeOfCpu = new HashMap<>();
        int position = 0;
        for (Node entry : list.list()) {
            Fields fields = entry.fields(NODE_KEYS);
            int id =
                    fields.optional("id")
                            .map(node -> node.integer(0, IdSet.MAX_ID))
                            .orElse(position);
            position++;
            fields.optional("memory")
                    .ifPresent(node -> nodes.add(new NumaNode(id, Values.size(node))));
            if (!nodes.isEmpty() && nodes.size() != position) {
                throw entry.fault("give memory for every node or for none");
            }
            for (int cpu :
                    fields.optional("cpus")
                            .map(node -> Values.cpus(node, all))
                            .orElse(IdSet.EMPTY)
                            .toArray()) {
                if (nodeOfCpu.put(cpu, id) != null) {
                    throw entry.fault("CPU " + cpu + " is already on another node");
                }
            }
        }
        if (nodeOfCpu.isEmpty()) {
            return cores;
        }
        List<Core> moved = new ArrayList<>();
        for (Core core : cores) {
            int id = nodeOfCpu.getOrDefault(core.cpus().first(), -1);
            if (id < 0
                    || core.cpus().stream()
                            .anyMatch(cpu -> nodeOfCpu.getOrDefault(cpu, -1) != id)) {
                throw list.fault(
                        "CPUs " + core.cpus() + " are one core; list them together under one node");
            }
            moved.add(new Core(core.socket(), id, core.cpus()));
        }
        return moved;
    }
}
