package dev.berth.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Outage;

import org.junit.jupiter.api.AfterEach;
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
import java.util.OptionalInt;

class RepeatedDiscoveryTest {
    private static final String FIRST = "pci=0000:01:00.0 ";
    private static final String SECOND = "pci=0000:02:00.0 ";
    private static final String THIRD = "pci=0000:03:00.0 ";
    private static final Duration LONG = Duration.ofMinutes(5);

    @TempDir static Path built;
    @TempDir Path root;
    private FakeMachine fake;
    private Machine machine;

    @BeforeAll
    static void compile() throws Exception {
        FakeMachine.compileNvml(built);
    }

    @BeforeEach
    void open() throws IOException {
        fake = new FakeMachine(root);
        fake.set(
                "BERTH_NVML_LIBRARY",
                Files.copy(built.resolve("nvml.so"), root.resolve("nvml.so")).toString());
        machine = fake.open(LONG, LONG);
    }

    @AfterEach
    void close() {
        machine.close();
    }

    @Test
    void aCardThatVanishesKeepsItsNameAndTheOthersAreRenumbered() {
        Discovery well = look(FIRST, SECOND, THIRD);
        Discovery found = look(FIRST, THIRD);
        assertThat(found.outages()).extracting(Outage::device).containsExactly("gpu1");
        assertThat(found.host().hardware().devices())
                .extracting(Device::name, Device::pciAddress, device -> device.index().orElse(-1))
                .containsExactly(
                        tuple("gpu0", "0000:01:00.0", 0),
                        tuple("gpu1", "0000:02:00.0", -1),
                        tuple("gpu2", "0000:03:00.0", 1));
        assertThat(look(FIRST, THIRD)).isEqualTo(found);
        assertThat(look(FIRST, SECOND, THIRD)).isEqualTo(well);
    }

    @Test
    void ourOwnListOfCardsDoesNotSlideOntoAnothers() {
        fake.set("CUDA_VISIBLE_DEVICES", "1");
        look(FIRST, SECOND, THIRD);
        assertThat(look(SECOND, THIRD).host().hardware().devices())
                .extracting(Device::pciAddress)
                .containsExactly("0000:02:00.0");
    }

    @ParameterizedTest
    @CsvSource({
        "fail=GetHandle:15, GPU is lost",
        "fail=*:15, GPU is lost",
        "fail=GetRemappedRows:16, requires reset",
        "ecc=1, uncorrectable ECC",
        "remap=pending, needs a reset",
        "remap=failed, needs repair",
        "retire=pending, needs a reset",
        "recovery=2, reboot",
        "xid=79 recovery=1, Xid 79"
    })
    void aFatalErrorFencesOneCardUntilItIsWell(String error, String cause) {
        Discovery well = look(FIRST, SECOND, THIRD);
        Discovery found = look(FIRST, SECOND + error, THIRD);
        assertThat(found.host()).isEqualTo(well.host());
        assertThat(found.outages()).extracting(Outage::device).containsExactly("gpu1");
        assertThat(found.outages().getFirst().reason()).contains(cause);
        assertThat(look(FIRST, SECOND, THIRD)).isEqualTo(well);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "xid=13",
                "xid=31",
                "xid=43",
                "xid=45",
                "xid=94",
                "ecc=0",
                "recovery=0",
                "fail=GetRemappedRows:4"
            })
    void aHarmlessErrorFencesNothing(String error) {
        Discovery well = look(FIRST);
        assertThat(look(FIRST + error)).isEqualTo(well);
    }

    @Test
    void aLoneXidStandsForTheQuietTime() {
        look(FIRST);
        look(FIRST + "xid=74");
        assertThat(look(FIRST).outages())
                .containsExactly(new Outage("gpu0", "Xid 74, an NVLink error"));
        machine.close();
        machine = fake.open(LONG, Duration.ZERO);
        look(FIRST);
        assertThat(look(FIRST + "xid=119").outages()).isEmpty();
    }

    @Test
    void samplesUseByLastingName() {
        fake.write("/proc/11/comm", "Xorg");
        look(FIRST, SECOND);
        look(SECOND + "load=85 graphics=11:300,12:900 compute=12:900 used=1210");
        assertThat(machine.sample())
                .containsExactly(
                        new CardUse(
                                "gpu1",
                                OptionalInt.of(85),
                                1210,
                                List.of(
                                        new CardProcess(11, "Xorg", 300, true),
                                        new CardProcess(12, "", 900, false))));
    }

    @Test
    void letsGoOfTheDriverAndLoadsItAgain() throws IOException {
        Discovery before = look(FIRST);
        assertThat(root.resolve("nvml.so.open")).exists();
        machine.releaseDriver();
        assertThat(root.resolve("nvml.so.open")).doesNotExist();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(root + "/nvml.so");
        assertThat(machine.sample()).hasSize(1);
        assertThat(machine.discover()).isEqualTo(before);
    }

    @Test
    void aFailingDriverFencesItsCardsUntilItIsBack() {
        Discovery well = look(FIRST);
        assertThat(look("driver fail=GetCount:9", FIRST).outages())
                .containsExactly(new Outage("gpu0", "the driver is not loaded"));
        assertThat(look(FIRST)).isEqualTo(well);
    }

    @Test
    void aHungDriverDoesNotHangTheCaller() {
        machine.close();
        machine = fake.open(Duration.ofSeconds(1), LONG);
        assertThat(look("driver hang=1", FIRST).notes())
                .singleElement()
                .asString()
                .contains("did not answer");
        assertThat(machine.sample()).isEmpty();
        machine.releaseDriver();
        fake.write("/nvml.so.scenario", FIRST);
    }

    @Test
    void slicesAreGivenByTypeAndFollowReslicing() {
        String card = FIRST + "mig=1";
        Discovery found =
                look(
                        card,
                        SECOND,
                        "slice=1g.10gb on=0000:01:00.0 id=7 mib=9728 uuid=MIG-a compute=5:100");
        Device slice = found.host().hardware().device("gpu0-mig7").orElseThrow();
        assertThat(slice)
                .extracting(Device::type, Device::uuid, Device::memoryMib, Device::onlyByType)
                .containsExactly("1g.10gb", "MIG-a", 9728L, true);
        assertThat(slice.matchesType("a100")).isFalse();
        assertThat(found.outages()).extracting(Outage::device).containsExactly("gpu0");
        assertThat(machine.sample())
                .extracting(CardUse::device, CardUse::memoryUsedMib)
                .containsExactly(tuple("gpu0-mig7", 100L), tuple("gpu1", 0L));
        assertThat(look(card + " fail=*:15", SECOND).outages())
                .extracting(Outage::device)
                .containsExactly("gpu0", "gpu0-mig7");
        assertThat(
                        look(card, SECOND, "slice=3g.40gb on=0000:01:00.0 id=2")
                                .host()
                                .hardware()
                                .devices())
                .extracting(Device::name)
                .containsExactly("gpu0", "gpu0-mig2", "gpu1");
        assertThat(look(FIRST, SECOND).outages()).isEmpty();
    }

    private Discovery look(String... scenario) {
        fake.write("/nvml.so.scenario", String.join("\n", scenario));
        return machine.discover();
    }
}
