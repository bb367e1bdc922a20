package dev.berth.placement.hardware;

/**
 * A physical core.
 *
 * @param cpus the kernel's ids of its hardware threads
 */
public record Core(int socket, int numaNode, IdSet cpus) {
    public Core {
        if (socket < 0 || numaNode < 0 || numaNode > IdSet.MAX_ID) {
            throw new IllegalArgumentException(
                    "a core's socket and NUMA node must be between 0 and " + IdSet.MAX_ID);
        }
        if (cpus.isEmpty()) {
            throw new IllegalArgumentException("a core needs at least one CPU");
        }
    }
}
