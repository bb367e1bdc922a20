package dev.berth.scheduler.ledger;

import static dev.berth.placement.request.Requirement.Devices.Scope.HOST;
import static dev.berth.placement.request.Requirement.Devices.Scope.JOB;
import static dev.berth.scheduler.ledger.Claims.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.Stream;

class FloorTest {
    private final Cluster cluster = Cluster.of(List.of(Claims.host("a", "A100", "A100", "T4")));
    private final ClusterView view = ClusterView.empty(cluster);
    private final HostView host = view.host("a");

    private Floor floor(Requirement... requirements) {
        return new Floor(cluster, List.of(Request.of(requirements)));
    }

    private static Devices either(String kind, int count, String otherKind, int otherCount) {
        return new Devices(
                HOST,
                List.of(
                        new Devices.Alternative(kind, "", count),
                        new Devices.Alternative(otherKind, "", otherCount)));
    }

    @Test
    void admitsAHostOnlyWithEnoughOfTheRightDevicesFree() {
        Floor pair = floor(Devices.of(HOST, Device.GPU, "A100", 2));

        assertThat(pair.admits(host, List.of(devices("gpu2"), devices("nic0")))).isTrue();
        assertThat(pair.admits(host, List.of(devices("gpu2"), devices("gpu1")))).isFalse();
        assertThat(pair.admits(host, List.of(devices("gpu0"), devices("gpu2")))).isFalse();
        assertThat(floor(Devices.gpus(HOST, 2)).admits(host, List.of(devices("gpu0")))).isTrue();
        assertThat(floor(Devices.gpus(HOST, 4)).admits(host, List.of())).isFalse();
        assertThat(
                        floor(Devices.gpus(HOST, 1), Devices.of(HOST, Device.NIC, "", 1))
                                .admits(host, List.of(devices("nic0"))))
                .isFalse();
    }

    @Test
    void whatIsOutOfServiceDoesNotCount() {
        HostView hurt = host.withOutages(List.of(new Outage("gpu0", "too hot")));

        assertThat(floor(Devices.gpus(HOST, 2)).admits(hurt, List.of())).isTrue();
        assertThat(floor(Devices.gpus(HOST, 3)).admits(hurt, List.of())).isFalse();
        assertThat(floor().admits(host.withOutages(List.of(Outage.ofHost("drained"))), List.of()))
                .isFalse();
    }

    @Test
    void theLeastOfRequestsAndOfAlternativesCounts() {
        Floor parts =
                new Floor(
                        cluster,
                        List.of(
                                Request.of(Devices.gpus(HOST, 4)),
                                Request.of(Devices.gpus(HOST, 3))));

        assertThat(parts.gpus()).isEqualTo(3);
        assertThat(parts.hasGpus(view, 0)).isTrue();
        assertThat(parts.admits(host, List.of())).isTrue();
        assertThat(floor(Devices.gpus(HOST, 4)).hasGpus(view, 0)).isFalse();
        assertThat(floor(either(Device.GPU, 4, Device.GPU, 2)).gpus()).isEqualTo(2);
        assertThat(floor(either(Device.GPU, 4, Device.NIC, 1)).gpus()).isZero();
        assertThat(floor(Devices.gpus(HOST, 3), Devices.gpus(HOST, 1)).gpus()).isOne();
    }

    @Test
    void aCountForTheWholeJobSaysNothingOfOneHostAmongSeveral() {
        Devices four = Devices.gpus(JOB, 4);

        assertThat(floor(four).gpus()).isEqualTo(4);
        assertThat(
                        floor(
                                        four,
                                        new HostCount(1, 1),
                                        new Names(Names.Selector.REQUIRED_HOSTS, List.of("a")))
                                .gpus())
                .isEqualTo(4);
        assertThat(
                        Stream.of(
                                new HostCount(1, 2),
                                new Names(Names.Selector.REQUIRED_HOSTS, List.of("a", "b")),
                                new Count(Quantity.TASKS, 2),
                                new Count(Quantity.TASKS_PER_GPU, 1),
                                Devices.of(HOST, Device.NIC, "", 1)))
                .allMatch(spreads -> floor(four, spreads).gpus() == 0);
    }

    @Test
    void aDefaultThatCouldSpreadTheJobLowersTheFloor() {
        assertThat(gpusUnderDefault(new HostCount(1, 2))).isZero();
        assertThat(gpusUnderDefault(new Option(Option.Kind.BEST_GPU_LINK))).isEqualTo(4);
        assertThat(gpusUnderDefault(new Names(Names.Selector.PARTITIONS, List.of("main"))))
                .isEqualTo(4);
    }

    private long gpusUnderDefault(Requirement added) {
        Settings settings = Settings.NONE.withDefaults(Defaults.NONE.withAdded(Request.of(added)));
        return new Floor(cluster.withSettings(settings), List.of(Request.of(Devices.gpus(JOB, 4))))
                .gpus();
    }
}
