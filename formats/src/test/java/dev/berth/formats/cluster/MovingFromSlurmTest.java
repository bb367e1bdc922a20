package dev.berth.formats.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.doctor.Doctor;
import dev.berth.formats.doctor.Holders;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.tree.YamlWriter;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Slurm's files become a configuration that is laid over the hardware that hosts discover. */
final class MovingFromSlurmTest {
    private static final Source SLURM =
            source(
                    "slurm.conf",
                    """
                    GresTypes=gpu,fpga
                    FirstJobId=70000
                    NodeName=n[1-2] CPUs=4 Gres=gpu:big:2,fpga:1 Features=fast
                    NodeName=n3 CPUs=4 Gres=gpu:t4:1,gpu:a30:1 State=DRAIN Reason="bad fan"
                    PartitionName=batch Nodes=n[1-4] Default=YES MaxTime=60 AllowGroups=ALL
                    PartitionName=own Nodes=n1 AllowAccounts=speech RootOnly=NO
                    NodeName=n4 CPUs=4
                    """);

    private final String written =
            YamlWriter.ofJson(
                    ConfigurationWriter.write(ClusterSources.read(List.of(SLURM))), "joined");
    private final MachineConfiguration site =
            MachineConfiguration.read(source("site.yaml", written));

    private static Source source(String name, String text) {
        return Source.of(name, text.getBytes(UTF_8));
    }

    private static Host found(String name) {
        return Host.of(
                name,
                Hardware.builder()
                        .cores(1, 8, 1)
                        .device(Device.builder("gpu0", "gpu").model("NVIDIA A30").build())
                        .device(Device.builder("gpu1", "gpu").model("Tesla T4").build())
                        .build());
    }

    @Test
    void theControllerAndAJoinedHostKeepTheirFeaturesTypesAndPartitions() {
        assertThat(written).contains("n[1-2]", "70000").doesNotContain("cores");
        for (ClusterView view :
                List.of(
                        site.apply(found("n1"), List.of()),
                        site.forJoined(Optional.empty()).apply(found("n2"), List.of()))) {
            Host host = view.host(0).host();
            assertThat(host.features()).containsExactly("fast");
            assertThat(host.hardware().cpus().size()).isEqualTo(8);
            assertThat(host.hardware().devices())
                    .extracting(device -> device.kind() + ":" + device.type())
                    .containsExactly("gpu:big", "gpu:big", "fpga:");
            assertThat(view.cluster().defaultPartition().orElseThrow().maxTime())
                    .contains(Duration.ofHours(1));
        }
    }

    @Test
    void aDrainedNodeJoinsOutOfServiceAndMixedCardsKeepTheirTypesInAnyOrder() {
        ClusterView view = site.forJoined(Optional.empty()).apply(found("n3"), List.of());
        assertThat(view.host(0).isInService()).isFalse();
        assertThat(view.host(0).host().hardware().devices())
                .extracting(Device::type)
                .containsExactly("a30", "t4");
        assertThat(Doctor.examine(view, Holders.NONE).text())
                .contains(
                        "bad fan",
                        "site.yaml:",
                        "berth reload",
                        "has not joined",
                        "0 errors and 2 warnings");
    }

    @Test
    void aRuleOfAccessIsNotDroppedInSilence() {
        assertThat(ClusterSources.inventory(List.of(SLURM)).notes())
                .contains("These limits in Slurm's files are not applied: AllowAccounts.");
    }

    @Test
    void slurmsFileIsNotTakenForAConfiguration() {
        assertThatThrownBy(() -> MachineConfiguration.read(SLURM))
                .hasMessageContaining("berth inventory --cluster slurm.conf --format=config");
    }
}
