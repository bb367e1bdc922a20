package dev.berth.placement.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

class HardwareTest {
    private static Device gpu(String name, String cpus) {
        return Device.builder(name, Device.GPU).cpus(IdSet.parse(cpus)).build();
    }

    @Test
    void aTypeIsARunOfWholeWords() {
        Device quadro =
                Device.builder("gpu0", Device.GPU).model("Quadro RTX 5000").type("old").build();
        assertThat(List.of("RTX5000", "rtx_5000", "quadro", "OLD")).allMatch(quadro::matchesType);
        assertThat(List.of("RTX500", "quadro5000", "", "-")).noneMatch(quadro::matchesType);
    }

    @Test
    void unstatedLinksFollowFromLocalCpus() {
        Hardware hardware =
                Hardware.builder()
                        .devices(
                                List.of(
                                        gpu("a", "0-3"),
                                        gpu("b", "0-3"),
                                        gpu("c", "4-7"),
                                        gpu("d", "")))
                        .link("b", "a", Link.PIX)
                        .build();
        assertThat(
                        List.of(
                                hardware.link("a", "b"),
                                hardware.link("a", "c"),
                                hardware.link("c", "d")))
                .containsExactly(Link.PIX, Link.SYS, Link.NODE);
    }

    @Test
    void spreadMemoryLosesNothingToRounding() {
        Hardware hardware = Hardware.builder().cores(3, 2, 1).memoryMib(1000).build();
        assertThat(hardware.spreadMemory(100).values().stream().mapToLong(Long::longValue).sum())
                .isEqualTo(100);
        assertThat(hardware.spreadMemory(5000)).isEqualTo(Map.of(0, 334L, 1, 333L, 2, 333L));
    }

    @Test
    void refusesHardwareThatCannotBe() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hardware.builder().cores(100_000, 100_000, 2));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> Hardware.builder().device(gpu("a", "")).device(gpu("a", "")).build());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hardware.builder().link("a", "b", Link.PIX).build());
    }

    @Test
    void memoryIsSpreadInProportionToTheNodes() {
        Hardware hardware =
                Hardware.builder()
                        .numaNodes(
                                List.of(
                                        new NumaNode(2, 600),
                                        new NumaNode(0, 100),
                                        new NumaNode(1, 300)))
                        .build();
        assertThat(hardware.spreadMemory(100)).isEqualTo(Map.of(0, 10L, 1, 30L, 2, 60L));
        assertThat(hardware.numaNodes()).extracting(NumaNode::id).containsExactly(0, 1, 2);
    }

    @Test
    void eachLinkIsListedOnceInDeviceOrderAndTheLaterWordHolds() {
        Hardware hardware =
                Hardware.builder()
                        .devices(List.of(gpu("a", ""), gpu("b", ""), gpu("c", "")))
                        .link("b", "c", Link.PHB)
                        .link("c", "a", Link.PXB)
                        .link("c", "b", Link.NV2)
                        .build();
        assertThat(hardware.links())
                .containsExactly(
                        new DeviceLink("a", "c", Link.PXB), new DeviceLink("b", "c", Link.NV2));
    }

    @Test
    void hardwareIsEqualOnlyIfEveryPartIs() {
        Hardware hardware =
                Hardware.builder()
                        .cores(1, 2, 1)
                        .memoryMib(8)
                        .diskMib(9)
                        .device(gpu("a", ""))
                        .device(gpu("b", ""))
                        .link("a", "b", Link.PIX)
                        .build();
        assertThat(hardware.toBuilder().build()).isEqualTo(hardware).hasSameHashCodeAs(hardware);
        assertThat(
                        List.of(
                                hardware.toBuilder().cores(1, 3, 1),
                                hardware.toBuilder().cpusAreNameless(true),
                                hardware.toBuilder().memoryMib(7),
                                hardware.toBuilder().diskMib(7),
                                hardware.toBuilder().device(gpu("c", "")),
                                hardware.toBuilder().links(List.of())))
                .noneMatch(other -> other.build().equals(hardware));
    }
}
