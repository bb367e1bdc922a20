package dev.berth.protocol;

import dev.berth.scheduler.lease.Lease;

import java.util.List;
import java.util.Map;

/**
 * Some leases, newest first.
 *
 * @param matching on all pages
 * @param placesInLine by id, for those that wait, counted from 1
 * @param jobs if a name was asked for, the ids of the first jobs in that lease
 */
public record LeasePage(
        List<Lease> leases,
        int matching,
        Map<Long, Integer> placesInLine,
        List<Long> jobs,
        int jobCount) {
    public LeasePage {
        leases = List.copyOf(leases);
        placesInLine = Map.copyOf(placesInLine);
        jobs = List.copyOf(jobs);
    }
}
