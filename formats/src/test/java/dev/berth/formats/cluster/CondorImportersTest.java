package dev.berth.formats.cluster;

import static dev.berth.formats.cluster.ImporterSamples.exported;
import static dev.berth.formats.cluster.ImporterSamples.read;
import static dev.berth.formats.cluster.ImporterSamples.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.condor.CardAds;
import dev.berth.formats.condor.SlotAds;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;

class CondorImportersTest {
    private static final String NESTED = text("condor-discovery-nested.txt");
    private static final String FLAT = text("condor-discovery-flat.txt");
    private static final String STATUS = text("condor-status.txt");

    private static List<Device> devices(String... texts) {
        return read(texts).view().host(0).host().hardware().devices();
    }

    @Test
    void eachCardKeepsItsOwnPropertiesAndTheCommonOnes() {
        assertThat(devices(NESTED))
                .extracting(Device::model)
                .containsExactly("NVIDIA L40S", "NVIDIA L40S", "Tesla T4");
        assertThat(CardAds.of(devices(NESTED).getLast()))
                .isEqualTo(
                        ClassAd.parse(
                                """
                                [ Id="GPU-77a0c5e9"; Capability=7.5; ComputeUnits=40; DeviceName="Tesla T4";
                                  DevicePciBusId="0000:AF:00.0"; GlobalMemoryMb=14931; DriverVersion=12.4;
                                  DeviceUuid="77a0c5e9-0000-4000-8000-000000000003"; ECCEnabled=false;
                                  MaxSupportedVersion=12040 ]
                                """));
        assertThat(devices(FLAT))
                .extracting(card -> card.model() + " " + card.pciAddress())
                .containsExactly("Tesla T4 0000:3b:00.0", "Tesla T4 0000:5e:00.0");
    }

    @Test
    void idsAloneRepeatsAndSlicesAreCards() {
        assertThat(devices("DetectedGPUs=0\n")).isEmpty();
        assertThat(devices("DetectedGPUs=\"GPU-77a0c5e9, GPU-e41c07aa\"\n", NESTED)).hasSize(3);
        assertThat(
                        devices(
                                """
                                DetectedGPUs="GPU-0a000001, GPU-0a000001"
                                GPU_0a000001=[ id="GPU-0a000001"; DeviceMemoryMb=16000; GlobalMemoryMb=8000; ]
                                """))
                .extracting(card -> card.shards() + " of " + card.memoryMib())
                .containsExactly("2 of 16000");
        assertThat(devices("DetectedGPUs=\"MIG-GPU-0a000001-00/1/0, MIG-GPU-0a000001-00/2/0\"\n"))
                .hasSize(2)
                .allMatch(slice -> slice.onlyByType() && slice.matchesType("mig"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "condor-discovery-nested.txt",
                "condor-discovery-flat.txt",
                "condor-status.txt"
            })
    void whatMailWrappedAndSpacedReadsTheSame(String name) {
        String clean = text(name);
        for (int width = 15; width < 80; width++) {
            String wrapped =
                    clean.replaceAll("(?m)(?=.{%1$d})(.{1,%1$d}) ".formatted(width), "$1\n    ");
            assertThat(exported(wrapped.replaceAll("(?m)^", "> ")))
                    .as(wrapped)
                    .isEqualTo(exported(clean));
        }
        assertThat(exported(clean.replace("\n", "\n\n"))).isEqualTo(exported(clean));
    }

    @Test
    void whatIsClaimedIsBusyAndACardInNoSlotIsFree() {
        ClusterView pool = read(STATUS).view();
        assertThat(pool.hosts())
                .extracting(
                        host ->
                                "%s %d %d %s"
                                        .formatted(
                                                host.name(),
                                                host.free().cpus().size(),
                                                host.free().memoryMib(),
                                                host.free().deviceNames()))
                .containsExactly("ash 12 56000 [gpu1, gpu2]", "elm 4 16000 [gpu0]");
        assertThat(exported(STATUS.replace("{ GPUs_GPU_1b90", "{ GPUs_GPU_1b90\n")))
                .isEqualTo(exported(STATUS));
        assertThat(exported(STATUS + "\nMachine = \"head\"\nMyType = \"Scheduler\"\n"))
                .isEqualTo(exported(STATUS));
        assertThat(exported(text("condor-status.json"))).isEqualTo(exported(STATUS));
    }

    @Test
    void aSlotsAdReadsBackAsItsHost() {
        HostView ash = read(STATUS).view().host("ash");
        assertThat(read(SlotAds.of(ash).printLong()).view().host("ash").free())
                .isEqualTo(ash.free());
    }

    @Test
    void aConfigurationGivesAmountsAndTakesCardsOffline() {
        HostView host =
                read(
                                NESTED,
                                text("condor-config.txt"),
                                "OFFLINE_MACHINE_RESOURCE_GPUs = GPU-1b90d3f2\n")
                        .view()
                        .host(0);
        assertThat(host.free().cpus().size()).isEqualTo(16);
        assertThat(host.free().memoryMib()).isEqualTo(64000);
        assertThat(host.free().deviceNames())
                .containsExactlyInAnyOrder("gpu0", "gpu2", "fpga0", "fpga1");
        assertThat(devices("MACHINE_RESOURCE_GPUs = CUDA0, CUDA1\n"))
                .hasSize(2)
                .allMatch(Device::isGpu);
    }

    @ParameterizedTest
    @CsvSource({
        "condor-discovery-nested.txt, GPU_e41c07aa=, 4",
        "condor-discovery-nested.txt, Tesla, 4",
        "condor-discovery-nested.txt, GPU_1b90d3f2=, 2",
        "condor-discovery-flat.txt, CUDA1DeviceUuid, 7",
        "condor-discovery-flat.txt, PciBusId, 5",
        "condor-status.txt, TotalGPUs, 17",
        "condor-config.txt, '    right', 6",
        "condor-config.txt, endif, 8"
    })
    void aFileCutShortIsRefusedWithThePlace(String name, String before, int line) {
        String whole = text(name);
        assertThatThrownBy(() -> read(whole.substring(0, whole.indexOf(before))))
                .hasMessageStartingWith("f0:" + line + ": the file is cut short");
    }

    @Test
    void whatCannotBeMeantIsRefused() {
        assertThatThrownBy(() -> read(FLAT + FLAT)).hasMessageContaining("HOST=FILE");
        assertThatThrownBy(() -> read("NUM_CPUS = $(A)\nA = $(B)\nB = $(A)\n"))
                .hasMessageContaining("never stops");
        assertThatThrownBy(() -> read("NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = 0.95\n"))
                .hasMessageStartingWith("f0:2: '0.95'");
    }
}
