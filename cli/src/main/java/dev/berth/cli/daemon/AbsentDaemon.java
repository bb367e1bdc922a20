package dev.berth.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Folders;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.protocol.ControllerClient;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The instance as seen from a JVM of the caller's own, which can start its daemon but not call it.
 */
public final class AbsentDaemon implements Instance, Lifecycle {
    /**
     * A running job should outlast a restart of the daemon, so its commands wait this long for one.
     */
    private static final Duration PATIENCE_OF_A_JOB = Duration.ofMinutes(30);

    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

    private static final Duration RECHECK = Duration.ofMillis(250);

    @Override
    public ControllerClient controller(Caller caller) {
        StateFolder home = new StateFolder(Path.of(caller.folders().home()));
        boolean inJob = JobVariables.currentJob(caller.environment()).isPresent();
        Instant until = Instant.now().plus(inJob ? PATIENCE_OF_A_JOB : Duration.ZERO);
        try {
            if (!Files.notExists(home.path())) {
                requireOwner(home);
                do {
                    // A daemon may be starting, or may have started since the forwarder looked.
                    if (isUpOnceSettled(home)) {
                        caller.continueInDaemon(List.of());
                    }
                    LockSupport.parkNanos(inJob ? RECHECK.toNanos() : 0);
                } while (Instant.now().isBefore(until) && !Thread.currentThread().isInterrupted());
            }
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
        throw down(caller, home);
    }

    private static CommandFailure down(Caller caller, StateFolder home) {
        return new CommandFailure(
                caller.folders().systemHome().isEmpty()
                        ? "no instance is up (its state folder is "
                                + home.path()
                                + "). Start one with: berth up"
                        : "this machine's system instance is down. Ask its administrator to start"
                                + " it");
    }

    @Override
    public boolean isInDaemon() {
        return false;
    }

    @Override
    public void stop() {}

    @Override
    public boolean start(Caller caller, Options options) {
        Folders folders = caller.folders();
        if (!folders.systemHome().isEmpty()) {
            throw new CommandFailure(
                    "this machine has a system instance ("
                            + folders.systemHome()
                            + "), and a personal one would give out the same hardware twice. Unset"
                            + " BERTH_HOME to use it; if it is down, ask its administrator to start"
                            + " it");
        }
        StateFolder home = new StateFolder(Path.of(folders.home()));
        Optional<String> hosts = options.cluster().map(ClusterFileWriter::write);
        try {
            Files.createDirectories(
                    home.path(),
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rwx------")));
            requireOwner(home);
            try (FileChannel starting = home.openStartLock()) {
                starting.lock();
                if (isUp(home)) {
                    requireSameHosts(home, hosts);
                    if (options.configuration().isPresent() || options.forgetCards()) {
                        throw new CommandFailure(
                                "the instance is up, and takes --config and --forget-cards only as"
                                        + " it starts. Give them to `berth reload`; running jobs go"
                                        + " on");
                    }
                    return false;
                }
                record(home, hosts, options);
                launch(caller, home, hosts.isPresent());
                return true;
            }
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
    }

    @Override
    public void reload(Caller caller, Options options) {
        StateFolder home = new StateFolder(Path.of(caller.folders().home()));
        try {
            if (Files.notExists(home.path())) {
                throw down(caller, home);
            }
            requireOwner(home);
            try (FileChannel starting = home.openStartLock()) {
                starting.lock();
                if (!isUp(home)) {
                    throw down(caller, home);
                }
                boolean emulated = Files.exists(home.cluster());
                if (emulated != options.cluster().isPresent()) {
                    throw new BadInputException(
                            emulated
                                    ? "this instance's hosts are emulated; give their file with"
                                            + " --cluster"
                                    : "this instance is on the machine's own hardware; give its"
                                            + " choices with --config");
                }
                if (!emulated
                        && options.configuration().isEmpty()
                        && Files.exists(home.configuration())) {
                    // A mistake in the file must not leave the instance down.
                    var _ =
                            ClusterFiles.checkedConfiguration(
                                    caller, Files.readString(home.configuration()));
                }
                stopDaemon(home);
                record(home, options.cluster().map(ClusterFileWriter::write), options);
                launch(caller, home, emulated);
            }
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
    }

    /** The pid is the daemon's for as long as the daemon holds its lock. */
    private static void stopDaemon(StateFolder home) throws IOException {
        ProcessHandle.of(Long.parseLong(Files.readString(home.pid()).strip()))
                .ifPresent(ProcessHandle::destroy);
        Instant until = Instant.now().plus(TIME_TO_STOP);
        while (isUp(home)) {
            if (Instant.now().isAfter(until)) {
                throw new CommandFailure(
                        "the daemon has not stopped, and nothing was changed; its log is "
                                + home.log());
            }
            LockSupport.parkNanos(RECHECK.toNanos() / 10);
        }
    }

    private static void record(StateFolder home, Optional<String> hosts, Options options)
            throws IOException {
        if (hosts.isPresent()) {
            StateFolder.replace(home.cluster(), hosts.get());
        }
        if (options.configuration().isPresent()) {
            StateFolder.replace(home.configuration(), options.configuration().get());
        }
        if (options.system()) {
            new Role(true, "", true, "").write(home);
            Files.setPosixFilePermissions(
                    home.path(), PosixFilePermissions.fromString("rwx--x--x"));
        }
        if (options.forgetCards()) {
            Files.deleteIfExists(home.knownCards());
        }
    }

    private static void launch(Caller caller, StateFolder home, boolean emulate)
            throws IOException {
        String launcher = caller.folders().installation() + "/libexec/jvm";
        Process daemon =
                new ProcessBuilder(
                                emulate
                                        ? List.of(launcher, "daemon", "emulate")
                                        : List.of(launcher, "daemon"))
                        .directory(home.path().toFile())
                        .redirectInput(new File("/dev/null"))
                        .redirectError(ProcessBuilder.Redirect.appendTo(home.log().toFile()))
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

    private static boolean isUpOnceSettled(StateFolder home) throws IOException {
        try (FileChannel starting = home.openStartLock()) {
            starting.lock();
            return isUp(home) && Files.exists(home.socket());
        }
    }

    private static boolean isUp(StateFolder home) throws IOException {
        try (FileChannel lock = home.openDaemonLock()) {
            return lock.tryLock() == null;
        }
    }

    private static void requireSameHosts(StateFolder home, Optional<String> wanted)
            throws IOException {
        if (wanted.isPresent()
                && !(Files.exists(home.cluster())
                        && Files.readString(home.cluster()).equals(wanted.get()))) {
            throw new CommandFailure(
                    "an instance is up on other hosts than these. Give them to `berth reload`,"
                            + " or set BERTH_HOME to start a second");
        }
    }

    /** Whoever can write to the folder could stand in for the daemon or its shepherds. */
    private static void requireOwner(StateFolder home) throws IOException {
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

    private static CommandFailure unusable(StateFolder home, IOException failure) {
        String reason =
                switch (failure) {
                    case AccessDeniedException _ -> "permission denied";
                    case FileAlreadyExistsException _ -> "it is not a folder";
                    default -> failure.getMessage();
                };
        return new CommandFailure(
                "cannot use the state folder "
                        + home.path()
                        + ": "
                        + reason
                        + ". BERTH_HOME names another");
    }
}
