package dev.berth.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Small clusters and requests for the unit tests. */
final class Samples {
    private Samples() {}

    /** Two sockets of four cores with two threads, 8,000 MiB, and two GPUs on each socket. */
    static Host host(String name) {
        Hardware.Builder hardware = Hardware.builder().cores(2, 4, 2).memoryMib(8000);
        for (int i = 0; i < 4; i++) {
            hardware.device(
                    Device.builder("gpu" + i, Device.GPU)
                            .model("Tesla T4")
                            .uuid(name + "-" + i)
                            .memoryMib(24 * 1024)
                            .cpus(IdSet.parse(i < 2 ? "0-3,8-11" : "4-7,12-15"))
                            .build());
        }
        return Host.of(name, hardware.build());
    }

    static ClusterView view(int hosts) {
        return ClusterView.empty(
                Cluster.of(IntStream.range(0, hosts).mapToObj(i -> host("h" + i)).toList()));
    }

    static ClusterView view(int hosts, Settings settings) {
        return ClusterView.empty(view(hosts).cluster().withSettings(settings));
    }

    static Devices gpus(int count) {
        return Devices.gpus(Devices.Scope.JOB, count);
    }

    static Count cpus(int perTask) {
        return new Count(Quantity.CPUS_PER_TASK, perTask);
    }

    static Resources devices(String... names) {
        return new Resources(IdSet.EMPTY, Map.of(), 0, Set.of(names), Map.of());
    }

    /** The placement of a request that must fit, confirmed by the checker. */
    static Placement place(ClusterView view, Requirement... requirements) {
        Request request = Request.of(requirements);
        Placement placement = new Placer().brief(view, request).placement().orElseThrow();
        assertThat(new PlacementChecker().violations(view, request, placement)).isEmpty();
        return placement;
    }

    static Verdict verdict(ClusterView view, Requirement... requirements) {
        return new Placer().brief(view, Request.of(requirements)).verdict();
    }
}
