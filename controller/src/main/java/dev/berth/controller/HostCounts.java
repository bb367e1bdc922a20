package dev.berth.controller;

import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.wire.GpuCountsMessage;
import dev.berth.protocol.wire.HostCountsMessage;
import dev.berth.scheduler.SchedulerState;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the hosts by state, and the GPUs by model and state. */
final class HostCounts {
    private static final int MOST_MODELS = 100;

    private HostCounts() {}

    static HostCountsMessage of(SchedulerState state) {
        LeasedHosts leased = new LeasedHosts(List.copyOf(state.leases()));
        Map<String, Integer> byState = new HashMap<>();
        Map<String, GpuCountsMessage.Builder> byModel = new HashMap<>();
        for (HostView host : leased.closing(state.ledger().view()).hosts()) {
            byState.merge(HostUse.state(host, leased), 1, Integer::sum);
            for (Device device : host.host().hardware().devices()) {
                if (device.isGpu()) {
                    String label = device.label();
                    String model =
                            byModel.size() < MOST_MODELS || byModel.containsKey(label)
                                    ? label
                                    : "other";
                    add(
                            byModel.computeIfAbsent(model, _ -> GpuCountsMessage.newBuilder()),
                            host,
                            device);
                }
            }
        }
        HostCountsMessage.Builder counts = HostCountsMessage.newBuilder().putAllHosts(byState);
        byModel.forEach((model, gpus) -> counts.addGpus(gpus.setModel(model)));
        return counts.build();
    }

    private static void add(GpuCountsMessage.Builder counts, HostView host, Device gpu) {
        long free = host.freeUnits(gpu);
        if (!host.isInService(gpu.name())) {
            counts.setOut(counts.getOut() + 1);
        } else if (free == 0) {
            counts.setHeld(counts.getHeld() + 1);
        } else if (free == gpu.shareUnits()) {
            counts.setFree(counts.getFree() + 1);
        } else {
            counts.setShared(counts.getShared() + 1);
        }
    }
}
