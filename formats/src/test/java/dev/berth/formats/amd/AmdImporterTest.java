package dev.berth.formats.amd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Sketches;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;

class AmdImporterTest {
    private static final AmdImporter IMPORTER = new AmdImporter();

    private static HostSketch read(String sample) {
        return Sketches.host(IMPORTER, Sketches.sample(sample));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rocm-smi.json",
                "amd-smi.json",
                "amd-smi-static.txt",
                "amd-smi-summary.txt"
            })
    void everyFormGivesTheSameCards(String sample) {
        assertThat(read(sample).devices)
                .extracting(
                        each -> each.index,
                        each -> each.model,
                        each -> each.pciAddress,
                        each -> each.memoryMib)
                .containsExactly(
                        tuple(0, "AMD Instinct MI210", "0000:11:00.0", 65520L),
                        tuple(1, "AMD Instinct MI210", "0000:21:00.0", 65520L));
    }

    @Test
    void matricesAloneAreNotTakenForNvidias() {
        String text = Sketches.sample("rocm-smi-topology.txt").replaceFirst("(?s)=+ Numa.*", "");
        Hardware hardware =
                ClusterSources.read(List.of(Sketches.source(text))).host(0).host().hardware();
        assertThat(hardware.link("gpu0", "gpu1")).isEqualTo(Link.NV1);
    }

    @Test
    void bothToolsSpellAnIdAlike() {
        assertThat(read("rocm-smi.json").devices.getLast().uuid)
                .isEqualTo(read("amd-smi-static.txt").devices.getLast().uuid)
                .isEqualTo("GPU-00000000000000a1");
    }

    @Test
    void thePlainTableNamesCardsByTheirIds() {
        assertThat(read("rocm-smi-table.txt").devices)
                .extracting(each -> each.model)
                .containsExactly("AMD Instinct MI210", "AMD Instinct MI210");
    }

    @ParameterizedTest
    @CsvSource({
        "rocm-smi-topology.txt, 0-1 NV1; 0-2 SYS; 1-2 PIX",
        "amd-smi-topology.txt, 0-1 NV4; 0-2 SYS",
        "amd-smi-static.txt, 0-1 SYS",
        "rocm-smi.json, 0-1 NV1",
        "amd-smi.json, 0-1 NV2"
    })
    void linksBecomeClasses(String sample, String links) {
        assertThat(String.join("; ", Sketches.links(read(sample)))).isEqualTo(links);
    }

    @Test
    void aKeyWithNoValueDoesNotEndItsSection() {
        String text = Sketches.sample("amd-smi-static.txt").replace(" AMD Instinct MI210", "");
        assertThat(Sketches.host(IMPORTER, text).devices.getFirst().model)
                .isEqualTo("AMD Instinct MI210");
    }

    @Test
    void lostIndentationAndWarningsChangeNothing() {
        String flat = Sketches.sample("amd-smi-static.txt").replaceAll("(?m)^ +", "");
        assertThat(Sketches.host(IMPORTER, flat).devices)
                .extracting(each -> each.memoryMib, each -> each.numaNode)
                .containsExactly(tuple(65520L, 0), tuple(65520L, 1));
        String warned = "WARNING: low-power state\n\n" + Sketches.sample("rocm-smi.json");
        assertThat(Sketches.host(IMPORTER, warned).devices).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "rocm-smi-topology.txt, GPU2   72",
        "rocm-smi-topology.txt, = Hops",
        "rocm-smi-topology.txt, GPU[1]",
        "rocm-smi-table.txt, 1       3",
        "amd-smi-topology.txt, LINK TYPE",
        "amd-smi-topology.txt, -200000",
        "amd-smi-static.txt, BDF: 0000:21",
        "amd-smi-summary.txt, | 0000:21",
        "amd-smi-summary.txt, |   1",
        "amd-smi.json, \"links\"",
        "rocm-smi.json, \"system\""
    })
    void outputThatIsCutShortIsRefusedWithItsLine(String sample, String cut) {
        String text = Sketches.sample(sample);
        assertThatThrownBy(() -> Sketches.host(IMPORTER, text.substring(0, text.indexOf(cut))))
                .isInstanceOf(BadInputException.class)
                .hasMessageMatching("f:\\d+: .*cut short.*");
    }
}
