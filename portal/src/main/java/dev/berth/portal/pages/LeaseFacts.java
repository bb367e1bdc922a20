package dev.berth.portal.pages;

import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;

import java.time.ZoneId;

/**
 * A lease in words, for its page and for a row of the list. {@code place} is in the waiting list.
 */
public record LeaseFacts(Lease lease, int place, ZoneId zone) {
    public String link() {
        return LeaseSection.path(lease.name());
    }

    public String state() {
        return LeaseText.state(lease) + (LeaseText.isImpaired(lease) ? ", impaired" : "");
    }

    public String tone() {
        return LeaseText.isImpaired(lease)
                ? "bad"
                : switch (lease.phase()) {
                    case WAITING, CLEARING -> "wait";
                    case BOOKED -> "leased";
                    case ACTIVE -> "good";
                    case ENDED -> "plain";
                };
    }

    public String times() {
        if (lease.phase() == Lease.Phase.WAITING) {
            return "Place "
                    + place
                    + " in line"
                    + lease.spec()
                            .timing()
                            .lastStart()
                            .map(last -> ", to start by " + TimeAxis.moment(last, zone))
                            .orElse("");
        }
        return lease.slot()
                .filter(slot -> slot.length().isPositive())
                .map(
                        slot ->
                                TimeAxis.moment(slot.start(), zone)
                                        + " to "
                                        + TimeAxis.moment(slot.end(), zone))
                .orElse("It never started");
    }

    public String length() {
        return Durations.print(
                lease.slot()
                        .map(Slot::length)
                        .filter(_ -> lease.phase() != Lease.Phase.ENDED)
                        .orElse(lease.spec().timing().length()));
    }

    public String hosts() {
        return lease.slot()
                .map(slot -> Texts.shorten(HostLists.compress(slot.whole().hostNames())))
                .orElse("");
    }

    public String request() {
        return LeaseText.request(lease.spec());
    }

    public boolean isWaiting() {
        return lease.phase() == Lease.Phase.WAITING;
    }

    public boolean hasHardware() {
        return lease.phase() == Lease.Phase.BOOKED || lease.phase() == Lease.Phase.ACTIVE;
    }

    /** The address of the timeline at its time. */
    public String calendar() {
        return "/calendar?"
                + lease.slot()
                        .filter(_ -> lease.phase() == Lease.Phase.BOOKED)
                        .map(
                                slot ->
                                        "from="
                                                + TimeAxis.around(
                                                                slot.start(),
                                                                zone,
                                                                TimeAxis.Span.DAY)
                                                        .start())
                        .orElse("")
                + lease.slot()
                        .map(slot -> slot.whole().hostNames())
                        .filter(hosts -> hosts.size() == 1)
                        .map(hosts -> "&host=" + Visitor.encode(hosts.getFirst()))
                        .orElse("")
                + "#timeline";
    }
}
