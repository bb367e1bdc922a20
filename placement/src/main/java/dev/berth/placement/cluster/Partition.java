package dev.berth.placement.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A named set of hosts. A job stays within one. The times and limits are for the scheduler to
 * apply, but that placement keeps to the numbers of hosts.
 *
 * @param hosts names, which need not all be in the cluster yet; empty means every host
 * @param isDefault whether it takes the requests that name no partition
 * @param defaults these come before the site's
 */
public record Partition(
        String name,
        Set<String> hosts,
        boolean isDefault,
        Optional<Duration> defaultTime,
        Optional<Duration> maxTime,
        Defaults defaults,
        Limits limits) {
    /**
     * What one job may have.
     *
     * @param maxMemoryMib on each host; 0 for no limit
     * @param closed whether it takes no new jobs
     */
    public record Limits(int minHosts, int maxHosts, long maxMemoryMib, boolean closed) {
        public static final Limits NONE = new Limits(1, Cluster.MAX_HOSTS, 0, false);

        public Limits {
            if (minHosts < 1 || maxHosts < minHosts || maxMemoryMib < 0) {
                throw new IllegalArgumentException("a partition's limits are out of range");
            }
        }
    }

    public Partition(
            String name,
            Set<String> hosts,
            boolean isDefault,
            Optional<Duration> defaultTime,
            Optional<Duration> maxTime,
            Defaults defaults) {
        this(name, hosts, isDefault, defaultTime, maxTime, defaults, Limits.NONE);
    }

    public Partition {
        if (name.isBlank()) {
            throw new IllegalArgumentException("a partition needs a name");
        }
        hosts = Collections.unmodifiableSet(new LinkedHashSet<>(hosts));
    }

    public static Partition of(String name, Set<String> hosts, boolean isDefault) {
        return new Partition(
                name, hosts, isDefault, Optional.empty(), Optional.empty(), Defaults.NONE);
    }

    public boolean contains(String host) {
        return hosts.isEmpty() || hosts.contains(host);
    }

    /** With the same times, defaults and limits. */
    public Partition with(Set<String> hosts, boolean isDefault) {
        return new Partition(name, hosts, isDefault, defaultTime, maxTime, defaults, limits);
    }
}
