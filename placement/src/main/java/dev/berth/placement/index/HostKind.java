package dev.berth.placement.index;

import dev.berth.placement.cluster.Host;

/** What hosts have in common that differ only in their names and their devices' identities. */
public final class HostKind {

    private final int id;
    private final Host example;
    private final Topology topology;
    private final Supply empty;
    private final boolean nested;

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
}
