package dev.berth.placement.index;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Cores that are interchangeable: on one socket and NUMA node, with as many threads, and local to
 * the same devices.
 *
 * @param socket numbered from 0 without gaps
 */
public record Zone(int socket, int threads, List<Core> cores) {
    /** A set of zones is the bits of a long. */
    static final int MAX = Long.SIZE;

    private record Key(int socket, int numaNode, int threads, BitSet localDevices) {}

    /** The zones in order of socket, or none if there would be too many. */
    static List<Zone> exact(Hardware hardware) {
        List<Integer> sockets =
                hardware.cores().stream().map(Core::socket).distinct().sorted().toList();
        List<Zone> zones =
                group(
                        hardware,
                        core ->
                                new Key(
                                        sockets.indexOf(core.socket()),
                                        core.numaNode(),
                                        core.cpus().size(),
                                        localDevices(hardware, core)));
        return zones.size() <= MAX ? zones : List.of();
    }

    /** Zones for a host that has too many: as if it had one socket, or else no locality at all. */
    static List<Zone> coarse(Hardware hardware) {
        List<Zone> zones =
                group(
                        hardware,
                        core -> new Key(0, 0, core.cpus().size(), localDevices(hardware, core)));
        if (zones.size() > MAX) {
            zones = group(hardware, core -> new Key(0, 0, core.cpus().size(), new BitSet()));
        }
        return zones.subList(0, Math.min(MAX, zones.size()));
    }

    private static List<Zone> group(Hardware hardware, Function<Core, Key> key) {
        Map<Key, List<Core>> groups = new LinkedHashMap<>();
        for (Core core : hardware.cores()) {
            groups.computeIfAbsent(key.apply(core), _ -> new ArrayList<>()).add(core);
        }
        return groups.entrySet().stream()
                .map(
                        group ->
                                new Zone(
                                        group.getKey().socket(),
                                        group.getKey().threads(),
                                        List.copyOf(group.getValue())))
                .sorted(Comparator.comparingInt(Zone::socket))
                .toList();
    }

    private static BitSet localDevices(Hardware hardware, Core core) {
        BitSet local = new BitSet();
        for (int i = 0; i < hardware.devices().size(); i++) {
            local.set(i, hardware.devices().get(i).isLocalTo(core));
        }
        return local;
    }
}
