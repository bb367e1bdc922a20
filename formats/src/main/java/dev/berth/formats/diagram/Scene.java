package dev.berth.formats.diagram;

import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * All that one diagram shows.
 *
 * @param tenants where two hold the same thing, as a job and its lease do, the earlier is drawn
 */
record Scene(
        HostView view,
        List<Tenant> tenants,
        List<LeasedHosts.Part> leases,
        List<Reading> readings,
        Resources chosen) {
    static Scene of(HostUse host, List<Reading> readings, Resources chosen) {
        List<Tenant> tenants = new ArrayList<>();
        Resources unnamed = host.view().taken();
        Resources inLeases = Resources.NONE;
        BitSet used = new BitSet();
        for (HostUse.Holding held : host.holdings()) {
            Job job = held.job();
            // By id, so that a job keeps its colour while others come and go.
            int colour = used.nextClearBit((int) (job.id() % Theme.JOB_COLOURS));
            colour = colour < Theme.JOB_COLOURS ? colour : used.nextClearBit(0);
            used.set(colour);
            if (used.cardinality() == Theme.JOB_COLOURS) {
                used.clear();
            }
            tenants.add(
                    new Tenant(
                            job.id(),
                            "job " + ArrayText.label(job),
                            job.spec().name() + " (" + job.user().name() + ")",
                            "d-job" + colour,
                            held.resources()));
            if (job.spec().lease().isEmpty()) {
                unnamed = unnamed.minus(held.resources());
            } else {
                inLeases = inLeases.plus(held.resources());
            }
        }
        for (LeasedHosts.Part part : host.leases()) {
            tenants.add(
                    new Tenant(
                            0,
                            "lease " + part.lease().name(),
                            "(" + part.lease().owner().name() + ")",
                            "d-lease",
                            part.resources().minus(inLeases)));
            unnamed = unnamed.minus(part.resources());
        }
        if (!unnamed.isEmpty()) {
            tenants.add(new Tenant(0, "in use", "", "d-taken", unnamed));
        }
        if (!chosen.isEmpty()
                && tenants.stream().noneMatch(tenant -> tenant.resources().equals(chosen))) {
            tenants.addFirst(new Tenant(0, "this placement", "", "d-chosen", chosen));
        }
        return new Scene(host.view(), tenants, host.leases(), readings, chosen);
    }

    Hardware hardware() {
        return view.host().hardware();
    }

    /** Beside a placement that is stressed, the others are paler. */
    String style(Tenant tenant) {
        return tenant.style()
                + (chosen.isEmpty() || tenant.resources().equals(chosen) ? "" : " d-dim");
    }

    List<Tenant> on(Device device) {
        return tenants.stream().filter(tenant -> tenant.partOf(device) > 0).toList();
    }

    Optional<Tenant> on(Core core) {
        return tenants.stream()
                .filter(tenant -> tenant.resources().cpus().intersects(core.cpus()))
                .findFirst();
    }

    boolean isLeased(Device device) {
        return leases.stream()
                .anyMatch(part -> part.resources().deviceNames().contains(device.name()));
    }

    boolean isChosen(Device device) {
        return chosen.deviceNames().contains(device.name());
    }

    /** Why the device, or with no name the host, is out of service; empty if it is not. */
    String fault(String device) {
        return view.outages().stream()
                .filter(outage -> outage.device().equals(device))
                .map(Outage::reason)
                .collect(Collectors.joining("; "));
    }

    /**
     * A bar with a length for each tenant, in turn, as far as there is room. Returns their places.
     */
    Map<Tenant, Box> bar(Canvas canvas, Box box, ToDoubleFunction<Tenant> fraction) {
        Map<Tenant, Box> places = new LinkedHashMap<>();
        canvas.box("d-free", box, 2);
        double from = 0;
        for (Tenant tenant : tenants) {
            double to = Math.min(1, from + fraction.applyAsDouble(tenant));
            if (to > from) {
                Box strip = box.strip(from, to);
                places.put(tenant, strip);
                canvas.box(
                        style(tenant),
                        new Box(
                                strip.x(),
                                strip.y(),
                                Math.max(1, strip.width() - 1),
                                strip.height()),
                        2);
            }
            from = to;
        }
        return places;
    }
}
