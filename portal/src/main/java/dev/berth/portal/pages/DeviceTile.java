package dev.berth.portal.pages;

import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Outage;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A device's state and holders.
 *
 * @param free the part that the allocator could give, from 0 to 1
 * @param fault why the device itself is out of service; empty if it is not
 */
public record DeviceTile(
        Device device, State state, double free, List<Holder> holders, String fault) {
    public enum State {
        FREE("good"),
        SHARED("busy"),
        BUSY("busy"),
        LEASED("leased"),
        FENCED("bad"),
        /** Its host is out of service. */
        OUT("bad");

        public final String tone;

        State(String tone) {
            this.tone = tone;
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A job or a lease, by its id or name in {@code brief}. */
    public record Holder(String brief, String words, String path) {}

    static DeviceTile of(HostUse host, Device device) {
        String name = device.name();
        List<Holder> holders = new ArrayList<>();
        for (HostUse.Holding held : host.holdings()) {
            if (held.resources().deviceNames().contains(name)) {
                Job job = held.job();
                holders.add(
                        new Holder(
                                ArrayText.label(job) + " " + job.spec().name(),
                                "job "
                                        + ArrayText.label(job)
                                        + " "
                                        + job.spec().name()
                                        + " ("
                                        + job.user().name()
                                        + ")",
                                "/jobs/" + job.id()));
            }
        }
        int jobs = holders.size();
        for (LeasedHosts.Part part : host.leases()) {
            if (part.resources().deviceNames().contains(name)) {
                Lease lease = part.lease();
                holders.add(
                        new Holder(
                                lease.name(),
                                "lease " + lease.name() + " (" + lease.owner().name() + ")",
                                "/leases/" + Visitor.encode(lease.name())));
            }
        }
        String fault =
                host.view().outages().stream()
                        .filter(outage -> outage.device().equals(name))
                        .map(Outage::reason)
                        .collect(Collectors.joining("; "));
        double free = device.fraction(host.view().freeUnits(device));
        State state;
        if (!host.view().isInService(name)) {
            state = fault.isEmpty() ? State.OUT : State.FENCED;
        } else if (free > 0) {
            state = free == 1 ? State.FREE : State.SHARED;
        } else {
            state = holders.size() > jobs ? State.LEASED : State.BUSY;
        }
        return new DeviceTile(device, state, free, holders, fault);
    }

    /** The tile's second line. */
    public String brief() {
        return holders.isEmpty()
                ? device.label().replaceFirst("^(NVIDIA|AMD) ", "")
                : holders.size() == 1 ? holders.getFirst().brief() : holders.size() + " holders";
    }

    public String words() {
        return Stream.of(
                        Stream.of(
                                (device.name() + " " + device.label()).strip(),
                                state.word(),
                                fault),
                        holders.stream().limit(4).map(Holder::words))
                .flatMap(parts -> parts)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    public long takenPercent() {
        return Math.round(100 * (1 - free));
    }
}
