package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Hides hardware from a search by marking it out of service, so that an explanation can say why.
 */
final class Masks {
    private Masks() {}

    static ClusterView only(ClusterView view, Predicate<Host> kept, String reason) {
        return without(
                view,
                view.cluster().hosts().stream().filter(kept.negate()).map(Host::name).toList(),
                reason);
    }

    static ClusterView without(ClusterView view, Collection<String> hosts, String reason) {
        ClusterView masked = view;
        for (String host : hosts) {
            masked = masked.with(masked.host(host).withOutages(List.of(Outage.ofHost(reason))));
        }
        return masked;
    }

    static ClusterView withoutDevices(
            ClusterView view, Collection<String> hosts, Predicate<Device> hidden, String reason) {
        ClusterView masked = view;
        for (String name : hosts) {
            HostView host = masked.host(name);
            List<Outage> outages = new ArrayList<>(host.outages());
            host.host().hardware().devices().stream()
                    .filter(hidden)
                    .forEach(device -> outages.add(new Outage(device.name(), reason)));
            masked =
                    outages.size() == host.outages().size()
                            ? masked
                            : masked.with(host.withOutages(outages));
        }
        return masked;
    }
}
