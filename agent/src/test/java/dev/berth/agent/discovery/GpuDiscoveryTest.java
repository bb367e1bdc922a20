package dev.berth.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

class GpuDiscoveryTest {
    @TempDir static Path built;

    @TempDir Path root;
    private FakeMachine machine;

    @BeforeAll
    static void compileFakeLibrary() throws Exception {
        FakeMachine.compileNvml(built);
    }

    @BeforeEach
    void buildMachine() throws IOException {
        machine = new FakeMachine(root);
        machine.set(
                "BERTH_NVML_LIBRARY",
                Files.copy(built.resolve("nvml.so"), root.resolve("nvml.so")).toString());
    }

    @Test
    void readsEverythingAboutACard() {
        Discovery found =
                discover("pci=0000:3b:00.0 uuid=GPU-abc minor=5 cpus=0-1,4-5,700 mig=0 eccmode=1");
        assertThat(devices(found))
                .containsExactly(
                        Device.builder("gpu0", "gpu")
                                .model("NVIDIA RTX A5000")
                                .uuid("GPU-abc")
                                .pciAddress("0000:3b:00.0")
                                .file("/dev/nvidia5")
                                .index(0)
                                .memoryMib(24564)
                                .shards(24)
                                .cpus(IdSet.of(0, 1, 4, 5))
                                .attribute(Device.CAPABILITY, new Attribute.Decimal(8.6))
                                .attribute("DriverVersion", new Attribute.Decimal(12.4))
                                .attribute("MaxSupportedVersion", new Attribute.Whole(12040))
                                .attribute("ECCEnabled", new Attribute.Truth(true))
                                .build());
        assertThat(found.notes()).isEmpty();
    }

    @Test
    void numbersByAddressWhateverTheOrderOfNvmlOrTheMinors() {
        Discovery found =
                discover(
                        "pci=10000:01:00.0 minor=1 mib=81559",
                        "pci=0000:af:00.0 minor=0 mib=16384",
                        "pci=2000:00:00.0 minor=3 mib=11264",
                        "pci=0000:3b:00.0 minor=2");
        assertThat(devices(found))
                .extracting(
                        device -> device.index().orElseThrow(),
                        Device::pciAddress,
                        Device::file,
                        Device::shards)
                .containsExactly(
                        tuple(0, "0000:3b:00.0", "/dev/nvidia2", 24),
                        tuple(1, "0000:af:00.0", "/dev/nvidia0", 16),
                        tuple(2, "2000:00:00.0", "/dev/nvidia3", 11),
                        tuple(3, "10000:01:00.0", "/dev/nvidia1", 80));
    }

    @Test
    void readsEachLevelOfThePcieTree() {
        Discovery found =
                discover(
                        "pci=0000:06:00.0 path=1.0.0.0",
                        "pci=0000:05:00.0 path=0.1.0.0",
                        "pci=0000:04:00.0 path=0.0.1.0",
                        "pci=0000:03:00.0 path=0.0.0.1",
                        "pci=0000:02:00.0",
                        "pci=0000:01:00.0");
        assertThat(linksOfFirst(found))
                .containsExactly(Link.PIX, Link.PXB, Link.PHB, Link.NODE, Link.SYS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "fail=GetNvLinkRemoteDeviceType:13"})
    void countsDirectNvLinksThatAreUp(String oldDriver) {
        Discovery found =
                discover(
                        "pci=0000:0a:00.0"
                            + " nvlinks=0000:0b:00.0,off,0000:0b:00.0,0000:0c:00.0,0000:ee:00.0 "
                                + oldDriver,
                        "pci=0000:0b:00.0 nvlinks=0000:0a:00.0,0000:0a:00.0",
                        "pci=0000:0c:00.0 nvlinks=0000:0a:00.0",
                        "pci=0000:0d:00.0 nvlinks=0000:ee:00.0");
        assertThat(linksOfFirst(found)).containsExactly(Link.NV2, Link.NV1, Link.PIX);
    }

    @Test
    void throughSwitchesAPairHasTheLinksOfItsPoorerCard() {
        Discovery found =
                discover(
                        "pci=0000:01:00.0 nvlinks=" + "switch,".repeat(18),
                        "pci=0000:02:00.0 nvlinks=" + "switch,".repeat(18),
                        "pci=0000:03:00.0 nvlinks=off," + "switch,".repeat(17),
                        "pci=0000:04:00.0");
        assertThat(linksOfFirst(found)).containsExactly(Link.NV18, Link.NV17, Link.PIX);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GetHandle", "*", "GetPciInfo", "GetName", "GetUUID", "GetMemoryInfo"})
    void aLostCardCostsNeitherTheOthersNorTheirNumbers(String call) {
        Discovery found =
                discover(
                        "pci=0000:01:00.0",
                        "pci=0000:02:00.0 fail=" + call + ":15",
                        "pci=0000:03:00.0");
        assertThat(found.outages()).extracting(Outage::device).containsExactly("gpu1");
        assertThat(found.notes())
                .singleElement()
                .asString()
                .startsWith("gpu1 is out of service")
                .endsWith("GPU is lost.");
        assertThat(devices(found).get(2).pciAddress()).isEqualTo("0000:03:00.0");
        assertThat(found.host().hardware().link("gpu0", "gpu2")).isEqualTo(Link.PIX);
    }

    @Test
    void theKernelDriverNamesAndPlacesALostCard() {
        for (int bus = 1; bus <= 5; bus++) {
            machine.write(
                    "/proc/driver/nvidia/gpus/0000:0" + bus + ":00.0/information",
                    "Model: \t\t Tesla T4\nGPU UUID: \t GPU-????\nDevice Minor: \t " + bus);
        }
        Discovery found =
                discover(
                        "pci=0000:04:00.0 fail=GetHandle:15",
                        "pci=0000:01:00.0 unlisted=1",
                        "pci=0000:02:00.0 fail=GetHandle:4",
                        "pci=0000:03:00.0",
                        "pci=0000:05:00.0");
        assertThat(devices(found))
                .extracting(Device::pciAddress)
                .containsExactly("0000:03:00.0", "0000:04:00.0", "0000:05:00.0");
        assertThat(devices(found).get(1))
                .extracting(Device::model, Device::uuid, Device::file)
                .containsExactly("Tesla T4", "", "/dev/nvidia4");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 17})
    void aCardThatWeMayNotOpenHasNoNumber(int code) {
        Discovery found = discover("pci=0000:01:00.0 fail=GetHandle:" + code, "pci=0000:02:00.0");
        assertThat(devices(found))
                .extracting(Device::name, Device::pciAddress)
                .containsExactly(tuple("gpu0", "0000:02:00.0"));
        assertThat(found.notes()).singleElement().asString().contains("no permission");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GetMemoryInfo:3",
                "GetMinorNumber:3",
                "GetPciInfo:3",
                "GetCpuAffinity:999",
                "GetTopologyCommonAncestor:999",
                "GetNvLinkState:999"
            })
    void aCardServesWithoutWhatItCannotTell(String failure) {
        Discovery found = discover("pci=0000:01:00.0 fail=" + failure, "pci=0000:02:00.0");
        assertThat(devices(found)).hasSize(2);
        assertThat(found.outages()).isEmpty();
    }

    @Test
    void aCardInMigModeIsNotGivenWhole() {
        assertThat(discover("pci=0000:01:00.0 mig=1").outages())
                .singleElement()
                .extracting(Outage::reason)
                .asString()
                .contains("MIG");
    }

    @Test
    void localCpusAreOursOrElseAll() {
        machine.allow("0-1", "0-1");
        machine.write("/sys/bus/pci/devices/0000:03:00.0/local_cpulist", "1,5");
        Discovery found =
                discover(
                        "pci=0000:01:00.0 cpus=0-1,4-5",
                        "pci=0000:02:00.0 cpus=2-3,6-7",
                        "pci=0000:03:00.0");
        assertThat(devices(found))
                .extracting(Device::cpus)
                .containsExactly(IdSet.of(0, 1), IdSet.EMPTY, IdSet.of(1));
        assertThat(found.notes()).anyMatch(note -> note.contains("is local to gpu1,"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2,1 | 1 2",
                "' 0, 2,' | 0 2",
                "0,2,-1,1 | 0 2",
                "1,7,2 | 1",
                "GPU-b,GPU-AA | 0 2",
                "GPU-a,2 | ''",
                "'' | ''",
                "NoDevFiles | ''"
            })
    void honoursItsOwnVisibleDevicesAndKeepsTheNumbers(String variable, String expected) {
        machine.set("CUDA_VISIBLE_DEVICES", variable);
        Discovery found =
                discover(
                        "pci=0000:03:00.0 uuid=GPU-bb",
                        "pci=0000:01:00.0 uuid=GPU-aa",
                        "pci=0000:02:00.0 uuid=GPU-ab");
        assertThat(
                        String.join(
                                " ",
                                devices(found).stream()
                                        .map(device -> String.valueOf(device.index().orElseThrow()))
                                        .toList()))
                .isEqualTo(expected);
        assertThat(found.notes()).singleElement().asString().contains("CUDA_VISIBLE_DEVICES");
    }

    @Test
    void saysHowItReadNumbersThatCudaMightReadOtherwise() {
        machine.set("CUDA_VISIBLE_DEVICES", "0");
        assertThat(discover("pci=0000:01:00.0 name=Tesla_T4", "pci=0000:02:00.0").notes())
                .last()
                .asString()
                .contains("PCI order");
        machine.set("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        assertThat(machine.discover().notes()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "fail=Init:9, is not loaded",
        "fail=Init:18, differ in version",
        "fail=GetCount:999, Unknown Error",
        "'', found none"
    })
    void aDriverWithoutCardsGetsOneNote(String driver, String words) {
        Discovery found = discover("driver " + driver);
        assertThat(devices(found)).isEmpty();
        assertThat(found.notes())
                .singleElement()
                .asString()
                .startsWith("No NVIDIA GPUs: ")
                .contains(words);
    }

    @Test
    void aWrongLibraryGetsOneNote() {
        machine.set("BERTH_NVML_LIBRARY", root + "/missing.so");
        assertThat(machine.discover().notes())
                .singleElement()
                .asString()
                .contains("missing.so cannot be loaded");
        machine.set(
                "BERTH_NVML_LIBRARY",
                Path.of(System.getProperty("java.home"), "lib/libjava.so").toString());
        assertThat(machine.discover().notes())
                .singleElement()
                .asString()
                .contains("has no nvmlInit_v2");
    }

    @Test
    void aDriverThatHangsIsGivenUp() {
        machine.write("/nvml.so.scenario", "driver delay=100000");
        assertThat(machine.discover(Duration.ofSeconds(1)).notes())
                .containsExactly("No NVIDIA GPUs: the driver did not answer in 1 s.");
    }

    @ParameterizedTest
    @CsvSource({
        "/etc/ld.so.cache, libnvidia-ml.so.1",
        "/usr/lib64/libnvidia-ml.so.1, libnvidia-ml.so.1",
        "/mine/libnvidia-ml.so.1, libnvidia-ml.so.1",
        "/run/opengl-driver/lib/libnvidia-ml.so.1, /run/opengl-driver/lib/libnvidia-ml.so.1"
    })
    void findsTheLibraryWithoutLoadingIt(String file, String expected) {
        Map<String, String> environment = Map.of("LD_LIBRARY_PATH", "/other:/mine");
        assertThat(NvmlLocation.find(new SystemFiles(root), environment)).isEmpty();
        machine.write(file, "\0libc.so.6\0/somewhere/libnvidia-ml.so.1\0");
        assertThat(NvmlLocation.find(new SystemFiles(root), environment)).hasValue(expected);
    }

    private Discovery discover(String... scenario) {
        machine.write("/nvml.so.scenario", String.join("\n", scenario));
        return machine.discover();
    }

    private static List<Device> devices(Discovery found) {
        return found.host().hardware().devices();
    }

    private static List<Link> linksOfFirst(Discovery found) {
        return devices(found).stream()
                .skip(1)
                .map(other -> found.host().hardware().link("gpu0", other.name()))
                .toList();
    }
}
