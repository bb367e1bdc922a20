package dev.berth.placement;

import static dev.berth.placement.Samples.cpus;
import static dev.berth.placement.Samples.gpus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Decision;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

class PackingTest {
    private static Host host(String name, String model, int cores, int gpus) {
        Hardware.Builder hardware = Hardware.builder().cores(1, cores, 1).memoryMib(8000);
        for (int i = 0; i < gpus; i++) {
            hardware.device(Device.builder("gpu" + i, Device.GPU).model(model).build());
        }
        for (int i = 1; i < gpus; i += 2) {
            hardware.link("gpu" + (i - 1), "gpu" + i, Link.PIX);
        }
        return Host.of(name, hardware.build());
    }

    private static ClusterView view(PlacementPolicy policy, Host... hosts) {
        return ClusterView.empty(
                Cluster.of(List.of(hosts)).withSettings(Settings.NONE.withPlacement(policy)));
    }

    private static ClusterView busy(ClusterView view, String host, String... devices) {
        return view.with(view.host(host).take(Samples.devices(devices)));
    }

    private static ClusterView after(ClusterView view, Requirement... usual) {
        ClusterView learnt = view;
        for (int i = 0; i < 100; i++) {
            learnt = learnt.learn(Request.of(usual));
        }
        return learnt;
    }

    private static String where(ClusterView view, Requirement... requirements) {
        HostPlacement part = Samples.place(view, requirements).hosts().getFirst();
        return part.host() + part.resources().deviceNames();
    }

    private static Share share(int percent) {
        return new Share(Share.Unit.MILLIONTHS, percent * 10_000L, "");
    }

    @Test
    void theBaselinesIgnoreWiring() {
        List<String> places = new ArrayList<>();
        for (PlacementPolicy policy : PlacementPolicy.values()) {
            ClusterView view = view(policy, host("a", "K1", 8, 4), host("b", "K1", 8, 4));
            places.add(where(busy(busy(view, "a", "gpu0"), "b", "gpu1", "gpu2"), gpus(2)));
        }
        assertThat(places).containsExactly("a[gpu2, gpu3]", "b[gpu0, gpu3]", "a[gpu1, gpu2]");
    }

    @Test
    void aSmallJobSparesTheLastPairOfAFullerHost() {
        ClusterView view =
                view(PlacementPolicy.BERTH, host("a", "K1", 8, 8), host("b", "K1", 8, 8));
        view = busy(view, "a", "gpu0", "gpu1", "gpu2", "gpu3", "gpu4", "gpu5");
        view = busy(view, "b", "gpu0", "gpu2", "gpu4", "gpu6");
        assertThat(where(after(view, gpus(2)), gpus(1))).isEqualTo("b[gpu1]");
    }

    @Test
    void aJobThatTakesAnyModelSparesTheOneThatOthersNeed() {
        ClusterView view =
                view(PlacementPolicy.BERTH, host("a", "K1", 8, 4), host("b", "K2", 8, 4));
        assertThat(where(after(view, Devices.of(Devices.Scope.JOB, Device.GPU, "K1", 1)), gpus(1)))
                .startsWith("b");
        assertThat(where(after(view, Devices.of(Devices.Scope.JOB, Device.GPU, "K2", 1)), gpus(1)))
                .startsWith("a");
    }

    @Test
    void aJobWithoutGpusGoesWhereCoresAreSpare() {
        ClusterView view =
                view(PlacementPolicy.BERTH, host("a", "K1", 32, 8), host("b", "K1", 32, 2));
        assertThat(where(after(view, gpus(1), cpus(4)), cpus(8))).isEqualTo("b[]");
    }

    @Test
    void aMixedWorkloadFillsMoreGpusThanUnderEitherBaseline() {
        double berth = allocated(PlacementPolicy.BERTH);
        assertThat(berth).isGreaterThan(0.95);
        assertThat(berth - allocated(PlacementPolicy.BEST_FIT)).isGreaterThan(0.02);
        assertThat(berth - allocated(PlacementPolicy.LOWEST_INDEX)).isGreaterThan(0.02);
    }

    /** The part of 200 GPUs that is given out when jobs arrive for more than all and none ends. */
    private static double allocated(PlacementPolicy policy) {
        record Job(double gpus, Request request) {}
        List<Job> mix =
                List.of(
                        new Job(0, Request.of(cpus(10))),
                        new Job(0.3, Request.of(share(30), cpus(2))),
                        new Job(0.45, Request.of(share(45), cpus(4))),
                        new Job(0.7, Request.of(share(70), cpus(1))),
                        new Job(1, Request.of(gpus(1), cpus(3))),
                        new Job(1, Request.of(gpus(1), cpus(9))),
                        new Job(2, Request.of(gpus(2), cpus(10))));
        ClusterView view =
                view(
                        policy,
                        IntStream.range(0, 40)
                                .mapToObj(i -> host("h" + i, "K1", 40, i % 2 == 0 ? 8 : 2))
                                .toArray(Host[]::new));
        Placer placer = new Placer();
        Random random = new Random(1);
        double given = 0;
        for (int i = 0; i < 290; i++) {
            Job job = mix.get(random.nextInt(mix.size()));
            view = view.learn(job.request());
            if (placer.place(view, job.request()) instanceof Decision.Placed placed) {
                view = view.take(placed.placement());
                given += job.gpus();
            }
        }
        return given / 200;
    }

    @Test
    void aSmallJobTakesAGpuThatWouldMakeABadPair() {
        ClusterView view =
                view(PlacementPolicy.BERTH, host("a", "K1", 8, 4), host("b", "K1", 8, 4));
        view = busy(busy(view, "a", "gpu0", "gpu1", "gpu2"), "b", "gpu0", "gpu2");
        assertThat(where(after(view, gpus(2)), gpus(1))).isEqualTo("b[gpu1]");
    }
}
