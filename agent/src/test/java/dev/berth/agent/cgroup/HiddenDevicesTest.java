package dev.berth.agent.cgroup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.agent.discovery.ControlGroups;
import dev.berth.agent.discovery.DeviceNodes;
import dev.berth.agent.discovery.DeviceNodes.Node;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** With device nodes of its own, whose major numbers no driver has. */
final class HiddenDevicesTest {
    @TempDir Path root;

    private Process shell(String script) throws IOException {
        return new ProcessBuilder("sh", "-ec", script)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .start();
    }

    @BeforeEach
    void makeNodes() throws Exception {
        assumeTrue(
                shell(
                                        """
                                        mkdir -p dev/nvidia-caps dev/dri dev/infiniband proc/driver/nvidia-caps
                                        mknod dev/nvidia0 c 60 0
                                        mknod dev/nvidia1 c 60 1
                                        mknod dev/dri/renderD128 c 61 128
                                        for n in 12 13 4321 4322; do mknod dev/nvidia-caps/nvidia-cap$n c 62 $n; done
                                        printf 'gpu1/%s/access %s\\n' gi1 12 gi1/ci0 13 gi2 4321 gi2/ci1 4322 >proc/driver/nvidia-caps/mig-minors
                                        for n in 0 1; do
                                          mkdir -p sys/bus/pci/devices/0000:0$n:00.0/infiniband_verbs/uverbs$n
                                          mknod dev/infiniband/uverbs$n c 63 $n
                                        done
                                        """)
                                .waitFor()
                        == 0);
    }

    private HiddenDevices from(String... booked) {
        Hardware hardware =
                Hardware.builder()
                        .devices(
                                List.of(
                                        gpu("gpu0", "/dev/nvidia0"),
                                        gpu("gpu1", "/dev/nvidia1"),
                                        gpu("gpu1-mig1", "/dev/nvidia1"),
                                        gpu("gpu1-mig2.1", "/dev/nvidia1"),
                                        gpu("gpu2", "/dev/dri/renderD128"),
                                        gpu("gpu3", "/dev/absent"),
                                        Device.builder("nic0", Device.NIC)
                                                .pciAddress("0000:00:00.0")
                                                .build(),
                                        Device.builder("nic1", Device.NIC)
                                                .pciAddress("0000:01:00.0")
                                                .dedicated(true)
                                                .build()))
                        .build();
        return HiddenDevices.of(hardware, List.of(booked), new DeviceNodes(root));
    }

    private static Device gpu(String name, String file) {
        return Device.builder(name, Device.GPU).file(file).build();
    }

    @Test
    void aSliceKeepsItsCardAndLosesTheOtherSlicesAndADedicatedNic() {
        HiddenDevices hidden = from("gpu1-mig1");
        assertThat(hidden.names()).containsExactlyInAnyOrder("gpu0", "gpu1-mig2.1", "gpu2", "nic1");
        assertThat(hidden.nodes())
                .containsExactlyInAnyOrder(
                        new Node(60, 0),
                        new Node(62, 4321),
                        new Node(62, 4322),
                        new Node(61, 128),
                        new Node(63, 1));
        assertThat(from("gpu2", "nic1").nodes())
                .contains(new Node(60, 1), new Node(62, 12), new Node(62, 13))
                .doesNotContain(new Node(61, 128), new Node(63, 0), new Node(63, 1));
    }

    @Test
    void theFilterOfVersion2DeniesJustThoseNodes() throws Exception {
        // No hierarchy of v1 has this name.
        Optional<Path> own =
                ControlGroups.ofThisProcess().folder("unified").filter(Files::isWritable);
        assumeTrue(own.isPresent());
        Cgroup cgroup = new Cgroup(own.get()).child("berth-" + root.getFileName()).create();
        try {
            Restrictions.devices(Hierarchy.UNIFIED, cgroup, from("gpu1-mig1").nodes());
            Process reader =
                    shell(
                            "echo $$ >"
                                    + cgroup.folder().resolve(Cgroup.PROCESSES)
                                    + "; LC_ALL=C cat dev/nvidia? dev/nvidia-caps/* 2>&1 | grep"
                                    + " 'not permitted'");
            assertThat(reader.inputReader().lines().map(line -> line.split(": ", -1)[1]))
                    .containsExactly(
                            "dev/nvidia0",
                            "dev/nvidia-caps/nvidia-cap4321",
                            "dev/nvidia-caps/nvidia-cap4322");
            reader.waitFor();
        } finally {
            assertThat(Confinement.persist(cgroup::remove)).isTrue();
        }
    }
}
