package dev.berth.placement.index;

import dev.berth.placement.cluster.Host;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What hosts have in common that differ only in their names and their devices' identities. */
public final class HostKind {
    private static final int REMEMBERED_TYPES = 256;

    private final int id;
    private final Host example;
    private final Topology topology;
    private final Supply empty;
    private final boolean nested;
    private final Map<String, Boolean> gpuTypes = new ConcurrentHashMap<>();

    public HostKind(int id, Host example, Topology topology, Supply empty, boolean nested) {
        this.id = id;
        this.example = example;
        this.topology = topology;
        this.empty = empty;
        this.nested = nested;
    }

    /** Its place among the index's kinds. */
    public int id() {
        return id;
    }

    /** The first host of the kind. */
    public Host example() {
        return example;
    }

    public Topology topology() {
        return topology;
    }

    /** What such a host has when it is empty. */
    public Supply empty() {
        return empty;
    }

    public boolean checksMemory() {
        return nested ? empty.memoryMib() > 0 : !example.hardware().numaNodes().isEmpty();
    }

    public boolean checksDisk() {
        return nested ? empty.diskMib() > 0 : example.hardware().diskMib().isPresent();
    }

    public boolean hasGpuOfType(String type) {
        Boolean known = gpuTypes.get(type);
        if (known == null) {
            known =
                    example.hardware().devices().stream()
                            .anyMatch(device -> device.isGpu() && device.matchesType(type));
            if (gpuTypes.size() < REMEMBERED_TYPES) {
                gpuTypes.put(type, known);
            }
        }
        return known;
    }
}
