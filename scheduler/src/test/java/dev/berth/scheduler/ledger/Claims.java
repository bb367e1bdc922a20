package dev.berth.scheduler.ledger;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hosts and claims for the tests of this package. Times are minutes from {@link #NOW}. */
final class Claims {
    static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");

    private Claims() {}

    /** A GPU of each of these models, and one NIC. */
    static Host host(String name, String... models) {
        Hardware.Builder hardware = Hardware.builder().cores(1, 8, 1);
        for (int index = 0; index < models.length; index++) {
            hardware.device(Device.builder("gpu" + index, Device.GPU).model(models[index]).build());
        }
        return Host.of(name, hardware.device(Device.builder("nic0", Device.NIC).build()).build());
    }

    static Resources devices(String... names) {
        return new Resources(IdSet.EMPTY, Map.of(), 0, Set.of(names), Map.of());
    }

    static Instant at(int minute) {
        return NOW.plus(Duration.ofMinutes(minute));
    }

    static Claim claim(Holder holder, String host, int start, int end, String... devices) {
        return new Claim(
                holder,
                new Placement(List.of(new HostPlacement(host, devices(devices), List.of())), ""),
                at(start),
                Optional.of(at(end)),
                Optional.empty());
    }
}
