package dev.berth.scheduler;

import dev.berth.placement.view.Outage;

import java.time.Instant;
import java.util.Optional;

/**
 * A decision to keep new jobs off a host or one of its devices. Unlike what a host reports of
 * itself, it is stored.
 *
 * @param until when it lifts by itself; empty for an administrator's drain
 */
public record Fence(String host, Outage outage, Optional<Instant> until) {
    /** Whether an administrator has drained the whole host. */
    public boolean drainsHost() {
        return outage.isWholeHost() && until.isEmpty();
    }
}
