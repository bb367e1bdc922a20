package dev.berth.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.agent.system.DurableFiles;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** The files in an instance's state folder. */
record StateFolder(Path path) {
    Path database() {
        return path.resolve("state.db");
    }

    /** Holds the PostgreSQL URL, if the state is there. */
    Path databaseUrl() {
        return path.resolve("database-url");
    }

    String databaseLocation() throws IOException {
        return Files.exists(databaseUrl())
                ? Files.readString(databaseUrl()).strip()
                : database().toString();
    }

    /** The hosts that are emulated. Absent when the machine's own hardware is used. */
    Path cluster() {
        return path.resolve("cluster.yaml");
    }

    /** Holds the path of the last file given to --config. */
    Path configuration() {
        return path.resolve("config-path");
    }

    Path role() {
        return path.resolve("role");
    }

    /** A joined host's key, certificate and controllers. */
    Path membership() {
        return path.resolve("membership.bin");
    }

    /** How the portal is reached; absent until it is first started. */
    Path portal() {
        return path.resolve("portal");
    }

    Path knownCards() {
        return path.resolve("cards.bin");
    }

    Path spool() {
        return path.resolve("spool");
    }

    Path socket() {
        return path.resolve("daemon.sock");
    }

    Path pid() {
        return path.resolve("daemon.pid");
    }

    Path log() {
        return path.resolve("daemon.log");
    }

    /** Locked for as long as the daemon lives; the kernel lets go however it dies. */
    FileChannel openDaemonLock() throws IOException {
        return openLock("daemon.lock");
    }

    /** Locked by whoever is starting the daemon, or looking at its lock. */
    FileChannel openStartLock() throws IOException {
        return openLock("start.lock");
    }

    /** Nobody else may open one, since holding it would keep the daemon from starting. */
    private FileChannel openLock(String name) throws IOException {
        return FileChannel.open(createPrivate(path.resolve(name)), StandardOpenOption.WRITE);
    }

    static Path createPrivate(Path file) throws IOException {
        try {
            return Files.createFile(
                    file,
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException _) {
            return file;
        }
    }

    /** All users can reach a system instance's socket, and nothing else in it. */
    void openTo(boolean everyone) throws IOException {
        if (everyone) {
            try (Stream<Path> files = Files.list(path)) {
                for (Path file : files.filter(each -> !each.equals(socket())).toList()) {
                    if (Files.isRegularFile(file)) {
                        Files.setPosixFilePermissions(
                                file, PosixFilePermissions.fromString("rw-------"));
                    }
                }
            }
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx--x--x"));
        }
    }

    static boolean isRoot() {
        return isRoots(Path.of("/proc/self"));
    }

    /** Whether it is a system instance's, as another user sees it. */
    boolean isRootsAlone() {
        return !isRoot() && isRoots(path) && Files.exists(role());
    }

    private static boolean isRoots(Path file) {
        try {
            return Files.getAttribute(file, "unix:uid").equals(0);
        } catch (IOException _) {
            return false;
        }
    }

    /**
     * Whether a daemon is listening. Unlike the lock, this is open to any user of a system
     * instance.
     */
    boolean answers() {
        try {
            // A socket's own path may be too long to connect to.
            Path folder = Files.createTempDirectory("berth");
            Path link = Files.createSymbolicLink(folder.resolve("socket"), socket());
            try (SocketChannel connection = SocketChannel.open(UnixDomainSocketAddress.of(link))) {
                return connection.isConnected();
            } finally {
                Files.delete(link);
                Files.delete(folder);
            }
        } catch (IOException _) {
            return false;
        }
    }

    static void replace(Path file, String text) throws IOException {
        replace(file, text.getBytes(UTF_8));
    }

    static void replace(Path file, byte[] bytes) throws IOException {
        DurableFiles.replace(file, bytes);
    }
}
