package dev.berth.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;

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
import java.util.Map;

class MachineDiscoveryTest {
    private static final String NO_DRIVER = "No NVIDIA GPUs: the driver is not installed.";
    private static final String GIB = String.valueOf(1L << 30);

    @TempDir Path root;
    private FakeMachine machine;

    @BeforeEach
    void buildMachine() {
        machine = new FakeMachine(root);
    }

    @Test
    void readsTwoSocketsWhoseCoreIdsRepeat() throws IOException {
        Discovery found = machine.discover();
        Hardware expected =
                Hardware.builder()
                        .cores(2, 2, 2)
                        .memoryMib(16384)
                        .diskMib(Files.getFileStore(root).getTotalSpace() >> 20)
                        .build();
        assertThat(found.host()).isEqualTo(Host.of("gpu01", expected));
        assertThat(found.notes()).containsExactly(NO_DRIVER);
    }

    @Test
    void keepsToTheAffinityMaskAndToOnlineCpus() {
        machine.allow("1-3,5,7", "0-1");
        machine.write("/sys/devices/system/cpu/online", "0-2,4-6");
        assertThat(machine.hardware().cores())
                .containsExactly(new Core(0, 0, IdSet.of(1, 5)), new Core(1, 1, IdSet.of(2)));
        assertThat(machine.discover().notes())
                .anyMatch(note -> note.startsWith("Using CPUs 1-2,5 of 0-2,4-6"));
    }

    @Test
    void trustsTheMaskOverARenumberedOnlineList() {
        machine.allow("2-3", "0-1");
        machine.write("/sys/devices/system/cpu/online", "0-1");
        assertThat(machine.hardware().cpus()).isEqualTo(IdSet.of(2, 3));
    }

    @ParameterizedTest
    @CsvSource({"-1, -1, 0", "36, 8442, 1", "1, 0, 1"})
    void packageIdsAreOnlyLabels(String first, String second, int lastSocket) {
        for (int cpu = 0; cpu < 8; cpu++) {
            machine.topology(cpu, "physical_package_id", cpu % 4 < 2 ? first : second);
        }
        assertThat(machine.hardware().cores())
                .extracting(Core::socket)
                .containsExactly(0, 0, lastSocket, lastSocket);
    }

    @Test
    void nodesMayLackCoresOrMemory() {
        machine.write("/sys/devices/system/node/online", "0-1,4-5");
        machine.node(1, "2-3,6-7", 0);
        machine.node(4, "", 8192);
        machine.node(5, "", 0);
        assertThat(machine.hardware().numaNodes())
                .containsExactly(new NumaNode(0, 8192), new NumaNode(1, 0), new NumaNode(4, 8192));
    }

    @Test
    void usesOnlyTheMemoryNodesOfItsCpuset() {
        machine.allow("0-7", "1");
        assertThat(machine.hardware().numaNodes())
                .containsExactly(new NumaNode(0, 0), new NumaNode(1, 8192));
    }

    @Test
    void takesTheLowestVersion2LimitOfAnyAncestor() {
        version2("/user/session/berth");
        machine.write("/sys/fs/c group/user/memory.max", String.valueOf(4L << 30));
        machine.write("/sys/fs/c group/user/session/memory.max", GIB);
        machine.write("/sys/fs/c group/user/session/berth/memory.max", "max");
        assertThat(machine.hardware().numaNodes())
                .containsExactly(new NumaNode(0, 512), new NumaNode(1, 512));
        assertThat(machine.discover().notes())
                .anyMatch(note -> note.startsWith("Using 1024 of 16384 MiB"));
    }

    @Test
    void aContainersLimitIsSpentBesideItsCores() {
        version2("/");
        machine.write("/sys/fs/c group/memory.max", GIB);
        machine.allow("2-3", "0-1");
        assertThat(machine.hardware().numaNodes()).containsExactly(new NumaNode(1, 1024));
    }

    @Test
    void readsTheCpusetWhereTheMaskIsNotShown() {
        version2("/job/step");
        machine.write("/proc/self/status", "Name:\tjava");
        machine.write("/sys/fs/c group/cpuset.cpus.effective", "0-7");
        machine.write("/sys/fs/c group/job/cpuset.cpus.effective", "0,4");
        assertThat(machine.hardware().cpus()).isEqualTo(IdSet.of(0, 4));
    }

    @Test
    void readsVersion1MountedAtTheContainersOwnGroup() {
        machine.write("/proc/self/cgroup", "4:memory:/docker/abc/inner\n0::/");
        machine.write(
                "/proc/self/mountinfo",
                """
                40 36 0:36 /docker/abc /sys/fs/cgroup/memory rw master:5 - cgroup cgroup rw,memory
                46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw
                """);
        machine.write("/sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "9223372036854771712");
        assertThat(machine.hardware().memoryMib()).hasValue(16384);
        machine.write("/sys/fs/cgroup/memory/memory.limit_in_bytes", String.valueOf(2L << 30));
        assertThat(machine.hardware().memoryMib()).hasValue(2048);
        machine.write(
                "/sys/fs/cgroup/memory/memory.stat", "cache 0\nhierarchical_memory_limit " + GIB);
        assertThat(machine.hardware().memoryMib()).hasValue(1024);
    }

    @Test
    void procAloneIsEnough(@TempDir Path bare) throws IOException {
        Files.move(root.resolve("proc"), bare.resolve("proc"));
        Files.writeString(bare.resolve("proc/self/status"), "Cpus_allowed_list:\t0-2\n");
        Hardware hardware = look(new SystemFiles(bare), Map.of()).host().hardware();
        assertThat(hardware.cores()).isEqualTo(Hardware.builder().cores(1, 3, 1).build().cores());
        assertThat(hardware.numaNodes()).containsExactly(new NumaNode(0, 16384));
    }

    @Test
    void withNothingToReadItSaysWhatItAssumes(@TempDir Path empty) {
        Discovery found = look(new SystemFiles(empty), Map.of("TMPDIR", empty + "/missing"));
        Hardware expected =
                Hardware.builder().cores(1, Runtime.getRuntime().availableProcessors(), 1).build();
        assertThat(found.host()).isEqualTo(Host.of("localhost", expected));
        assertThat(found.notes()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x", "3-1", "-1", "0-99999999999", "0,,1"})
    void aGarbledSiblingListMakesACoreOfOneThread(String siblings) {
        machine.topology(0, "thread_siblings_list", siblings);
        assertThat(machine.hardware().cores())
                .contains(new Core(0, 0, IdSet.of(0)), new Core(0, 0, IdSet.of(4)));
    }

    @Test
    void agreesWithTheJvmAboutThisMachine() {
        Hardware hardware = Discovery.ofThisMachine().host().hardware();
        // The JVM also counts a CPU time quota, which can only lower its number.
        assertThat(hardware.cpus().size())
                .isGreaterThanOrEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(hardware.memoryMib().orElseThrow())
                .isGreaterThanOrEqualTo(Runtime.getRuntime().totalMemory() >> 20);
    }

    private void version2(String group) {
        machine.write("/proc/self/cgroup", "0::" + group);
        machine.write(
                "/proc/self/mountinfo",
                "30 24 0:26 / /sys/fs/c\\040group rw shared:4 - cgroup2 cgroup2 rw");
    }

    private static Discovery look(SystemFiles files, Map<String, String> environment) {
        try (Machine bare = new Machine(files, environment, Duration.ZERO, Duration.ZERO)) {
            return bare.discover();
        }
    }
}
