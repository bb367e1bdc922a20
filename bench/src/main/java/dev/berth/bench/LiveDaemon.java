package dev.berth.bench;

import static com.google.common.base.Preconditions.checkState;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.controller.store.Database;
import dev.berth.controller.trust.Authority;
import dev.berth.protocol.link.Dialler;

import io.grpc.Channel;
import io.grpc.ManagedChannel;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A controller that runs no jobs, started by {@code berth up} and watched from outside. */
final class LiveDaemon implements AutoCloseable {
    private final Path home;
    private final String address;
    private final List<ManagedChannel> channels = new ArrayList<>();

    LiveDaemon(Path home) throws IOException {
        this.home = home;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
    }

    void up(String javaOptions) throws IOException {
        Path site =
                Files.writeString(home.resolveSibling("site.yaml"), "settings: {max_jobs: 0}\n");
        String options =
                Objects.requireNonNullElse(System.getenv("BERTH_JAVA_OPTIONS"), "")
                        + " "
                        + javaOptions;
        var _ =
                run(
                        "env",
                        "BERTH_JAVA_OPTIONS=" + options,
                        "berth",
                        "up",
                        "--no-jobs",
                        "--listen",
                        address,
                        "--config",
                        site.toString());
    }

    /** Returns what the command printed, and throws if it failed. */
    String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        checkState(process.onExit().join().exitValue() == 0, "%s failed: %s", command[0], output);
        return output;
    }

    /** Over TLS, with a controller's certificate, which may speak for any host. */
    Channel connect() {
        try (Database database = Database.open(database().toString())) {
            channels.add(Dialler.open(address, new Authority(database.registry()).newController()));
        }
        return channels.getLast();
    }

    private Path database() {
        return home.resolve("state.db");
    }

    long databaseBytes() throws IOException {
        return Files.size(database());
    }

    long endedJobs() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database());
                Statement query = connection.createStatement();
                ResultSet count =
                        query.executeQuery("SELECT count(*) FROM job WHERE ended IS NOT NULL")) {
            checkState(count.next());
            return count.getLong(1);
        }
    }

    private ProcessHandle process() throws IOException {
        return ProcessHandle.of(
                        Long.parseLong(Files.readString(home.resolve("daemon.pid")).strip()))
                .orElseThrow();
    }

    Duration cpuTime() throws IOException {
        return cpuTime(process());
    }

    static Duration cpuTime(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** After a full collection. */
    long liveHeapBytes() throws IOException {
        String histogram =
                run(
                                System.getProperty("java.home") + "/bin/jcmd",
                                Long.toString(process().pid()),
                                "GC.class_histogram")
                        .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    void kill() throws IOException {
        channels.forEach(ManagedChannel::shutdownNow);
        ProcessHandle daemon = process();
        daemon.destroyForcibly();
        daemon.onExit().join();
    }

    @Override
    public void close() throws IOException {
        channels.forEach(ManagedChannel::shutdownNow);
        var _ = run("berth", "down");
    }
}
