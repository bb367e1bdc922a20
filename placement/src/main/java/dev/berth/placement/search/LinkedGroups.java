package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import java.util.ArrayList;
import java.util.List;

/** The sets of so many GPUs whose worst link is the best that their kind of host can give. */
final class LinkedGroups {
    /** Where there are more, well-linked sets are not scarce, and any set counts as one. */
    private static final int MAX_SETS = 128;

    private static final int STEPS = 20_000;

    private final int size;

    /** Empty if any set will do. */
    private final long[] sets;

    LinkedGroups(Topology topology, int size) {
        this.size = size;
        List<Long> found = new ArrayList<>();
        long all = -1L >>> (Long.SIZE - topology.gpuCount());
        Budget budget = new Budget(STEPS);
        try {
            for (int level = 0;
                    size > 1 && found.isEmpty() && !joinsAll(topology, level);
                    level++) {
                collect(topology, level, 0, all, found, budget);
            }
        } catch (Budget.Spent spent) {
            found.clear();
        }
        sets =
                found.size() > MAX_SETS
                        ? new long[0]
                        : found.stream().mapToLong(Long::longValue).toArray();
    }

    private static boolean joinsAll(Topology topology, int level) {
        for (int gpu = 0; gpu < topology.gpuCount(); gpu++) {
            if (Long.bitCount(topology.gpusWithin(level, topology.position(gpu)))
                    < topology.gpuCount() - 1) {
                return false;
            }
        }
        return true;
    }

    private void collect(
            Topology topology, int level, long chosen, long open, List<Long> found, Budget budget) {
        int missing = size - Long.bitCount(chosen);
        if (missing == 0) {
            found.add(chosen);
            return;
        }
        for (long rest = open; Long.bitCount(rest) >= missing; rest &= rest - 1) {
            budget.step();
            long close = topology.gpusWithin(level, topology.position(Bits.lowest(rest)));
            collect(topology, level, chosen | Long.lowestOneBit(rest), rest & close, found, budget);
        }
    }

    /**
     * What the idle GPUs are worth to jobs of this size: those in some idle set, less those that
     * such jobs would be given badly linked. A job takes a bad link rather than wait, so that is a
     * loss.
     */
    int worth(long idle) {
        long covered = sets.length == 0 && Long.bitCount(idle) >= size ? idle : 0;
        for (long set : sets) {
            covered |= (set & ~idle) == 0 ? set : 0;
        }
        int linked = Long.bitCount(covered);
        return linked - size * (Long.bitCount(idle) / size - linked / size);
    }
}
