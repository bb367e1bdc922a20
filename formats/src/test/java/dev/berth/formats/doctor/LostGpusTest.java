package dev.berth.formats.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.inventory.Source;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

class LostGpusTest {
    private static String resource(String name) throws IOException {
        try (InputStream in =
                Objects.requireNonNull(LostGpusTest.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String discovery(String host) throws IOException {
        return resource("/condor/slot-share-hosts.tsv")
                .lines()
                .filter(line -> line.startsWith(host))
                .findFirst()
                .orElseThrow()
                .substring(host.length());
    }

    private static Diagnosis examine(String... texts) {
        return Doctor.examine(
                IntStream.range(0, texts.length)
                        .mapToObj(at -> Source.of("f" + at, texts[at].getBytes(UTF_8)))
                        .toList(),
                Optional.empty());
    }

    /** The rows were recorded on real pools. */
    @ParameterizedTest
    @CsvFileSource(resources = "/condor/slot-share.tsv", delimiter = '\t', numLinesToSkip = 1)
    void theArithmeticIsHtcondors(
            String version, String host, String share, int total, int given, @Nullable String lost)
            throws IOException {
        List<Finding> findings =
                examine(discovery(host), "NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = " + share).findings();
        assertThat(findings).hasSize(given < total ? 1 : 0);
        if (lost != null) {
            String message = findings.getFirst().message();
            assertThat(message)
                    .startsWith((total - given) + " of " + total + " GPUs")
                    .contains("SLOT_TYPE_1=" + share);
            String named =
                    message.replaceFirst(
                            ".*(Left out:|%s leaves out) ([^;.]+).*"
                                    .formatted(version.substring(0, 2)),
                            "$2");
            assertThat(named).isEqualTo(lost.replace(",", " and "));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    NUM_SLOTS_TYPE_1=1;SLOT_TYPE_1=95%                          | 1 of 10 | SLOT_TYPE_1 = 95%, gpus=100%
                    NUM_SLOTS_TYPE_1=1;SLOT_TYPE_1=70%                          | 3 of 10 | SLOT_TYPE_1 = 70%, gpus=100%
                    NUM_SLOTS_TYPE_1=1;S=90%;SLOT_TYPE_1=cpus=2,GPUs = $(S)     | 1 of 10 | SLOT_TYPE_1 = cpus=2,gpus=100%
                    use feature : PartitionableSlot(1, 95%)                     | 1 of 10 | SLOT_TYPE_1 = 95%, gpus=100%
                    NUM_SLOTS_TYPE_1=4;SLOT_TYPE_1=25%                          | 2 of 10 | SLOT_TYPE_1 = 25%, gpus=auto
                    NUM_SLOTS_TYPE_1=3;SLOT_TYPE_1=1/$(NUM_SLOTS_TYPE_1)        | 1 of 10 | SLOT_TYPE_1 = 1/$(NUM_SLOTS_TYPE_1), gpus=auto
                    NUM_SLOTS_TYPE_1=4;SLOT_TYPE_1=cpus=1,gpus=3                | 1 of 10 | SLOT_TYPE_1 = cpus=1,gpus=auto
                    use feature : StaticSlots(1, 2, gpus=0), PartitionableSlot(2, 3/4) | 3 of 10 | SLOT_TYPE_2 = 3/4, gpus=auto
                    NUM_SLOTS_TYPE_1=1;SLOT_TYPE_1=95%;OFFLINE_MACHINE_RESOURCE_GPUs=GPU-19994730 | 1 of 9 | SLOT_TYPE_1 = 95%, gpus=100%
                    """)
    void aLossIsFoundAndItsFixCuresIt(String settings, String loss, String fix) throws IOException {
        String configuration = settings.replace(';', '\n') + "\n";
        Finding finding = examine(discovery("10-mixed"), configuration).findings().getFirst();
        assertThat(finding.message()).contains(loss);
        assertThat(finding.fixes().getFirst()).startsWith("f1:").endsWith("\n  " + fix);
        assertThat(examine(discovery("10-mixed"), configuration + fix).errors()).isZero();
    }

    /** A real pool gave out every card with each of these. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    NUM_SLOTS=4
                    SLOT_TYPE_1=95%
                    NUM_SLOTS_TYPE_1=4;SLOT_TYPE_1=cpus=1
                    NUM_SLOTS_TYPE_1=12;SLOT_TYPE_1=cpus=1
                    NUM_SLOTS_TYPE_1=1;SLOT_TYPE_1=cpus=2,gpus=3;NUM_SLOTS_TYPE_2=2;SLOT_TYPE_2=cpus=2
                    """)
    void gpusThatNoTypeNamesAreDealtOut(String settings) throws IOException {
        assertThat(examine(discovery("10-mixed"), settings.replace(';', '\n')).findings())
                .isEmpty();
    }

    @Test
    void theAdsAloneShowTheCardAndTheShare() throws IOException {
        List<Finding> findings = examine(resource("/importers/condor-status.txt")).findings();
        assertThat(findings).hasSize(1);
        assertThat(findings.getFirst().hosts()).containsExactly("ash");
        assertThat(findings.getFirst().message())
                .contains("1 of 3 GPUs", "SLOT_TYPE_1=95%", "Left out: GPU-77a0c5e9.");
        assertThat(findings.getFirst().fixes().getFirst()).endsWith("SLOT_TYPE_1 = 95%, gpus=100%");
    }

    @Test
    void aCardThatNoConstraintAdmitsIsLost() throws IOException {
        Diagnosis diagnosis =
                examine(
                        resource("/importers/condor-discovery-nested.txt"),
                        "NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = cpus=2, gpus=100% : Capability > 8");
        assertThat(diagnosis.findings().getFirst().message())
                .contains("1 of 3 GPUs", "constraint", "Left out: GPU-77a0c5e9 (Tesla T4).");
    }

    @Test
    void adsThatLeaveOutASlotAreNoEvidence() throws IOException {
        String all = resource("/importers/condor-status.txt");
        Diagnosis diagnosis = examine(all.substring(all.lastIndexOf("\n\n")));
        assertThat(diagnosis.findings()).isEmpty();
        assertThat(diagnosis.notes()).anyMatch(note -> note.contains("leave out some"));
    }

    @Test
    void aConfigurationAloneGetsAWarning() throws IOException {
        assertThat(examine(resource("/importers/condor-config.txt")).text())
                .contains("warning on localhost", "SLOT_TYPE_1 = $(SHARE), gpus=100%");
    }
}
