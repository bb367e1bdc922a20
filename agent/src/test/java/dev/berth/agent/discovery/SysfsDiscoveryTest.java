package dev.berth.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

class SysfsDiscoveryTest {
    @TempDir Path root;
    private FakeMachine machine;
    private SysfsListing sysfs;

    @BeforeEach
    void buildMachine() {
        machine = new FakeMachine(root);
        sysfs = new SysfsListing(root, machine);
    }

    @Test
    void findsPhysicalNicsWithRdmaFirst() throws IOException {
        sysfs.lay("nics.txt");
        machine.write(
                "/usr/share/hwdata/pci.ids",
                "1000  Other\n\t1533  Wrong\n8086  Intel\n# A remark\n\t1533  I210 Gigabit");
        Discovery found = machine.discover();
        assertThat(found.host().hardware().devices())
                .extracting(Device::name, Device::model, Device::pciAddress, Device::onlyByType)
                .containsExactly(
                        tuple("nic0", "Mellanox ConnectX-6", "0000:14:00.0", false),
                        tuple("nic1", "Mellanox ConnectX-6", "0000:14:00.1", false),
                        tuple("nic2", "Mellanox ConnectX-7", "0000:18:00.0", false),
                        tuple("nic3", "Mellanox ConnectX-5", "0000:81:00.0", false),
                        tuple("nic4", "I210 Gigabit", "0000:01:00.0", true));
        assertThat(found.host().hardware().devices().getFirst().attributes())
                .isEqualTo(
                        Map.of(
                                "rdma_device",
                                new Attribute.Text("mlx5_0"),
                                "interface",
                                new Attribute.Text("ib0")));
        assertThat(found.outages()).containsExactly(new Outage("nic1", "its link is down"));
    }

    @Test
    void linksGpusAndNicsEvenWhenOnlyOneSocketIsOurs() throws Exception {
        sysfs.lay("nics.txt");
        machine.allow("0-1", "0");
        machine.set("BERTH_NVML_LIBRARY", FakeMachine.compileNvml(root).toString());
        machine.write("/nvml.so.scenario", "pci=0000:13:00.0\npci=0000:17:00.0");
        Hardware hardware = machine.hardware();
        assertThat(Stream.of("nic0", "nic2", "nic3", "nic4").map(nic -> hardware.link("gpu0", nic)))
                .containsExactly(Link.PIX, Link.PHB, Link.SYS, Link.NODE);
        assertThat(hardware.link("gpu1", "nic0")).isEqualTo(Link.PXB);
    }

    @Test
    void aNicThatVanishesKeepsItsNameAndSoDoTheOthers() throws IOException {
        sysfs.lay("nics.txt");
        try (Machine watched = machine.open(Duration.ZERO, Duration.ZERO)) {
            Discovery before = watched.discover();
            Files.delete(root.resolve("sys/class/infiniband/mlx5_2/device"));
            Discovery after = watched.discover();
            assertThat(after.host()).isEqualTo(before.host());
            assertThat(after.outages()).extracting(Outage::device).containsExactly("nic1", "nic2");
        }
    }

    @Test
    void readsAmdCardsInRocmsOrder() throws IOException {
        sysfs.lay("amd.txt");
        Discovery found = machine.discover();
        Hardware hardware = found.host().hardware();
        assertThat(hardware.devices().getFirst())
                .isEqualTo(
                        Device.builder("gpu0", "gpu")
                                .index(0)
                                .model("AMD Instinct MI210")
                                .uuid("GPU-fedcba9876543210")
                                .pciAddress("0000:c5:00.0")
                                .file("/dev/dri/renderD128")
                                .memoryMib(65520)
                                .shards(64)
                                .cpus(IdSet.of(2, 3, 6, 7))
                                .build());
        assertThat(hardware.devices())
                .extracting(Device::pciAddress)
                .containsExactly("0000:c5:00.0", "0000:21:00.0", "0000:22:00.0", "0000:c6:00.0");
        assertThat(Stream.of("gpu1", "gpu2", "nic0").map(other -> hardware.link("gpu0", other)))
                .containsExactly(Link.NV2, Link.PIX, Link.PIX);
        assertThat(hardware.link("gpu1", "gpu2")).isEqualTo(Link.PHB);
        assertThat(found.notes()).isEmpty();
    }

    @Test
    void watchesAmdCards() throws IOException {
        sysfs.lay("amd.txt");
        try (Machine watched = machine.open(Duration.ZERO, Duration.ZERO)) {
            Discovery well = watched.discover();
            assertThat(watched.sample())
                    .containsExactly(
                            new CardUse(
                                    "gpu0",
                                    OptionalInt.of(37),
                                    3072,
                                    List.of(new CardProcess(77, "python", 2048, false))));
            machine.write("/sys/bus/pci/devices/0000:21:00.0/ras/umc_err_count", "ue: 1\nce: 9");
            assertThat(watched.discover().outages())
                    .extracting(Outage::device)
                    .containsExactly("gpu1");
            machine.write("/sys/bus/pci/devices/0000:21:00.0/ras/umc_err_count", "ue: 0\nce: 9");
            assertThat(watched.discover()).isEqualTo(well);
        }
    }

    @Test
    void takesOnlyTheAmdCardsThatAreOurs() throws IOException {
        sysfs.lay("amd.txt");
        Files.delete(root.resolve("dev/dri/renderD128"));
        machine.set("ROCR_VISIBLE_DEVICES", "1");
        Discovery found = machine.discover();
        assertThat(found.host().hardware().devices())
                .filteredOn(Device::isGpu)
                .extracting(Device::name, Device::pciAddress)
                .containsExactly(tuple("gpu1", "0000:22:00.0"));
        assertThat(found.notes()).hasSize(2);
    }

    @Test
    void partitionsAreGpusAndBuiltInGraphicsAreNotGivenUnasked() throws IOException {
        sysfs.lay("amd.txt");
        sysfs.add("kfd 11 simd_count=152 location_id=8705 drm_render_minor=131 unique_id=7");
        sysfs.add("files /dev/dri renderD131=");
        sysfs.add("files /sys/bus/pci/devices/0000:21:00.0 mem_info_vram_total=536870912");
        Hardware hardware = machine.hardware();
        assertThat(hardware.link("gpu2", "gpu3")).isEqualTo(Link.NV18);
        assertThat(hardware.link("gpu1", "gpu3")).isEqualTo(Link.PHB);
        assertThat(hardware.devices())
                .filteredOn(Device::onlyByType)
                .extracting(Device::name)
                .containsExactly("gpu1");
    }
}
