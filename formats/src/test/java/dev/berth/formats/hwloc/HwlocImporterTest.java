package dev.berth.formats.hwloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Sketches;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HwlocImporterTest {
    private static final HwlocImporter IMPORTER = new HwlocImporter();
    private static final String THIRD = Sketches.sample("hwloc-v3.xml");
    private static final String FIRST = Sketches.sample("hwloc-v1.xml");

    @Test
    void coresKeepTheKernelsNumbers() {
        HostSketch host = Sketches.host(IMPORTER, THIRD);
        assertThat(host.suggestedName).isEqualTo("oak");
        assertThat(host.cores)
                .containsExactly(
                        new Core(0, 0, IdSet.of(0, 4)), new Core(0, 0, IdSet.of(1, 5)),
                        new Core(1, 1, IdSet.of(2, 6)), new Core(1, 1, IdSet.of(3, 7)));
        assertThat(host.numaNodes).containsExactly(new NumaNode(0, 16384), new NumaNode(1, 8192));
    }

    @Test
    void consolesAreNotGpusAndManagementPortsAreGivenOnlyByType() {
        assertThat(Sketches.host(IMPORTER, THIRD).devices)
                .extracting(
                        each -> each.model,
                        each -> each.index,
                        each -> each.memoryMib,
                        each -> each.cpus.toString(),
                        each -> each.systemName,
                        each -> each.onlyByType)
                .containsExactly(
                        tuple("NVIDIA A100-SXM4-40GB", 0, 40960L, "0-1,4-5", "", false),
                        tuple("NVIDIA A100-SXM4-40GB", 1, 40960L, "0-1,4-5", "", false),
                        tuple("NVIDIA A100-SXM4-40GB", 2, 40960L, "2-3,6-7", "", false),
                        tuple("NVIDIA A100-SXM4-40GB", 3, 40960L, "2-3,6-7", "", false),
                        tuple("Mellanox ConnectX-6", null, 0L, "0-1,4-5", "mlx5_0", false),
                        tuple("I350 Gigabit", null, 0L, "0-1,4-5", "", true));
    }

    @Test
    void linksFollowThePcieTreeUnlessThereIsAnNvLink() {
        assertThat(Sketches.links(Sketches.host(IMPORTER, THIRD)))
                .containsExactly(
                        "0-1 PXB", "0-2 NV4", "0-4 PIX", "0-5 PHB", "1-4 PXB", "1-5 PHB", "2-3 PHB",
                        "4-5 PHB");
    }

    @Test
    void gpusOnNvSwitchesAreLinkedByAllTheirLinks() {
        String text =
                THIRD.replace("0300 [1a03:2000]", "0680 [10de:1af1]")
                        .replace("pci_busid=\"0000:03:00.0\"", "gp_index=\"7\"")
                        .replace("OSDev:102", "PCIDev:7")
                        .replace(
                                "0 0 100000 0 0 0 100000 0 0",
                                "0 0 300000 0 0 300000 300000 300000 0");
        assertThat(Sketches.links(Sketches.host(IMPORTER, text))).contains("0-1 NV12", "2-3 PHB");
    }

    @Test
    void theFirstVersionWithPartitionedCards() {
        HostSketch host = Sketches.host(IMPORTER, FIRST);
        assertThat(host.cores)
                .containsExactly(new Core(0, 0, IdSet.of(0)), new Core(1, 8, IdSet.of(64)));
        assertThat(host.devices)
                .extracting(
                        each -> each.model,
                        each -> each.pciAddress,
                        each -> each.uuid,
                        each -> each.cpus.toString())
                .containsExactly(
                        tuple("AMD Instinct MI300X", "0000:8c:00.0", "GPU-0000000000008cab", "64"),
                        tuple("AMD Instinct MI300X", "", "", "64"),
                        tuple("AMD Instinct MI300X", "0000:0c:00.0", "GPU-0000000000000cab", "0"));
        assertThat(Sketches.links(host)).containsExactly("0-1 NV18", "0-2 NV1", "1-2 NV1");
    }

    @Test
    void gpuMemoryIsNotHostMemory() {
        String node =
                "<object type=\"NUMANode\" subtype=\"GPUMemory\" os_index=\"9\" cpuset=\"0x33\""
                        + " local_memory=\"1073741824\"/>";
        String socket = "<object type=\"Package\" os_index=\"8\"";
        HostSketch host = Sketches.host(IMPORTER, THIRD.replace(socket, node + socket));
        assertThat(host.numaNodes).contains(new NumaNode(9, 0));
        assertThat(host.cores.getFirst().numaNode()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "</topology>, '', cut short",
        "\"3.0\", \"4.0\", version",
        "OSDev:102, OSDev:999, not in the file",
        "0 0 100000 0 0 0, 0, a number for each pair",
        "0x00000033, 0xzz, not a mask",
        "0302 [10de:20b0], 3D, pci_type",
        "\"PU\" os_index=\"5\", \"PU\" os_index=\"4\", listed twice"
    })
    void damageIsRefusedWithItsLine(String from, String to, String problem) {
        assertThatThrownBy(() -> Sketches.host(IMPORTER, THIRD.replace(from, to)))
                .isInstanceOf(BadInputException.class)
                .hasMessageMatching("f:\\d+: .*" + problem + ".*");
    }
}
