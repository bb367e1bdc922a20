package dev.berth.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.agent.system.DurableFiles;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The files in an instance's state folder. */
record StateFolder(Path path) {
    Path database() {
        return path.resolve("state.db");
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

    private FileChannel openLock(String name) throws IOException {
        return FileChannel.open(
                path.resolve(name), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    static void replace(Path file, String text) throws IOException {
        DurableFiles.replace(file, text.getBytes(UTF_8));
    }
}
