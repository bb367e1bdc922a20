package dev.berth.portal.pages;

import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;

/** The cluster, and each host. */
public final class HardwarePages implements Section {
    @Override
    public void addTo(Routes routes) {
        routes.get("/", visitor -> visitor.show("cluster.jte", ClusterPage.of(visitor)));
        routes.get("/hosts/{name}", visitor -> visitor.show("host.jte", HostPage.of(visitor)));
    }
}
