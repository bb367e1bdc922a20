package dev.berth.placement.cluster;

import dev.berth.placement.hardware.Hardware;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The site's choices about placement.
 *
 * @param cpusPerIdleGpu a job must leave so many CPUs free on a host for each GPU that it leaves
 *     idle
 * @param memoryPerIdleGpuMib and so much memory
 * @param carried choices for the program that uses this library, by name; placement does not read
 *     them
 */
public record Settings(
        Defaults defaults,
        int cpusPerIdleGpu,
        long memoryPerIdleGpuMib,
        PlacementPolicy placement,
        Map<String, String> carried) {
    public static final Settings NONE = new Settings(Defaults.NONE, 0, 0);

    public Settings {
        if (cpusPerIdleGpu < 0
                || memoryPerIdleGpuMib < 0
                || memoryPerIdleGpuMib > Hardware.MAX_MIB) {
            throw new IllegalArgumentException("what is kept per idle GPU is out of range");
        }
        carried = Collections.unmodifiableMap(new TreeMap<>(carried));
    }

    public Settings(Defaults defaults, int cpusPerIdleGpu, long memoryPerIdleGpuMib) {
        this(defaults, cpusPerIdleGpu, memoryPerIdleGpuMib, PlacementPolicy.BERTH, Map.of());
    }

    public Settings withCarried(Map<String, String> carried) {
        return new Settings(defaults, cpusPerIdleGpu, memoryPerIdleGpuMib, placement, carried);
    }

    public Settings withDefaults(Defaults defaults) {
        return new Settings(defaults, cpusPerIdleGpu, memoryPerIdleGpuMib, placement, carried);
    }

    public Settings withPlacement(PlacementPolicy placement) {
        return new Settings(defaults, cpusPerIdleGpu, memoryPerIdleGpuMib, placement, carried);
    }
}
