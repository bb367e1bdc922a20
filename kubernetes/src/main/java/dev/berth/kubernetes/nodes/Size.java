package dev.berth.kubernetes.nodes;

/** What a pod requests of a node, or what a node has for pods. */
public record Size(long cpuMillis, long memoryBytes, long diskBytes) {
    public static final Size NOTHING = new Size(0, 0, 0);

    public Size plus(Size other) {
        return new Size(
                cpuMillis + other.cpuMillis,
                memoryBytes + other.memoryBytes,
                diskBytes + other.diskBytes);
    }

    public boolean fitsIn(Size room) {
        return cpuMillis <= room.cpuMillis
                && memoryBytes <= room.memoryBytes
                && diskBytes <= room.diskBytes;
    }
}
