package dev.berth.protocol;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Resources;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the ledger and the plans have on a page of hosts in a window of time.
 *
 * @param hosts the page alone
 * @param matchingHosts on all pages
 * @param cutShort whether some host has more entries than are listed
 * @param sites of the whole cluster, as are the models
 */
public record Agenda(
        ClusterView hosts,
        int matchingHosts,
        List<Entry> entries,
        boolean cutShort,
        List<String> sites,
        Map<String, String> kindByModel) {
    public Agenda {
        entries = List.copyOf(entries);
        sites = List.copyOf(sites);
        kindByModel = Collections.unmodifiableMap(new TreeMap<>(kindByModel));
    }

    /** What holds hardware, or is to. */
    public enum Kind {
        LEASE,
        MAINTENANCE,
        JOB,
        PLAN
    }

    /**
     * A claim's part on one host.
     *
     * @param job 0 for a lease
     * @param end without the time to clear it; empty if it has no limit
     */
    public record Entry(
            String host,
            Kind kind,
            long job,
            String name,
            String user,
            Instant start,
            Optional<Instant> end,
            Resources resources) {}
}
