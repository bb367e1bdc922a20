package dev.berth.formats.slurm.report;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.lease.Lease;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What leases hold of each host at this moment. */
public final class LeasedHosts {
    /** A lease's part of a host. */
    public record Part(Lease lease, Resources resources) {}

    private final Map<String, List<Part>> byHost = new HashMap<>();

    public LeasedHosts(List<Lease> leases) {
        for (Lease lease : leases) {
            if (lease.phase() == Lease.Phase.ACTIVE || lease.phase() == Lease.Phase.CLEARING) {
                for (HostPlacement part :
                        lease.slot().map(slot -> slot.whole().hosts()).orElse(List.of())) {
                    byHost.computeIfAbsent(part.host(), _ -> new ArrayList<>())
                            .add(new Part(lease, part.resources()));
                }
            }
        }
    }

    public List<Part> on(String host) {
        return byHost.getOrDefault(host, List.of());
    }

    boolean isInMaintenance(String host) {
        return on(host).stream().anyMatch(part -> part.lease().spec().maintenance());
    }

    /**
     * The view with hosts in maintenance out of service, so that nothing on them counts as free.
     */
    public ClusterView closing(ClusterView view) {
        ClusterView closed = view;
        for (String name : byHost.keySet()) {
            for (Part part : on(name)) {
                if (part.lease().spec().maintenance()
                        && closed.contains(name)
                        && closed.host(name).isInService()) {
                    List<Outage> outages = new ArrayList<>(closed.host(name).outages());
                    outages.add(Outage.ofHost("maintenance " + part.lease().name()));
                    closed = closed.with(closed.host(name).withOutages(outages));
                }
            }
        }
        return closed;
    }

    /** A host is reserved when leases hold all that is taken there. */
    public NodeState state(HostView host) {
        if (isInMaintenance(host.name())) {
            return NodeState.MAINT;
        }
        Resources rest = host.taken();
        for (Part part : on(host.name())) {
            rest = rest.minus(part.resources());
        }
        return host.isInService() && !on(host.name()).isEmpty() && rest.isEmpty()
                ? NodeState.RESERVED
                : NodeState.of(host);
    }
}
