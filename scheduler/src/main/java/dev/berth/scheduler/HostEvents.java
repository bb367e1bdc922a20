package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.ledger.Ledger;

import java.util.ArrayList;
import java.util.List;

/** What news of hosts means for the ledger's view of them. */
final class HostEvents {
    private HostEvents() {}

    /** The health and the roster have had the event already. */
    static Ledger apply(Event.OfHost event, Ledger before, Health health, Roster roster) {
        Ledger ledger =
                event instanceof Event.UsedByOthers(String host, Resources used)
                                && before.view().contains(host)
                        ? before.withBackground(host, used)
                        : before;
        for (String name : event.hostNames()) {
            // A fence may outlive its host's place in the cluster.
            if (ledger.view().contains(name)) {
                Host host =
                        event instanceof Event.HostReported report
                                ? report.host()
                                : ledger.view().host(name).host();
                List<Outage> outages = health.outages(host);
                roster.absence(name).ifPresent(absence -> outages.add(absence.outage()));
                ledger = ledger.with(host, outages);
            }
        }
        return ledger;
    }

    /** The events that bring what an earlier state had heard to one that was just loaded. */
    static List<Event> unstored(SchedulerState earlier, SchedulerState loaded) {
        List<Event> events = new ArrayList<>();
        ClusterView view = loaded.ledger().view();
        for (HostView host : earlier.ledger().view().hosts()) {
            String name = host.name();
            if (view.contains(name)) {
                Host hardware =
                        loaded.described().contains(name) ? host.host() : view.host(name).host();
                events.add(new Event.HostReported(hardware, earlier.health().reported(name)));
                events.add(new Event.UsedByOthers(name, earlier.ledger().background(name)));
                events.add(new Event.PresenceChanged(name, earlier.roster().absence(name)));
            }
        }
        return events;
    }
}
