package dev.berth.protocol;

import dev.berth.scheduler.lease.Lease;

import java.time.Instant;
import java.util.List;

/**
 * Leases in order of id.
 *
 * @param now by the controller's clock
 */
public record LeaseListing(List<Lease> leases, Instant now) {
    public LeaseListing {
        leases = List.copyOf(leases);
    }
}
