package dev.berth.placement;

import static dev.berth.placement.Samples.cpus;
import static dev.berth.placement.Samples.gpus;
import static dev.berth.placement.Samples.place;
import static dev.berth.placement.Samples.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.api.Test;

import java.util.List;

/** Hosts with more groups of cores, or more GPUs, than the random cases have. */
class LargeHostsTest {
    /** A core to each socket, and the first so many with a NIC of their own. */
    private static ClusterView sockets(int count, int nics) {
        Hardware.Builder hardware =
                Hardware.builder()
                        .cores(count, 1, 1)
                        .device(
                                Device.builder("gpu0", Device.GPU)
                                        .cpus(IdSet.of(count - 1))
                                        .build());
        for (int i = 0; i < nics; i++) {
            hardware.device(Device.builder("nic" + i, Device.NIC).cpus(IdSet.of(i)).build());
        }
        return ClusterView.empty(Cluster.of(List.of(Host.of("a", hardware.build()))));
    }

    @Test
    void pastSixtyFourGroupsOfCoresAHostTakesNoJobThatCountsPerSocket() {
        Requirement[] tasks = {
            new Count(Quantity.TASKS, 2), new Count(Quantity.TASKS_PER_SOCKET, 1)
        };
        Requirement[] cards = {
            Devices.gpus(Devices.Scope.SOCKET, 1), new Count(Quantity.SOCKETS_PER_HOST, 1)
        };
        assertThat(List.of(verdict(sockets(64, 0), tasks), verdict(sockets(64, 0), cards)))
                .containsOnly(Verdict.NOW);
        assertThat(List.of(verdict(sockets(65, 0), tasks), verdict(sockets(65, 0), cards)))
                .containsOnly(Verdict.NEVER);
    }

    @Test
    void suchAHostStillGivesEveryCoreAndBindsWhileItCan() {
        assertThat(
                        place(sockets(65, 62), gpus(1), new Option(Option.Kind.ENFORCE_BINDING))
                                .hosts()
                                .getFirst()
                                .resources()
                                .cpus())
                .isEqualTo(IdSet.of(64));
        assertThat(place(sockets(65, 64), gpus(1), cpus(65)).hosts().getFirst().resources().cpus())
                .isEqualTo(IdSet.range(0, 64));
    }

    @Test
    void allOfSixtyFourGpusCanBeGiven() {
        Hardware.Builder hardware = Hardware.builder();
        for (int i = 0; i < 64; i++) {
            hardware.device(Device.builder("gpu" + i, Device.GPU).build());
        }
        ClusterView view =
                ClusterView.empty(
                        Cluster.of(
                                List.of(
                                        Host.of(
                                                "a",
                                                hardware.link("gpu62", "gpu63", Link.NV1)
                                                        .build()))));
        assertThat(place(view, gpus(64)).hosts().getFirst().resources().devices()).hasSize(64);
        assertThat(place(view, gpus(2)).hosts().getFirst().resources().devices())
                .containsExactly("gpu62", "gpu63");
    }
}
