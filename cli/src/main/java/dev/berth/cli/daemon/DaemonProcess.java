package dev.berth.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.BadInputException;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Starts, finds and stops the daemon of a state folder, from another process of its owner. */
final class DaemonProcess implements AutoCloseable {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
    private static final Duration RECHECK = Duration.ofMillis(25);

    private final StateFolder home;
    private final FileChannel starting;

    /** Waits for any other start to finish, and keeps the next back until it is closed. */
    DaemonProcess(StateFolder home) throws IOException {
        this.home = home;
        requireOwner(home);
        starting = home.openStartLock();
        starting.lock();
    }

    /** Whoever can write to the folder could stand in for the daemon or its shepherds. */
    private static void requireOwner(StateFolder home) throws IOException {
        if (home.isRootsAlone()) {
            throw new CommandFailure(
                    "only root can start, stop or change this machine's system instance");
        }
        if (!Files.getOwner(home.path()).equals(Files.getOwner(Path.of("/proc/self")))) {
            throw new CommandFailure(
                    home.path()
                            + " belongs to another user, and a personal instance serves only its"
                            + " owner. Set BERTH_HOME to a folder of your own");
        }
        if (Files.getPosixFilePermissions(home.path()).contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new CommandFailure(
                    "anyone can write to "
                            + home.path()
                            + ", so it is no safe place for an instance. Set BERTH_HOME to a"
                            + " private folder");
        }
    }

    boolean isUp() throws IOException {
        try (FileChannel lock = home.openDaemonLock()) {
            return lock.tryLock() == null;
        }
    }

    /** The pid is the daemon's for as long as the daemon holds its lock. */
    void stop() throws IOException {
        ProcessHandle.of(Long.parseLong(Files.readString(home.pid()).strip()))
                .ifPresent(ProcessHandle::destroy);
        Instant until = Instant.now().plus(TIME_TO_STOP);
        while (isUp()) {
            if (Instant.now().isAfter(until)) {
                throw new CommandFailure(
                        "the daemon has not stopped, and nothing was changed; its log is "
                                + home.log());
            }
            LockSupport.parkNanos(RECHECK.toNanos());
        }
    }

    /** Returns once it is up, having passed on what it said. */
    void launch(Caller caller, List<String> words) throws IOException {
        Process daemon =
                new ProcessBuilder(
                                Stream.concat(
                                                Stream.of(
                                                        caller.folders().installation()
                                                                + "/libexec/jvm",
                                                        "daemon"),
                                                words.stream())
                                        .toList())
                        .directory(home.path().toFile())
                        .redirectInput(new File("/dev/null"))
                        .redirectError(
                                ProcessBuilder.Redirect.appendTo(
                                        StateFolder.createPrivate(home.log()).toFile()))
                        .start();
        List<String> said = new ArrayList<>();
        BufferedReader lines = daemon.inputReader(UTF_8);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.equals(Daemon.READY)) {
                said.forEach(sentence -> caller.printError("berth: " + sentence + "\n"));
                return;
            }
            said.add(line);
        }
        if (daemon.onExit().join().exitValue() == ExitStatus.BAD_INPUT) {
            throw new BadInputException(String.join("\n", said));
        }
        said.add("The daemon did not start; its log is " + home.log());
        throw new CommandFailure(String.join("\n", said));
    }

    @Override
    public void close() throws IOException {
        starting.close();
    }
}
