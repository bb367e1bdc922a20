package dev.berth.placement.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A named set of hosts. A job stays within one. The times are for the scheduler to apply.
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
        Defaults defaults) {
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
}
