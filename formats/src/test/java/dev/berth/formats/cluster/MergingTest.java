package dev.berth.formats.cluster;

import static dev.berth.formats.cluster.ImporterSamples.exported;
import static dev.berth.formats.cluster.ImporterSamples.read;
import static dev.berth.formats.cluster.ImporterSamples.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.Test;

import java.util.List;

class MergingTest {
    private static final String MATRIX = text("nvidia-topo.txt");
    private static final String LIST = text("nvidia-list.txt");
    private static final String TABLE = text("nvidia-table.txt");
    private static final String QUERY = text("nvidia-query.xml");

    private static Hardware hardware(Inventory inventory) {
        return inventory.view().host(0).host().hardware();
    }

    private static Device device(Inventory inventory, String name) {
        return hardware(inventory).device(name).orElseThrow();
    }

    /** Merges the text with a declared host whose Nth GPU is /dev/nvidiaN, with N + 1 shards. */
    private static Inventory withDeclared(int gpus, String text) {
        Survey survey = new Survey(List.of());
        Place place = new Place("gres.conf", 1);
        HostSketch host = survey.host(List.of("n1"), place, Evidence.DECLARED);
        host.shape = new HostSketch.Shape(2, 4, 2);
        host.systemCoreCount = 2;
        for (int at = 0; at < gpus; at++) {
            DeviceSketch gpu = host.device(Device.GPU, place);
            gpu.file = "/dev/nvidia" + at;
            gpu.type = "big";
            gpu.shards = at + 1;
            gpu.logicalCores = IdSet.range(4, 7);
        }
        Importers.ALL.stream()
                .filter(importer -> importer.recognises(text))
                .findFirst()
                .orElseThrow()
                .read(Source.of("tool", text.getBytes(UTF_8)), survey);
        SurveyMerger merger = new SurveyMerger(survey, new ClusterDraft());
        merger.fill();
        return merger.finish();
    }

    @Test
    void aMatrixGivesLinksAndUsableCores() {
        Inventory inventory = read(MATRIX);
        assertThat(hardware(inventory).link("gpu0", "gpu1")).isEqualTo(Link.NV4);
        assertThat(hardware(inventory).link("gpu0", "nic0")).isEqualTo(Link.PXB);
        assertThat(hardware(inventory).cpus()).hasToString("0-15");
        assertThat(device(inventory, "nic0").cpus()).hasToString("0-3,8-11");
        assertThat(inventory.notes()).singleElement().asString().contains("counts as a core");
    }

    @Test
    void coresStayUnsaidWhenAGpuHasNoAffinity() {
        Inventory inventory = read(MATRIX.replace("4-7,12-15", ""));
        assertThat(hardware(inventory).cores()).isEmpty();
        assertThat(device(inventory, "gpu2").cpus().isEmpty()).isTrue();
    }

    @Test
    void nvidiaSmisOutputsMergeInAnyOrderAndReadBack() {
        Inventory inventory = read(MATRIX, LIST, TABLE, QUERY);
        assertThat(hardware(inventory).devices())
                .extracting(Device::name)
                .containsExactly("gpu0", "gpu1", "gpu2.0", "gpu2.1", "nic0");
        Device slice = device(inventory, "gpu2.1");
        assertThat(slice.onlyByType()).isTrue();
        assertThat(slice.type()).isEqualTo("1g.5gb");
        assertThat(slice.matchesType("a100")).isFalse();
        assertThat(slice.memoryMib()).isEqualTo(4864);
        assertThat(slice.cpus()).hasToString("4-7,12-15");
        assertThat(device(inventory, "gpu0").pciAddress()).isEqualTo("0000:1a:00.0");
        String export = ClusterFileWriter.write(inventory.view());
        assertThat(exported(QUERY, TABLE + LIST + MATRIX)).isEqualTo(export);
        assertThat(exported(export)).isEqualTo(export);
    }

    @Test
    void aDeviceFileBeatsTheIndex() {
        Inventory inventory = withDeclared(3, QUERY);
        Device first = device(inventory, "gpu0");
        assertThat(first.shards()).isEqualTo(2);
        assertThat(first.type()).isEqualTo("big");
        assertThat(first.model()).isEqualTo("NVIDIA L40S");
        assertThat(first.cpus()).hasToString("4-7,12-15");
        assertThat(inventory.view().host("n1").host().systemCpus()).hasToString("3,7,11,15");
        assertThat(inventory.notes()).isEmpty();
    }

    @Test
    void withNothingSharedTheIndexIsTakenForTheFileAndNoted() {
        Inventory inventory = withDeclared(3, MATRIX);
        assertThat(device(inventory, "gpu0").shards()).isEqualTo(1);
        assertThat(device(inventory, "gpu0").cpus()).hasToString("0-3,8-11");
        assertThat(inventory.notes()).singleElement().asString().contains("/dev/nvidiaN");
    }

    @Test
    void aDeclaredGpuThatIsNotThereIsOutOfService() {
        assertThat(withDeclared(4, MATRIX).view().host("n1").outages())
                .containsExactly(new Outage("gpu3", "declared in gres.conf but not detected"));
    }

    @Test
    void affinitiesSettleHowDeclaredCoresAreNumbered() {
        String alternate =
                MATRIX.replace("0-3,8-11", "0,2,4,6,8,10,12,14")
                        .replace("4-7,12-15", "1,3,5,7,9,11,13,15");
        assertThat(hardware(withDeclared(3, alternate)).cores())
                .allMatch(core -> core.socket() == core.cpus().first() % 2)
                .hasSize(8);
    }

    @Test
    void aClusterFileNamesAndOverlaysTheOnlyHost() {
        Inventory inventory =
                read("hosts: [{name: n7, memory: 64G, busy: {devices: [gpu1]}}]", MATRIX);
        assertThat(inventory.view().host("n7").taken().devices()).containsExactly("gpu1");
        assertThat(hardware(inventory).memoryMib()).hasValue(65_536);
        assertThatThrownBy(() -> read(MATRIX, "hosts: [{name: 'n[1-2]'}]"))
                .hasMessageContaining("HOSTLIST=FILE");
    }

    @Test
    void filesOfDifferentMachinesAreNotMerged() {
        assertThatThrownBy(() -> read(QUERY, LIST.replace("aaaaaaaa", "ffffffff")))
                .hasMessageStartingWith("f1:1: this device has the same index as the one at f0:5");
    }
}
