package dev.berth.formats.host;

import dev.berth.placement.hardware.Core;

import java.util.Comparator;
import java.util.List;

/** The order in which Slurm and hwloc count cores. */
public final class Cores {
    private Cores() {}

    public static List<Core> bySocketAndNode(List<Core> cores) {
        return cores.stream()
                .sorted(
                        Comparator.comparingInt(Core::socket)
                                .thenComparingInt(Core::numaNode)
                                .thenComparingInt(core -> core.cpus().first()))
                .toList();
    }
}
