package dev.berth.portal.api;

import dev.berth.portal.web.Backend;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;

import io.javalin.http.HttpStatus;

/** For a load balancer or a monitor: whether this daemon can reach a leading controller. */
public final class Health implements Section {
    private final Backend backend;

    public Health(Backend backend) {
        this.backend = backend;
    }

    @Override
    public void addTo(Routes routes) {
        routes.open(
                "/health",
                http -> {
                    // The reason names addresses, and this route has no user.
                    if (backend.absence().isPresent()) {
                        throw new Problem(
                                HttpStatus.SERVICE_UNAVAILABLE, "no controller is serving");
                    }
                    http.contentType("application/json").result("{\"status\":\"ok\"}\n");
                });
    }
}
