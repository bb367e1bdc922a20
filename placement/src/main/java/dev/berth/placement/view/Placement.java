package dev.berth.placement.view;

import java.util.List;
import java.util.Optional;

/**
 * Where a job goes and exactly what it gets. Rank 0 is on the first host.
 *
 * @param partition the partition that it was placed in; empty if none applied
 */
public record Placement(List<HostPlacement> hosts, String partition) {
    public Placement {
        hosts = List.copyOf(hosts);
    }

    public Optional<HostPlacement> on(String host) {
        return hosts.stream().filter(part -> part.host().equals(host)).findFirst();
    }

    public List<String> hostNames() {
        return hosts.stream().map(HostPlacement::host).toList();
    }

    public int taskCount() {
        return hosts.stream().mapToInt(part -> part.tasks().size()).sum();
    }
}
