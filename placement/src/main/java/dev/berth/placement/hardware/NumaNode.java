package dev.berth.placement.hardware;

/** A bank of memory. Cores name the node that they sit on; a node may have no cores. */
public record NumaNode(int id, long memoryMib) {
    public NumaNode {
        if (id < 0 || id > IdSet.MAX_ID) {
            throw new IllegalArgumentException(
                    "a NUMA node's id must be between 0 and " + IdSet.MAX_ID);
        }
        Hardware.checkSize("a NUMA node's memory", memoryMib);
    }
}
