package dev.berth.placement.proof;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Bound jobs that need nearly every core of a host whose GPUs' localities overlap. The first way to
 * deal the cores seldom works there, so the search has to move what it booked and to go back.
 */
final class CrowdedCases {
    private CrowdedCases() {}

    static Case of(long seed) {
        Dice dice = new Dice(seed);
        int gpus = dice.of(3, 4, 4, 6, 6);
        Hardware hardware = hardware(dice, gpus);
        List<Requirement> asked = new ArrayList<>();
        int tasks =
                switch (dice.between(0, 3)) {
                    case 0 -> {
                        int each = dice.of(1, 2);
                        asked.add(Devices.gpus(Devices.Scope.JOB, gpus / each));
                        asked.add(new Count(Quantity.TASKS_PER_GPU, each));
                        yield gpus / each * each;
                    }
                    case 1 -> {
                        asked.add(Devices.gpus(Devices.Scope.JOB, gpus));
                        yield dice.between(1, 4);
                    }
                    default -> {
                        int each = dice.of(1, 2, 2, 3);
                        asked.add(Devices.gpus(Devices.Scope.TASK, each));
                        yield gpus / each;
                    }
                };
        asked.add(new Count(Quantity.TASKS, tasks));
        asked.add(
                new Count(
                        Quantity.CPUS_PER_TASK,
                        Math.max(1, hardware.cpus().size() / tasks - dice.of(0, 0, 1))));
        if (dice.percent(85)) {
            asked.add(new Option(Option.Kind.ENFORCE_BINDING));
        }
        if (dice.percent(35)) {
            asked.add(
                    new Count(
                            Quantity.TASKS_PER_SOCKET, Math.ceilDiv(tasks, 2) + dice.of(0, 0, 1)));
        }
        ClusterView view = ClusterView.empty(Cluster.of(List.of(Host.of("h0", hardware))));
        if (dice.percent(15)) {
            Resources core =
                    new Resources(
                            dice.of(hardware.cores()).cpus(), Map.of(), 0, Set.of(), Map.of());
            view = view.with(view.host("h0").take(core));
        }
        return new Case(seed, view, Request.of(asked.toArray(Requirement[]::new)));
    }

    private static Hardware hardware(Dice dice, int gpus) {
        Hardware bare = Hardware.builder().cores(2, dice.of(2, 3, 3), dice.of(1, 1, 2)).build();
        Hardware.Builder builder = bare.toBuilder();
        int reach = dice.of(30, 45, 60);
        for (int gpu = 0; gpu < gpus; gpu++) {
            IdSet local =
                    dice.some(bare.cores(), reach).stream()
                            .map(Core::cpus)
                            .reduce(dice.of(bare.cores()).cpus(), IdSet::union);
            builder.device(Device.builder(Device.GPU + gpu, Device.GPU).cpus(local).build());
        }
        return builder.build();
    }
}
