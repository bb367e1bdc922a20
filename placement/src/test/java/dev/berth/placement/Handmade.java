package dev.berth.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Placements written out by hand, so that the checker is tested without the search. */
final class Handmade {
    /**
     * Two sockets of four cores with two threads. The first has CPUs 0-3 and 8-11, two linked T4s
     * and a NIC beside gpu0. The second has two A100s, a slice and a NIC.
     */
    static final Hardware HARDWARE =
            Hardware.builder()
                    .cores(2, 4, 2)
                    .memoryMib(8000)
                    .diskMib(1000)
                    .device(card("gpu0", "Tesla T4", 16, 0).shards(4).build())
                    .device(card("gpu1", "Tesla T4", 16, 0).shards(4).build())
                    .device(card("gpu2", "A100", 40, 1).build())
                    .device(card("gpu3", "A100", 40, 1).build())
                    .device(card("slice", "", 5, 1).type("1g.5gb").onlyByType(true).build())
                    .device(Device.builder("nic0", Device.NIC).cpus(socket(0)).build())
                    .device(Device.builder("nic1", Device.NIC).cpus(socket(1)).build())
                    .link("gpu0", "gpu1", Link.NV2)
                    .link("gpu0", "nic0", Link.PIX)
                    .build();

    static final ClusterView VIEW =
            ClusterView.empty(
                    new Cluster(
                            List.of(
                                    Host.of("a", HARDWARE)
                                            .withSite("East")
                                            .withFeatures(Set.of("fast", "old")),
                                    Host.of("b", HARDWARE)
                                            .withSite("West")
                                            .withFeatures(Set.of("fast", "new")),
                                    Host.of("c", HARDWARE)),
                            List.of(Partition.of("front", Set.of("a", "b"), false)),
                            List.of(
                                    new NetworkSwitch("left", List.of("a", "b"), List.of()),
                                    new NetworkSwitch("right", List.of("c"), List.of())),
                            Settings.NONE));

    private final ClusterView view;
    private final Placement placement;

    Handmade(ClusterView view, Placement placement) {
        this.view = view;
        this.placement = placement;
    }

    private static Device.Builder card(String name, String model, int gib, int socket) {
        return Device.builder(name, Device.GPU)
                .model(model)
                .memoryMib(1024L * gib)
                .cpus(socket(socket));
    }

    private static IdSet socket(int socket) {
        return IdSet.parse(socket == 0 ? "0-3,8-11" : "4-7,12-15");
    }

    static Handmade given(HostPlacement... parts) {
        return new Handmade(VIEW, new Placement(List.of(parts), ""));
    }

    /** The tasks' cores and devices, with 1,200 MiB of memory and 100 of disk. */
    static HostPlacement on(String host, Task... tasks) {
        IdSet cpus = Stream.of(tasks).map(Task::cpus).reduce(IdSet.EMPTY, IdSet::union);
        Set<String> devices =
                Stream.of(tasks)
                        .flatMap(task -> task.devices().stream())
                        .collect(Collectors.toCollection(TreeSet::new));
        return holding(
                host,
                new Resources(HARDWARE.wholeCores(cpus), Map.of(0, 1200L), 100, devices, Map.of()),
                tasks);
    }

    static HostPlacement holding(String host, Resources resources, Task... tasks) {
        return new HostPlacement(host, resources, List.of(tasks));
    }

    static Task task(int rank, String cpus, String... devices) {
        return new Task(rank, IdSet.parse(cpus), IdSet.parse(cpus), List.of(devices), IdSet.EMPTY);
    }

    Handmade in(ClusterView other) {
        return new Handmade(other, placement);
    }

    Handmade inPartition(String partition) {
        return new Handmade(view, new Placement(placement.hosts(), partition));
    }

    List<String> violations(Requirement... requirements) {
        return new PlacementChecker().violations(view, Request.of(requirements), placement);
    }

    Handmade meets(Requirement... requirements) {
        assertThat(violations(requirements)).isEmpty();
        return this;
    }

    /** It fails that requirement, in a request that also has the others. */
    Handmade fails(Requirement failed, Requirement... others) {
        assertThat(
                        violations(
                                Stream.concat(Stream.of(others), Stream.of(failed))
                                        .toArray(Requirement[]::new)))
                .contains("does not meet " + failed);
        return this;
    }
}
