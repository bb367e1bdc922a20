package dev.berth.cli.daemon;

import com.google.common.base.Throwables;

import dev.berth.agent.Agent;
import dev.berth.agent.system.Libc;
import dev.berth.agent.system.UnixListener;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.forwarder.ForwardedCaller;
import dev.berth.cli.forwarder.Visit;
import dev.berth.controller.Audience;
import dev.berth.controller.Controller;
import dev.berth.controller.store.Database;
import dev.berth.controller.store.Term;
import dev.berth.formats.BadInputException;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.User;

import io.grpc.ManagedChannel;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/**
 * One process that plays controller, agent and commands. Its working directory is the state folder,
 * which keeps the paths of its sockets short.
 *
 * <p>On standard output it tells whoever started it how that went: lines for the user, then {@link
 * #READY} if it takes jobs.
 */
public final class Daemon {
    static final String READY = "ready";
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final StateFolder HOME = new StateFolder(Path.of(""));

    private final Map<User, Session> sessions = new ConcurrentHashMap<>();
    private final BiFunction<Instance, Lifecycle, ForwardedCaller.Runner> commands;
    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();
    private volatile @Nullable Thread stopper;

    private Daemon(BiFunction<Instance, Lifecycle, ForwardedCaller.Runner> commands) {
        this.commands = commands;
    }

    /**
     * Runs until it is stopped.
     *
     * @param emulate whether the cluster file in the state folder was given just now
     */
    public static void run(
            boolean emulate, BiFunction<Instance, Lifecycle, ForwardedCaller.Runner> commands) {
        Daemon daemon = new Daemon(commands);
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::close));
        try {
            daemon.start(emulate);
        } catch (IOException | RuntimeException failure) {
            LOG.error("Cannot start", failure);
            System.out.println(Throwables.getRootCause(failure).getMessage());
            System.exit(
                    failure instanceof BadInputException
                            ? ExitStatus.BAD_INPUT
                            : ExitStatus.FAILURE);
        }
        System.out.println(READY);
        while (true) {
            LockSupport.park();
        }
    }

    private void start(boolean emulate) throws IOException {
        FileChannel lock = HOME.openDaemonLock();
        if (lock.tryLock() == null) {
            throw new IOException("another daemon is using this state folder");
        }
        toClose.push(lock);
        StateFolder.replace(HOME.pid(), ProcessHandle.current().pid() + "\n");
        toClose.push(() -> Files.deleteIfExists(HOME.pid()));
        CompletableFuture<Void> settled =
                CompletableFuture.runAsync(Daemon::settleIn, Thread.ofPlatform()::start);

        // picocli's classes are too old for the start-up cache, so the first command would wait for
        // them.
        Thread.ofPlatform().daemon().start(() -> RequestFlags.parse("--gres=gpu:1"));

        Role role = Role.read(HOME);
        Database database = Database.open(HOME.database().toString());
        toClose.push(database);
        Term term = database.tryLead("").orElseThrow();
        toClose.push(term);
        Hosts hosts = hosts(emulate, term);
        long owner = Integer.toUnsignedLong((Integer) Files.getAttribute(HOME.pid(), "unix:uid"));
        Controller controller =
                new Controller(
                        term.store(),
                        term.history(),
                        hosts.view(),
                        new Audience(owner, role.multiUser(), new MachineAccounts()),
                        InstantSource.system());
        toClose.push(controller);
        // Calls run on their callers' own threads, which are virtual and may block.
        InProcessServerBuilder.forName("controller")
                .directExecutor()
                .addServices(controller.services())
                .build()
                .start();
        ManagedChannel channel =
                InProcessChannelBuilder.forName("controller").directExecutor().build();

        settled.join();
        Path shepherd = Path.of(System.getProperty("berth.installation"), "libexec", "shepherd");
        Agent.Settings settings =
                new Agent.Settings(
                        HOME.spool(),
                        shepherd,
                        HOME.path().toAbsolutePath().toString(),
                        !hosts.emulated(),
                        role.multiUser(),
                        false,
                        GRACE);
        new Agent(settings, hosts.view().cluster().hosts()).start(channel, hosts.monitor()).join();
        Doorman doorman =
                new Doorman(
                        role.multiUser(),
                        Doorman.Allowance.USUAL,
                        (user, visit) -> serve(user, visit, channel));
        toClose.push(new UnixListener(HOME.socket(), doorman::admit));

        if (role.multiUser()) {
            Files.setPosixFilePermissions(
                    HOME.socket(), PosixFilePermissions.fromString("rw-rw-rw-"));
        }
        LOG.info("Up on {}", hosts.summary());
        System.out.println(
                "started "
                        + (role.multiUser() ? "the system" : "a personal")
                        + " instance on "
                        + hosts.summary()
                        + "; `berth down` stops it");
        hosts.notes().forEach(System.out::println);
    }

    private static void settleIn() {
        Libc.detach();
        try {
            // Opens every jar now, so that a rebuild or an upgrade cannot mix versions in this
            // process.
            var _ = Collections.list(ClassLoader.getSystemResources("META-INF/MANIFEST.MF"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Hosts hosts(boolean emulate, Term term) throws IOException {
        if (emulate) {
            return Hosts.emulated(HOME.cluster(), List.of());
        }
        if (Files.exists(HOME.cluster()) && term.hasActiveJobsOrLeases()) {
            return Hosts.emulated(
                    HOME.cluster(),
                    List.of(
                            "The hosts are still the emulated ones, because jobs or leases remain"
                                    + " on them. To use this machine's own, release any leases, and"
                                    + " then: berth down --cancel-jobs; berth up"));
        }
        Files.deleteIfExists(HOME.cluster());
        return Hosts.discovered(HOME);
    }

    private void serve(User user, Visit visit, ManagedChannel channel) throws IOException {
        Session session =
                sessions.computeIfAbsent(
                        user, _ -> new Session(new ControllerClient(channel, user)));
        ForwardedCaller.serve(visit, true, session.runner, this::isStopper);
        if (isStopper()) {
            System.exit(0);
        }
    }

    private boolean isStopper() {
        return Thread.currentThread().equals(stopper);
    }

    private void close() {
        for (AutoCloseable part : toClose) {
            try {
                part.close();
            } catch (Exception failure) {
                LOG.warn("Cannot stop cleanly", failure);
            }
        }
    }

    /** The instance as one user's commands see it. */
    private final class Session implements Instance, Lifecycle {
        private final ControllerClient controller;
        private final ForwardedCaller.Runner runner;

        Session(ControllerClient controller) {
            this.controller = controller;
            runner = commands.apply(this, this);
        }

        @Override
        public ControllerClient controller(Caller caller) {
            return controller;
        }

        @Override
        public boolean isInDaemon() {
            return true;
        }

        @Override
        public boolean start(Caller caller, Options options) {
            return false;
        }

        @Override
        public void reload(Caller caller, Options options) {
            caller.requireOwnProcess();
        }

        @Override
        public void stop() {
            stopper = Thread.currentThread();
        }
    }
}
