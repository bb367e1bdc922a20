package dev.berth.placement.view;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Exact things on one host. Amounts of zero are dropped.
 *
 * @param cpus every thread of the cores
 * @param memoryByNode MiB by NUMA node id
 * @param devices names of whole devices; a placement lists them in the host's order
 * @param shares parts of cards by name, in {@linkplain Device#shareUnits the card's units}
 */
public record Resources(
        IdSet cpus,
        Map<Integer, Long> memoryByNode,
        long diskMib,
        Set<String> devices,
        Map<String, Long> shares) {
    public static final Resources NONE =
            new Resources(IdSet.EMPTY, Map.of(), 0, Set.of(), Map.of());

    public Resources {
        if (diskMib < 0) {
            throw new IllegalArgumentException("disk cannot be negative");
        }
        memoryByNode = Amounts.of(memoryByNode);
        devices = NameSet.of(devices);
        shares = Amounts.of(shares);
    }

    public long memoryMib() {
        return Amounts.of(memoryByNode).total();
    }

    public boolean isEmpty() {
        return cpus.isEmpty()
                && memoryByNode.isEmpty()
                && diskMib == 0
                && devices.isEmpty()
                && shares.isEmpty();
    }

    /** The whole devices, then the shared cards. */
    public List<String> deviceNames() {
        List<String> names = new ArrayList<>(devices);
        names.addAll(shares.keySet());
        return names;
    }

    /** The union of CPUs and devices, and the sum of amounts. */
    public Resources plus(Resources other) {
        return new Resources(
                cpus.union(other.cpus),
                combine(memoryByNode, other.memoryByNode, 1),
                diskMib + other.diskMib,
                NameSet.of(devices).plus(NameSet.of(other.devices)),
                combine(shares, other.shares, 1));
    }

    /** These without the other's. Amounts stop at zero. */
    public Resources minus(Resources other) {
        return new Resources(
                cpus.minus(other.cpus),
                combine(memoryByNode, other.memoryByNode, -1),
                Math.max(0, diskMib - other.diskMib),
                NameSet.of(devices).minus(NameSet.of(other.devices)),
                combine(shares, other.shares, -1));
    }

    private static <K extends Comparable<K>> Map<K, Long> combine(
            Map<K, Long> first, Map<K, Long> second, int sign) {
        return Amounts.of(first).plus(Amounts.of(second), sign);
    }

    /**
     * Whether both have a CPU or a device in common, or both draw on one card, NUMA node or disk.
     */
    public boolean touches(Resources other) {
        return cpus.intersects(other.cpus)
                || !Collections.disjoint(deviceNames(), other.deviceNames())
                || !Collections.disjoint(memoryByNode.keySet(), other.memoryByNode.keySet())
                || (diskMib > 0 && other.diskMib > 0);
    }
}
