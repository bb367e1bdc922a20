package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.NumaNode;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out how much memory this process and its children may use, and on which NUMA nodes. */
final class MainMemory {
    private MainMemory() {}

    static void addTo(
            Hardware.Builder hardware,
            List<Core> cores,
            SystemFiles files,
            ControlGroups groups,
            List<String> notes) {
        Optional<Long> installed =
                files.field("/proc/meminfo", "MemTotal").flatMap(MainMemory::mib);
        if (installed.isEmpty()) {
            notes.add("/proc/meminfo cannot be read, so memory is not checked.");
            return;
        }
        long usable = installed.get();
        for (String folder : groups.folders("memory")) {
            usable = Math.min(usable, limitBytes(files, folder) >> 20);
        }
        Map<Integer, Long> sizes = nodeSizes(files);
        if (keepAllowedNodes(sizes, files)) {
            usable = Math.min(usable, sizes.values().stream().mapToLong(Long::longValue).sum());
        }
        if (usable < installed.get()) {
            notes.add(
                    "Using "
                            + usable
                            + " of "
                            + installed.get()
                            + " MiB of memory: Berth's control group allows no more.");
        }
        if (sizes.isEmpty()) {
            hardware.memoryMib(usable);
        } else {
            hardware.numaNodes(deal(usable, sizes, cores));
        }
    }

    private static long limitBytes(SystemFiles files, String folder) {
        long limit =
                files.number(folder + "/memory.max")
                        .or(() -> files.number(folder + "/memory.limit_in_bytes"))
                        .orElse(Long.MAX_VALUE);
        // Under v1 this also covers ancestors that a container cannot see.
        String inherited = "hierarchical_memory_limit ";
        for (String line : files.lines(folder + "/memory.stat")) {
            if (line.startsWith(inherited)) {
                String value = line.substring(inherited.length());
                return Math.min(limit, SystemFiles.parseNumber(value).orElse(limit));
            }
        }
        return limit;
    }

    /** MiB by node, for the nodes that have memory. */
    private static Map<Integer, Long> nodeSizes(SystemFiles files) {
        Map<Integer, Long> sizes = new TreeMap<>();
        for (int node : Processors.numaNodes(files)) {
            files.field(Processors.NODE + node + "/meminfo", "Node " + node + " MemTotal")
                    .flatMap(MainMemory::mib)
                    .filter(size -> size > 0)
                    .ifPresent(size -> sizes.put(node, size));
        }
        return sizes;
    }

    /** Drops the nodes outside our cpuset, and says whether there were any. */
    private static boolean keepAllowedNodes(Map<Integer, Long> sizes, SystemFiles files) {
        BitSet allowed =
                files.field("/proc/self/status", "Mems_allowed_list")
                        .flatMap(SystemFiles::parseIdList)
                        .orElseGet(BitSet::new);
        return sizes.keySet().stream().anyMatch(allowed::get)
                && sizes.keySet().removeIf(node -> !allowed.get(node));
    }

    /** A limit is on the total, so it is spent first on the nodes where our cores are. */
    private static List<NumaNode> deal(long usable, Map<Integer, Long> sizes, List<Core> cores) {
        List<NumaNode> near =
                cores.stream()
                        .map(Core::numaNode)
                        .distinct()
                        .map(node -> new NumaNode(node, sizes.getOrDefault(node, 0L)))
                        .toList();
        List<NumaNode> far =
                sizes.entrySet().stream()
                        .map(size -> new NumaNode(size.getKey(), size.getValue()))
                        .filter(node -> !near.contains(node))
                        .toList();
        List<NumaNode> dealt = new ArrayList<>(spread(usable, near));
        long left = usable - dealt.stream().mapToLong(NumaNode::memoryMib).sum();
        if (left > 0) {
            dealt.addAll(spread(left, far));
        }
        return dealt;
    }

    private static List<NumaNode> spread(long mib, List<NumaNode> nodes) {
        return Hardware.builder().numaNodes(nodes).build().spreadMemory(mib).entrySet().stream()
                .map(part -> new NumaNode(part.getKey(), part.getValue()))
                .toList();
    }

    private static Optional<Long> mib(String kibibytes) {
        return SystemFiles.parseNumber(kibibytes.replace(" kB", "")).map(value -> value >> 10);
    }
}
