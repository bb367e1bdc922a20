package dev.berth.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.hardware.Hardware;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A tree of the kernel's files, and an environment, for discovery to read. */
final class FakeMachine {
    private final Path root;
    private final Map<String, String> environment = new HashMap<>();

    /** Two sockets of two cores of two threads, numbered as on Intel, with 8 GiB on each. */
    FakeMachine(Path root) {
        this.root = root;
        set("TMPDIR", root.toString());
        write("/proc/sys/kernel/hostname", "gpu01.example.org");
        write("/proc/meminfo", "MemTotal:       16777216 kB\nMemFree:         1000000 kB");
        write("/sys/devices/system/cpu/online", "0-7");
        write("/sys/devices/system/node/online", "0-1");
        for (int cpu = 0; cpu < 8; cpu++) {
            topology(cpu, "thread_siblings_list", cpu % 4 + "," + (cpu % 4 + 4));
            topology(cpu, "physical_package_id", String.valueOf(cpu % 4 / 2));
            topology(cpu, "core_id", "0");
        }
        node(0, "0-1,4-5", 8192);
        node(1, "2-3,6-7", 8192);
        allow("0-255", "0-7");
    }

    static Path compileNvml(Path built) throws IOException, InterruptedException {
        // Through a shell, because CC may carry arguments.
        Process compiler =
                new ProcessBuilder(
                                "sh",
                                "-c",
                                "${CC:-cc} -shared -fPIC -o \"$0\" src/test/c/fake-nvml.c -ldl",
                                built.resolve("nvml.so").toString())
                        .redirectErrorStream(true)
                        .start();
        String output = compiler.inputReader().readAllAsString();
        assertThat(compiler.waitFor()).as(output).isZero();
        return built.resolve("nvml.so");
    }

    void topology(int cpu, String name, String value) {
        write("/sys/devices/system/cpu/cpu" + cpu + "/topology/" + name, value);
    }

    void node(int id, String cpus, long mib) {
        write("/sys/devices/system/node/node" + id + "/cpulist", cpus);
        write(
                "/sys/devices/system/node/node" + id + "/meminfo",
                "\nNode " + id + " MemTotal:     " + mib * 1024 + " kB");
    }

    void allow(String cpus, String nodes) {
        write(
                "/proc/self/status",
                "Cpus_allowed:\tff\nCpus_allowed_list:\t"
                        + cpus
                        + "\nMems_allowed_list:\t"
                        + nodes);
    }

    void write(String path, String text) {
        try {
            Path file = Path.of(root.toString(), path);
            Files.createDirectories(file.getParent());
            Files.writeString(file, text + "\n");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void set(String variable, String value) {
        environment.put(variable, value);
    }

    Discovery discover() {
        return discover(Duration.ofMinutes(5));
    }

    Discovery discover(Duration patience) {
        try (Machine machine = open(patience, Duration.ofDays(1))) {
            return machine.discover();
        }
    }

    Machine open(Duration patience, Duration quiet) {
        return new Machine(new SystemFiles(root), environment, patience, quiet);
    }

    Hardware hardware() {
        return discover().host().hardware();
    }
}
