package dev.berth.cli.daemon;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.Folders;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.protocol.ControllerClient;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The instance as seen from a JVM of the caller's own, which can start its daemon but not call it.
 */
public final class AbsentDaemon implements Instance, Lifecycle {
    /**
     * A running job should outlast a restart of the daemon, so its commands wait this long for one.
     */
    private static final Duration PATIENCE_OF_A_JOB = Duration.ofMinutes(30);

    /** Others wait only for a daemon that died, or that root may be restarting. */
    private static final Duration PATIENCE = Duration.ofSeconds(6);

    private static final Duration RECHECK = Duration.ofMillis(250);

    /** The forwarder looks here too. */
    private static final Path SYSTEM_HOME = Path.of("/var/lib/berth");

    @Override
    public ControllerClient controller(Caller caller) {
        StateFolder home = new StateFolder(Path.of(caller.folders().home()));
        try {
            if (!Files.notExists(home.path())) {
                Instant until = Instant.now().plus(patience(caller, home));
                // A daemon may be starting, or may have started since the forwarder looked.
                while (!isUpOnceSettled(home)) {
                    if (!Instant.now().isBefore(until) || Thread.currentThread().isInterrupted()) {
                        throw down(caller, home);
                    }
                    LockSupport.parkNanos(RECHECK.toNanos());
                }
                caller.continueInDaemon(List.of());
            }
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
        throw down(caller, home);
    }

    private static Duration patience(Caller caller, StateFolder home) throws IOException {
        if (JobVariables.currentJob(caller.environment()).isPresent()) {
            return PATIENCE_OF_A_JOB;
        }
        return home.isRootsAlone() || Role.read(home).multiUser() || Files.exists(home.pid())
                ? PATIENCE
                : Duration.ZERO;
    }

    private static boolean isUpOnceSettled(StateFolder home) throws IOException {
        if (home.isRootsAlone()) {
            return home.answers();
        }
        try (DaemonProcess daemon = new DaemonProcess(home)) {
            return daemon.isUp() && Files.exists(home.socket());
        }
    }

    private static CommandFailure down(Caller caller, StateFolder home) {
        return new CommandFailure(
                caller.folders().systemHome().isEmpty() && !home.isRootsAlone()
                        ? "no instance is up (its state folder is "
                                + home.path()
                                + "). Start one with: berth up"
                        : "this machine's system instance is down. "
                                + (StateFolder.isRoot()
                                        ? "Start it with: berth up"
                                        : "Ask its administrator to start it"));
    }

    @Override
    public boolean isInDaemon() {
        return false;
    }

    @Override
    public Optional<Set<String>> ownPart() {
        return Optional.empty();
    }

    @Override
    public void stop() {}

    @Override
    public boolean start(Caller caller, Options options) {
        StateFolder home = homeToStart(caller, options.standing().system());
        Optional<String> hosts = options.cluster().map(ClusterFileWriter::write);
        try (DaemonProcess daemon = open(home)) {
            if (!daemon.isUp()) {
                requireFitting(home, options);
                launch(caller, daemon, home, options);
                return true;
            }
            if (hosts.isPresent()
                    && !(Files.exists(home.cluster())
                            && Files.readString(home.cluster()).equals(hosts.get()))) {
                throw new CommandFailure(
                        "an instance is up on other hosts than these. Give them to `berth reload`,"
                                + " or set BERTH_HOME to start a second");
            }
            if (options.configuration().isPresent() || options.forgetCards()) {
                throw new CommandFailure(
                        "the instance is up, and takes --config and --forget-cards only as it"
                                + " starts. Give them to `berth reload`; running jobs go on");
            }
            Role role = Role.read(home);
            if (!role.with(options.standing()).equals(role)
                    || !options.standing()
                            .database()
                            .orElse(home.databaseLocation())
                            .equals(home.databaseLocation())) {
                throw new CommandFailure(
                        "the instance is up, and was started otherwise. Give these flags to `berth"
                                + " reload`; running jobs go on");
            }
            return false;
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
    }

    @Override
    public void reload(Caller caller, Options options) {
        StateFolder home = new StateFolder(Path.of(caller.folders().home()));
        if (Files.notExists(home.path())) {
            throw down(caller, home);
        }
        try (DaemonProcess daemon = new DaemonProcess(home)) {
            if (!daemon.isUp()) {
                throw down(caller, home);
            }
            requireRootFor(options.standing().system());
            requireFitting(home, options);
            boolean emulated = Files.exists(home.cluster());
            // The file that emulated hosts came from is not remembered, so it cannot be read again.
            boolean needsFile =
                    emulated
                            && options.standing().equals(Standing.UNCHANGED)
                            && Files.notExists(home.membership());
            if (options.cluster().isPresent() ? !emulated : needsFile) {
                throw new BadInputException(
                        emulated
                                ? "this instance's hosts are emulated; give their file with"
                                        + " --cluster"
                                : "this instance is on the machine's own hardware; give its choices"
                                        + " with --config");
            }
            if (!emulated
                    && options.configuration().isEmpty()
                    && Files.exists(home.configuration())) {
                // A mistake in the file must not leave the instance down.
                var _ =
                        ClusterFiles.checkedConfiguration(
                                caller, Files.readString(home.configuration()));
            }
            daemon.stop();
            List<String> words = emulated ? List.of(Daemon.EMULATE) : List.of();
            try {
                launch(caller, daemon, home, options, words);
            } catch (CommandFailure | BadInputException failure) {
                if (!options.standing().equals(Standing.UNCHANGED)) {
                    daemon.launch(caller, words);
                    throw new CommandFailure(
                            String.valueOf(failure.getMessage()).lines().findFirst().orElse("")
                                    + "\nThe instance is up as it was.");
                }
                throw failure;
            }
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
    }

    @Override
    public void join(Caller caller, Joining joining) {
        StateFolder home = homeToStart(caller, joining.system());
        try (DaemonProcess daemon = open(home)) {
            boolean wasUp = daemon.isUp();
            if (wasUp && !Enrolment.belongs(home, joining.invitation())) {
                throw new CommandFailure(
                        "another instance is up here (its state folder is "
                                + home.path()
                                + "). Set BERTH_HOME to an empty folder, or stop that one and"
                                + " remove its folder");
            }
            Enrolment.enrol(home, joining, caller.hostName());
            if (wasUp) {
                daemon.stop();
            }
            home.openTo(joining.system());
            daemon.launch(caller, List.of(Daemon.JOIN));
        } catch (IOException failure) {
            throw unusable(home, failure);
        }
    }

    private static void requireRootFor(boolean system) {
        if (system && !StateFolder.isRoot()) {
            throw new CommandFailure(
                    "--system runs every user's jobs, so it needs root; put sudo in front");
        }
    }

    private static StateFolder homeToStart(Caller caller, boolean system) {
        requireRootFor(system);
        Folders folders = caller.folders();
        StateFolder home = new StateFolder(Path.of(folders.home()));
        boolean startsSystems =
                folders.systemHome().equals(folders.home())
                        && (system || Files.exists(home.role()));
        if (!folders.systemHome().isEmpty() && !startsSystems) {
            throw new CommandFailure(
                    "this machine has a system instance ("
                            + folders.systemHome()
                            + "), and a personal one would give out the same hardware twice. Unset"
                            + " BERTH_HOME to use it; if it is down, ask its administrator to start"
                            + " it");
        }
        if (!system
                || !caller.environment().getOrDefault("BERTH_HOME", "").isEmpty()
                || !folders.systemHome().isEmpty()) {
            return home;
        }
        if (home.answers()) {
            throw new CommandFailure(
                    "root's personal instance is up, and would give out the same hardware twice."
                            + " Stop it first: berth down");
        }
        return new StateFolder(SYSTEM_HOME);
    }

    private static DaemonProcess open(StateFolder home) throws IOException {
        Files.createDirectories(
                home.path(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new DaemonProcess(home);
    }

    private static void requireFitting(StateFolder home, Options options) throws IOException {
        Standing standing = options.standing();
        if (Files.exists(home.membership())) {
            if (options.cluster().isPresent()
                    || options.configuration().isPresent()
                    || standing.database().isPresent()
                    || !Role.read(home).with(standing).equals(Role.read(home))) {
                throw new BadInputException(
                        "this host has joined a cluster, and gets its settings from the controller."
                                + " Start it with plain `berth up`");
            }
        } else if (standing.database().isPresent() && Files.exists(home.database())) {
            throw new CommandFailure(
                    "this instance's state is in "
                            + home.database()
                            + ". To take it along: berth down; berth move --db URL; berth up");
        } else if (standing.kubeconfig().isPresent() || standing.nodeSelector().isPresent()) {
            // A cluster that is only remembered may be down; one that is named now must work.
            Role.read(home).kubernetes().with(standing).require();
        }
    }

    private static void launch(
            Caller caller, DaemonProcess daemon, StateFolder home, Options options)
            throws IOException {
        launch(
                caller,
                daemon,
                home,
                options,
                options.cluster().isPresent() ? List.of(Daemon.EMULATE) : List.of());
    }

    /** An address or a database that does not work is not remembered. */
    private static void launch(
            Caller caller,
            DaemonProcess daemon,
            StateFolder home,
            Options options,
            List<String> words)
            throws IOException {
        if (options.cluster().isPresent()) {
            StateFolder.replace(home.cluster(), ClusterFileWriter.write(options.cluster().get()));
        }
        if (options.configuration().isPresent()) {
            StateFolder.replace(home.configuration(), options.configuration().get());
        }
        if (options.forgetCards()) {
            Files.deleteIfExists(home.knownCards());
        }
        Role before = Role.read(home);
        Optional<String> databaseBefore =
                Files.exists(home.databaseUrl())
                        ? Optional.of(home.databaseLocation())
                        : Optional.empty();
        Standing standing = options.standing();
        if (standing.equals(Standing.UNCHANGED)) {
            daemon.launch(caller, words);
            return;
        }
        record(home, before.with(standing), standing.database().or(() -> databaseBefore));
        try {
            daemon.launch(caller, words);
        } catch (CommandFailure | BadInputException failure) {
            // The folder stays the system's: that choice was not at fault.
            record(home, before.with(Standing.only(standing.system())), databaseBefore);
            throw failure;
        }
    }

    private static void record(StateFolder home, Role role, Optional<String> database)
            throws IOException {
        role.write(home);
        home.openTo(role.multiUser());
        if (database.isPresent()) {
            StateFolder.replace(home.databaseUrl(), database.get() + "\n");
        } else {
            Files.deleteIfExists(home.databaseUrl());
        }
    }

    static CommandFailure unusable(StateFolder home, IOException failure) {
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
