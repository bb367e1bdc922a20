package dev.berth.placement.search;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.HostView;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Books memory on NUMA nodes: beside the job's cores where it fits, then as near as it can. */
final class MemoryLayout {
    private final HostView host;
    private final Map<Integer, Long> booked = new HashMap<>();
    private long left;

    private MemoryLayout(HostView host, long mib) {
        this.host = host;
        left = mib;
    }

    static Map<Integer, Long> book(HostView host, long mib, Map<Integer, Integer> coresByNode) {
        MemoryLayout layout = new MemoryLayout(host, mib);
        int cores = 0;
        for (int count : coresByNode.values()) {
            cores += count;
        }
        for (Map.Entry<Integer, Integer> node : coresByNode.entrySet()) {
            layout.take(node.getKey(), mib * node.getValue() / cores);
        }
        coresByNode.keySet().forEach(node -> layout.take(node, mib));
        if (layout.left > 0) {
            Hardware hardware = host.host().hardware();
            Set<Integer> sockets =
                    hardware.cores().stream()
                            .filter(core -> coresByNode.containsKey(core.numaNode()))
                            .map(Core::socket)
                            .collect(Collectors.toSet());
            hardware.cores().stream()
                    .filter(core -> sockets.contains(core.socket()))
                    .forEach(core -> layout.take(core.numaNode(), mib));
            hardware.numaNodes().forEach(node -> layout.take(node.id(), mib));
        }
        return layout.booked;
    }

    /** How many cores a job that holds the whole host has on each NUMA node. */
    static Map<Integer, Integer> coresByNode(HostView host) {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (Core core : host.host().hardware().cores()) {
            if (host.isFree(core)) {
                counts.merge(core.numaNode(), 1, Integer::sum);
            }
        }
        return counts;
    }

    private void take(int node, long most) {
        long taken =
                Math.min(
                        Math.min(most, left),
                        host.freeMemoryMib(node) - booked.getOrDefault(node, 0L));
        booked.merge(node, taken, Long::sum);
        left -= taken;
    }
}
