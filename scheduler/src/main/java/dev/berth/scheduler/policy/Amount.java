package dev.berth.scheduler.policy;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.util.List;

/**
 * How much a placement holds, as quotas and fair share count it. Part of a card is that part of a
 * GPU.
 */
public record Amount(double gpus, long cpus) {
    public static final Amount NONE = new Amount(0, 0);

    /** Hosts that have left the cluster count their CPUs alone. */
    public static Amount of(ClusterView view, Placement placement) {
        double gpus = 0;
        long cpus = 0;
        for (HostPlacement part : placement.hosts()) {
            Resources held = part.resources();
            cpus += held.cpus().size();
            for (String name :
                    view.contains(part.host()) ? held.deviceNames() : List.<String>of()) {
                Device device = view.host(part.host()).host().hardware().device(name).orElse(null);
                if (device != null && device.isGpu()) {
                    gpus += device.fraction(held.shares().getOrDefault(name, device.shareUnits()));
                }
            }
        }
        return new Amount(gpus, cpus);
    }

    public Amount plus(Amount other, int times) {
        return new Amount(gpus + times * other.gpus, cpus + times * other.cpus);
    }
}
