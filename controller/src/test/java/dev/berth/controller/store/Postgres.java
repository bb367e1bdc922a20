package dev.berth.controller.store;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A PostgreSQL server of a test's own, in a temporary folder. The end-to-end tests use this file
 * too, through a link. scripts/test names the server's programs in BERTH_POSTGRES_BIN.
 */
public final class Postgres implements AutoCloseable {
    public static final String USER = "berth";
    public static final String PASSWORD = "s3cret:@/+";
    private static final String ESCAPED_PASSWORD = "s3cret%3A%40%2F+";
    private static final int NOBODY = 65534;

    private final Path programs;
    private final Path folder;
    private final boolean asNobody;
    private final String address;
    private final List<String> entry;
    private final int port;
    private final AtomicInteger databases = new AtomicInteger();
    private final Thread atExit = new Thread(this::destroy);

    /** Starts one on the loopback address. The test is skipped if PostgreSQL is not installed. */
    public Postgres() throws IOException {
        this("127.0.0.1", List.of());
    }

    /**
     * Starts one on a free port of this address, open by password to all who can reach it. {@code
     * entry} is a command that enters its network namespace.
     */
    public Postgres(String address, List<String> entry) throws IOException {
        this.entry = entry;
        Optional<Path> found = programs();
        assumeTrue(found.isPresent(), "PostgreSQL is not installed");
        programs = found.orElseThrow();
        this.address = address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        folder = Files.createTempDirectory("berth-postgres");
        asNobody = Files.getAttribute(folder, "unix:uid").equals(0);
        Path password = Files.writeString(folder.resolve("password"), PASSWORD);
        if (asNobody) {
            Files.setAttribute(folder, "unix:uid", NOBODY);
            Files.setAttribute(password, "unix:uid", NOBODY);
        }
        Runtime.getRuntime().addShutdownHook(atExit);
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                USER,
                "--pwfile=password",
                "--auth-local=trust",
                "--auth-host=scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        Files.writeString(
                folder.resolve("data/pg_hba.conf"),
                "host all all all scram-sha-256\n",
                StandardOpenOption.APPEND);
        // Only the server is ever killed, not the machine, so what it wrote needs no sync.
        Files.writeString(
                folder.resolve("data/postgresql.conf"),
                "listen_addresses = '%s'\nport = %d\nunix_socket_directories = '%s'\nfsync = off\nshared_buffers = 16MB\n"
                        .formatted(address, port, folder),
                StandardOpenOption.APPEND);
        start();
    }

    private static Optional<Path> programs() throws IOException {
        String given = System.getenv("BERTH_POSTGRES_BIN");
        Path debian = Path.of("/usr/lib/postgresql");
        if (given != null || Files.notExists(debian)) {
            return Optional.ofNullable(given).map(Path::of);
        }
        try (Stream<Path> versions = Files.list(debian)) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.exists(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder());
        }
    }

    /** Returns once it takes connections. */
    public void start() throws IOException {
        run("pg_ctl", "-D", "data", "-l", "log", "-w", "start");
    }

    /** As in a crash. */
    public void stop() throws IOException {
        run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
    }

    /** Makes an empty database, and returns its URL. The options are createdb's. */
    public String freshDatabase(String... options) throws IOException {
        String name = "db" + databases.incrementAndGet();
        List<String> words =
                new ArrayList<>(
                        List.of("-h", folder.toString(), "-p", Integer.toString(port), "-U", USER));
        words.addAll(List.of(options));
        words.add(name);
        run("createdb", words.toArray(String[]::new));
        return "postgresql://"
                + USER
                + ":"
                + ESCAPED_PASSWORD
                + "@"
                + address
                + ":"
                + port
                + "/"
                + name;
    }

    public int port() {
        return port;
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(entry);
        if (asNobody) {
            // PostgreSQL refuses to run as root.
            command.addAll(
                    List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output);
        }
    }

    private void destroy() {
        try {
            if (Files.exists(folder.resolve("data/postmaster.pid"))) {
                stop();
            }
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        destroy();
    }
}
