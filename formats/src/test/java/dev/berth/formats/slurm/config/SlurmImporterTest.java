package dev.berth.formats.slurm.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

class SlurmImporterTest {
    private final Map<String, String> files = new HashMap<>();

    private static String sample(String name) {
        try {
            return Files.readString(Path.of("src/test/resources/importers", name));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Optional<Source> open(String name) {
        return Optional.ofNullable(files.get(name))
                .map(text -> new Source(name, text, List.of(), this::open));
    }

    private Inventory read(String text) {
        files.put("slurm.conf", text);
        return ClusterSources.inventory(List.of(open("slurm.conf").orElseThrow()));
    }

    private static List<Device> devices(Inventory inventory) {
        return inventory.view().host(0).host().hardware().devices();
    }

    @Test
    void readsTheThreeFilesTogether() {
        files.put("gres.conf", sample("slurm-gres.conf"));
        files.put("topology.conf", sample("slurm-topology.conf"));
        Inventory inventory = read(sample("slurm.conf"));
        ClusterView view = inventory.view();
        Host gpu = view.host("gpu2").host();
        assertThat(devices(inventory))
                .extracting(device -> device.cpus() + " " + device.shards())
                .containsExactly("0-3,8-11 8", "4-7,12-15 8");
        assertThat(gpu.hardware().link("gpu0", "gpu1")).isEqualTo(Link.NV4);
        assertThat(gpu.systemCpus()).hasToString("7,15");
        assertThat(gpu.systemMemoryMib()).isEqualTo(1000);
        assertThat(view.host("cpu1").host().hardware().memoryMib()).hasValue(32000);
        assertThat(view.host("cpu2").outages())
                .containsExactly(Outage.ofHost("DRAIN in Slurm: new fan"));
        Partition partition = view.cluster().partition("gpu").orElseThrow();
        assertThat(partition.hosts()).containsExactly("gpu1", "gpu2");
        assertThat(partition.maxTime()).hasValue(Duration.ofDays(1));
        assertThat(partition.defaults().cpusPerGpu()).isEqualTo(4);
        assertThat(view.cluster().defaultPartition().orElseThrow().maxTime()).isEmpty();
        assertThat(view.cluster().settings().defaults().memoryPerCpuMib()).isEqualTo(2000);
        assertThat(view.cluster().switches()).hasSize(3);
    }

    @Test
    void takesTheFirstJobIdAndOnlyNotesTheSitesScripts() {
        Inventory inventory =
                read(
                        "firstjobid=5000\n"
                                + "Prolog=/etc/slurm/pre\n"
                                + "Epilog=/etc/slurm/post\n"
                                + "NodeName=n CPUs=4");
        assertThat(inventory.view().cluster().settings().carried())
                .isEqualTo(Map.of("first_job_id", "5000"));
        assertThat(inventory.notes())
                .anyMatch(
                        note ->
                                note.contains("'/etc/slurm/pre' was not imported")
                                        && note.contains("'prolog'"))
                .anyMatch(
                        note ->
                                note.contains("'/etc/slurm/post' was not imported")
                                        && note.contains("'epilog'"));
    }

    @Test
    void readsGresAndTopologyAlone() {
        assertThat(devices(read(sample("slurm-gres.conf")))).hasSize(2);
        assertThat(read(sample("slurm-topology.conf")).view().hosts()).hasSize(4);
        assertThat(
                        devices(
                                read(
                                        "Name=gpu Type=1g.5gb"
                                            + " MultipleFiles=/dev/nvidia0,/dev/nvidia-caps/nvidia-cap[3-4]")))
                .extracting(device -> device.file() + " " + device.onlyByType())
                .containsExactly("/dev/nvidia-caps/nvidia-cap3 true");
    }

    @Test
    void findsAnAbsoluteIncludeBesideTheCopy() {
        files.put("lab-nodes.conf", "NodeName=n[1-3] CPUs=4");
        Inventory inventory = read("ClusterName=lab\ninclude /etc/slurm/%c-nodes.conf");
        assertThat(inventory.view().hosts()).hasSize(3);
        assertThat(inventory.notes())
                .anyMatch(note -> note.contains("in place of /etc/slurm/lab-nodes.conf"));
    }

    @Test
    void keepsADeviceThatOnlyGresConfListsOutOfService() {
        files.put("gres.conf", "Name=gpu File=/dev/nvidia[0-2]");
        assertThat(read("NodeName=n CPUs=4 Gres=gpu:2").view().host(0).outages())
                .containsExactly(new Outage("gpu2", SlurmImporter.UNCOUNTED));
    }

    @Test
    void readsEveryFormOfScontrolAlike() {
        String text = sample("scontrol-show-node.txt");
        HostView host = read(text).view().host(0);
        assertThat(host.taken().devices()).containsExactly("gpu2");
        assertThat(host.taken().shares()).isEqualTo(Map.of("gpu1", 3L));
        assertThat(host.taken().cpus().size()).isEqualTo(4);
        assertThat(host.taken().memoryMib()).isEqualTo(8000);
        assertThat(host.host().hardware().devices().getFirst().cpus()).hasToString("4-7,12-15");
        assertThat(host.outages())
                .containsExactly(Outage.ofHost("MIXED+DRAIN in Slurm: State=odd fan"));
        assertThat(read(text.replaceAll("\n +", " ")).view().host(0)).isEqualTo(host);
        assertThat(read(sample("scontrol-show-node.json")).view().host(0)).isEqualTo(host);
    }

    @Test
    void aPoweredDownNodeIsInService() {
        String text = sample("scontrol-show-node.txt").replace("MIXED+DRAIN", "IDLE+POWERED_DOWN");
        assertThat(read(text).view().host(0).isInService()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    NodeName=n CPUs=4;RealMemory=9           | slurm.conf:2: RealMemory= cannot start a line
                    NodeName=n Gres=gpu:a:b:2                | slurm.conf:1: Gres: 'gpu:a:b:2' is not
                    NodeName=n Gres=gpu:2, shard:4           | is not Key=value
                    NodeName=n Gres=gpu:99999                | too many
                    NodeName=n Sockets=999 CoresPerSocket=99 | at most 8192 CPUs
                    FirstJobId=soon;NodeName=n CPUs=4        | slurm.conf:1: FirstJobId:
                    Include slurm.conf                       | includes itself
                    Include nodes.conf                       | file 'nodes.conf' was not found
                    SwitchName=a Switches=a                  | a loop
                    NodeName=n CPUTot=4                      | this node has no Gres=
                    JobId=7 JobName=x                        | does not describe hosts
                    {"jobs": [{"job_state": "RUNNING"}]}     | a list of Slurm jobs
                    """)
    void namesWhatItCannotRead(String text, String message) {
        assertThatThrownBy(() -> read(text.replace(';', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
