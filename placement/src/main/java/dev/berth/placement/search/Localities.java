package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** A set of GPUs, grouped by the zones that they are local to. */
final class Localities {
    private final long[] zones;
    private final int[] gpus;
    private final int gpuCount;
    private int size;
    private long union;

    Localities(Topology topology, long set) {
        gpuCount = Long.bitCount(set);
        zones = new long[gpuCount];
        gpus = new int[gpuCount];
        for (long rest = set; rest != 0; rest &= rest - 1) {
            long local = topology.gpuZones(Bits.lowest(rest));
            int group = 0;
            while (group < size && zones[group] != local) {
                group++;
            }
            size = Math.max(size, group + 1);
            zones[group] = local;
            gpus[group]++;
            union |= local;
        }
    }

    int size() {
        return size;
    }

    long zones(int group) {
        return zones[group];
    }

    int gpus(int group) {
        return gpus[group];
    }

    long union() {
        return union;
    }

    /** A group's part of an amount, in proportion to its GPUs and rounded down. */
    int partOf(int group, int amount) {
        return (int) ((long) amount * gpus[group] / gpuCount);
    }

    /** As {@link #partOf} for slots, rounded down to whole cores. */
    int quota(int group, int slots, HostProblem problem) {
        int perCore = zones[group] == 0 ? 1 : problem.slotsPerCore[Bits.lowest(zones[group])];
        return partOf(group, slots) / perCore * perCore;
    }

    /** The zones of the groups that pass a test, less any that another's would reach anyway. */
    long[] toReach(IntPredicate needed) {
        long[] targets = new long[size];
        int count = 0;
        for (int group = 0; group < size; group++) {
            boolean implied = false;
            for (int other = 0; other < size; other++) {
                implied |= other != group && (zones[other] & ~zones[group]) == 0;
            }
            if (!implied && needed.test(group)) {
                targets[count++] = zones[group];
            }
        }
        return Arrays.copyOf(targets, count);
    }

    /** A lower bound on the CPUs that it takes to reach every GPU. */
    int fewestToReach() {
        int count = 0;
        long reached = 0;
        for (int group = 0; group < size; group++) {
            if ((zones[group] & reached) == 0) {
                count++;
                reached |= zones[group];
            }
        }
        return count;
    }
}
