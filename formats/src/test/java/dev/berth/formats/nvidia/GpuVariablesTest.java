package dev.berth.formats.nvidia;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

class GpuVariablesTest {
    @Test
    void aHostWithoutAmdCardsHasOnlyCudasVariables() {
        Hardware host = host(gpu("a", "Tesla T4").index(3), gpu("b", "Tesla T4").index(1));
        assertThat(GpuVariables.of(host, List.of("a", "b")))
                .containsEntry("CUDA_VISIBLE_DEVICES", "1,3")
                .doesNotContainKeys("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES");
    }

    @Test
    void hipCountsWithinWhatRocrLeaves() {
        Hardware host = host(gpu("a", "AMD Instinct MI210"), gpu("b", "MI210"), gpu("c", "mi300x"));
        assertThat(GpuVariables.of(host, List.of("b", "c")))
                .containsEntry("ROCR_VISIBLE_DEVICES", "1,2")
                .containsEntry("HIP_VISIBLE_DEVICES", "0,1")
                .containsEntry("CUDA_VISIBLE_DEVICES", "0,1");
        assertThat(GpuVariables.of(host, List.of()))
                .containsEntry("ROCR_VISIBLE_DEVICES", "")
                .containsEntry("CUDA_VISIBLE_DEVICES", "");
    }

    @Test
    void eachMakerNumbersItsOwn() {
        Hardware host = host(gpu("a", "Tesla T4"), gpu("b", "Radeon Pro W7900"));
        assertThat(GpuVariables.of(host, List.of("b")))
                .containsEntry("ROCR_VISIBLE_DEVICES", "0")
                .containsEntry("CUDA_VISIBLE_DEVICES", "");
        assertThat(GpuVariables.of(host, List.of("a")))
                .containsEntry("ROCR_VISIBLE_DEVICES", "")
                .containsEntry("CUDA_VISIBLE_DEVICES", "0");
    }

    @Test
    void aHostWithSlicesNamesGpusByUuid() {
        Hardware host =
                host(
                        gpu("a", "MIG 1g.10gb").index(0).uuid("MIG-a"),
                        gpu("b", "MIG 1g.10gb").index(0).uuid("MIG-b"),
                        gpu("c", "A100").index(1).uuid("GPU-c"));
        assertThat(GpuVariables.of(host, List.of("a", "b")))
                .containsEntry("CUDA_VISIBLE_DEVICES", "MIG-a,MIG-b");
        assertThat(GpuVariables.of(host, List.of("c")))
                .containsEntry("CUDA_VISIBLE_DEVICES", "GPU-c");
    }

    @Test
    void hiddenCardsAreNotCountedAndThoseThatBerthDoesNotManageAre() {
        Hardware host =
                host(
                        gpu("a", "A100").index(0),
                        gpu("lost", "A100").index(2),
                        gpu("c", "A100").index(2),
                        gpu("d", "A100").index(3),
                        gpu("e", "AMD MI250").index(0),
                        gpu("f", "AMD MI250").index(1));
        assertThat(GpuVariables.of(host, List.of("d", "f"), Set.of("a", "lost", "c", "e")))
                .containsEntry("CUDA_VISIBLE_DEVICES", "1")
                .containsEntry("ROCR_VISIBLE_DEVICES", "0");
        assertThat(GpuVariables.of(host, List.of("d"), Set.of("a", "lost", "e", "f")))
                .containsEntry("CUDA_VISIBLE_DEVICES", "2");
    }

    private static Device.Builder gpu(String name, String model) {
        return Device.builder(name, Device.GPU).model(model);
    }

    private static Hardware host(Device.Builder... gpus) {
        return Hardware.builder()
                .devices(Stream.of(gpus).map(Device.Builder::build).toList())
                .build();
    }
}
