package dev.berth.placement.cluster;

import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * A named machine and the site's choices about it.
 *
 * @param site empty if it has none
 * @param weight of hosts that serve a job equally, the lightest is taken
 * @param systemCpus kept for the system, with the rest of their cores
 * @param systemMemoryMib kept for the system
 */
public record Host(
        String name,
        String site,
        Set<String> features,
        long weight,
        Hardware hardware,
        IdSet systemCpus,
        long systemMemoryMib) {
    public static final long DEFAULT_WEIGHT = 1;

    public Host {
        if (name.isBlank()) {
            throw new IllegalArgumentException("a host needs a name");
        }
        if (weight < 0 || systemMemoryMib < 0) {
            throw new IllegalArgumentException(
                    "the weight and system memory of " + name + " cannot be negative");
        }
        features =
                features.isEmpty()
                        ? Set.of()
                        : Collections.unmodifiableSet(new TreeSet<>(features));
    }

    public static Host of(String name, Hardware hardware) {
        return new Host(name, "", Set.of(), DEFAULT_WEIGHT, hardware, IdSet.EMPTY, 0);
    }

    public Host withName(String name) {
        return new Host(name, site, features, weight, hardware, systemCpus, systemMemoryMib);
    }

    public Host withSite(String site) {
        return new Host(name, site, features, weight, hardware, systemCpus, systemMemoryMib);
    }

    public Host withFeatures(Set<String> features) {
        return new Host(name, site, features, weight, hardware, systemCpus, systemMemoryMib);
    }

    public Host withWeight(long weight) {
        return new Host(name, site, features, weight, hardware, systemCpus, systemMemoryMib);
    }

    public Host withHardware(Hardware hardware) {
        return new Host(name, site, features, weight, hardware, systemCpus, systemMemoryMib);
    }

    public Host keepingForSystem(IdSet cpus, long memoryMib) {
        return new Host(name, site, features, weight, hardware, cpus, memoryMib);
    }
}
