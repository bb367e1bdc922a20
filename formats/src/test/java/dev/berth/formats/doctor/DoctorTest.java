package dev.berth.formats.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.config.SlurmExport;
import dev.berth.formats.tree.YamlWriter;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Optional;

class DoctorTest {
    /** Neighbouring CPU numbers are on different sockets, and the second card is the odd one. */
    private static final String HARDWARE =
            """
            hosts:
              - name: n[1-2]
                sockets: 2
                cores_per_socket: 2
                threads_per_core: 2
                cpu_numbering: sockets_alternate
                memory: 8000
                devices:
                  - {kind: gpu, model: NVIDIA L40, memory: 48G, cpus: "0,2,4,6"}
                  - {kind: gpu, model: Tesla P4, memory: 8G, cpus: "1,3,5,7"}
                  - {kind: gpu, model: NVIDIA L40, memory: 48G, cpus: "1,3,5,7"}
                links: [{between: [gpu0, gpu2], link: NV2}]
            """;

    private static final String SOUND =
            """
            GresTypes=gpu,shard
            NodeName=n[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000 Gres=gpu:l40:2,gpu:p4:1,shard:13
            PartitionName=p Nodes=n[1-2]
            AutoDetect=nvml
            Name=gpu Type=l40 File=/dev/nvidia0 Cores=0-1 Links=-1,0,2
            Name=gpu Type=p4 File=/dev/nvidia1 Cores=2-3 Links=0,-1,0
            Name=gpu Type=l40 File=/dev/nvidia2 Cores=2-3 Links=2,0,-1
            Name=shard Count=12 File=/dev/nvidia[0,2]
            Name=shard Count=1 File=/dev/nvidia1
            """;

    private static Source source(String name, String text) {
        return Source.of(name, text.getBytes(UTF_8));
    }

    private static ClusterView view(String text) {
        return ClusterSources.read(List.of(source("lab.yaml", text)));
    }

    private static Diagnosis examine(String slurm) {
        return Doctor.examine(
                List.of(source("s.conf", slurm), source("lab.yaml", HARDWARE)), Optional.empty());
    }

    @Test
    void aCleanClusterSaysSo() {
        assertThat(examine(SOUND).text()).startsWith("No faults found on 2 hosts.");
        assertThat(Doctor.examine(view(HARDWARE), Holders.NONE).json())
                .startsWith("{\"findings\":[]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    p4                | TeslaP4           | booked on /dev/nvidia2 run on /dev/nvidia1 | Type=tesla_p4 File=/dev/nvidia1
                    AutoDetect=nvml   | AutoDetect=off    | puts 6 shards on a card of 1 | Gres=gpu:3,shard:13
                    gpu:l40:2         | gpu:l40:1         | gres.conf lists gpu:l40:2    | Gres=gpu:l40:2,gpu:p4:1,shard:13
                    gpu:l40:2         | gpu:l40:3         | 4 GPUs declared and 3        | Gres=gpu:l40:2,gpu:p4:1,shard:13
                    Cores=0-1         | Cores=0,2,4,6     | gives thread numbers         | s.conf:5: write: Name=gpu Type=l40 File=/dev/nvidia0 Cores=0-1
                    Cores=0-1         | Cores=0,2         | the kernel's CPU numbers     | Cores=0-1
                    Cores=0-1         | Cores=2-3         | beside cores 0-1             | Cores=0-1
                    Links=0,-1,0      | Links=0,0,0       | exactly one -1               | Links=0,-1,0
                    Links=-1,0,2      | Links=-1,0,4      | disagrees                    | Links=-1,0,2
                    shard:13          | shard:14          | add up to 13                 | shard:13
                    Count=1 File      | Count=6 File      | do not follow                | s.conf:9: write: Name=shard Count=1
                    Type=p4           | Type=p4 Count=2   | Count=2 stands beside 1      | Type=p4 File
                    RealMemory=8000   | ''                | no RealMemory                | RealMemory=8000
                    RealMemory=8000   | RealMemory=9000   | low memory                   | RealMemory=8000
                    RealMemory        | RealMemroy        | is not a key                 | RealMemory=8000
                    CoresPerSocket=2  | CoresPerSocket=4  | the host has 2x2x2           | CoresPerSocket=2
                    GresTypes=gpu,    | GresTypes=        | does not list gpu            | GresTypes=shard,gpu
                    Nodes=n[1-2]      | Nodes=n1          | in no partition              | s.conf:3: write: PartitionName=p Nodes=n1,n2
                    Sockets=2         | Sockets=2 CoreSpecCount=4 | Every core is kept   | CoreSpecCount=1
                    """)
    void namesTheFaultAndCorrectsTheLine(String right, String wrong, String message, String fix) {
        assertThat(examine(SOUND.replace(right, wrong)).findings())
                .anySatisfy(
                        finding -> {
                            assertThat(finding.message()).contains(message);
                            assertThat(String.join(" ", finding.fixes()).replace("\n ", ""))
                                    .contains(fix);
                        });
    }

    @Test
    void splitsALineToAddWhatIsMissing() {
        List<Finding> findings =
                Doctor.examine(
                                List.of(
                                        source(
                                                "gres.conf",
                                                "NodeName=n[1-2] Name=gpu File=/dev/nvidia[0-1]")),
                                Optional.of(view(HARDWARE)))
                        .findings();
        assertThat(findings).extracting(Finding::hosts).containsOnly(List.of("n1", "n2"));
        assertThat(findings)
                .extracting(Finding::message)
                .satisfiesExactly(
                        message -> assertThat(message).contains("No job can get gpu2 (NVIDIA L40)"),
                        message -> assertThat(message).contains("no Cores="),
                        message -> assertThat(message).contains("no Links="));
        assertThat(findings.getLast().fixes())
                .containsExactly(
                        """
                        gres.conf:1: write:
                          NodeName=n[1-2] Name=gpu File=/dev/nvidia0 Cores=0-1 Links=-1,0,2
                          NodeName=n[1-2] Name=gpu File=/dev/nvidia1 Cores=2-3 Links=0,-1,0\
                        """);
    }

    @Test
    void reportsWhatIsOutOfServiceOrUnlikeTheFile() {
        Diagnosis fenced =
                Doctor.examine(
                        view(HARDWARE.replace("memory: 8G", "out_of_service: off the bus")),
                        Holders.NONE);
        assertThat(fenced.errors()).isEqualTo(1);
        assertThat(fenced.text())
                .contains("error on n[1-2]", "gpu1 is out of service", "off the bus");
        assertThat(
                        Doctor.examine(
                                        List.of(source("a.yaml", HARDWARE.replace("P4", "T4"))),
                                        Optional.of(view(HARDWARE)))
                                .text())
                .contains("gpu1 (Tesla T4) is declared", "gpu1 (Tesla P4) is detected");
    }

    @Test
    void theExportHasNoFault() {
        String export = SlurmExport.write(view(HARDWARE).cluster());
        assertThat(export)
                .contains(
                        "NodeName=n[1-2] Name=gpu Type=tesla_p4 File=/dev/nvidia1 Cores=2-3"
                                + " Links=0,-1,0\n");
        assertThat(examine(export).findings()).isEmpty();
        ClusterView shared =
                view(HARDWARE.replace("48G", "48G, shards: 6").replace(" 8G", " 8G, shards: 1"));
        export = SlurmExport.write(shared.cluster());
        assertThat(export).contains("Gres=gpu:3,shard:13", "# No types");
        assertThat(examine(export).findings()).isEmpty();
    }

    @Test
    void theYamlExportReadsBackTheSame() {
        String json =
                ClusterFileWriter.write(
                        view(
                                HARDWARE.replace("Tesla P4", "'no: \"é\" #1'")
                                        + "partitions: [{name: 'null'}]"));
        assertThat(ClusterFileWriter.write(view(YamlWriter.ofJson(json, "hosts")))).isEqualTo(json);
    }
}
