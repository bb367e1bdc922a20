package dev.berth.placement.index;

/**
 * Hosts of one kind with the same supply. What fits on one fits on all.
 *
 * @param members their positions, as keys and as values
 */
public record HostClass(HostKind kind, Supply supply, IntMap<Integer> members) {
    public int first() {
        return members.firstKey();
    }
}
