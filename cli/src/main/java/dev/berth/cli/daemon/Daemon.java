package dev.berth.cli.daemon;

import com.google.common.base.Throwables;

import dev.berth.agent.Agent;
import dev.berth.agent.system.Libc;
import dev.berth.agent.system.UnixListener;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.command.PortalKeeper;
import dev.berth.cli.forwarder.ForwardedCaller;
import dev.berth.cli.forwarder.Visit;
import dev.berth.controller.Audience;
import dev.berth.formats.BadInputException;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.link.LeaderChannel;
import dev.berth.scheduler.job.User;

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
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * The one process on a host. It serves commands, runs jobs unless it is a login host, and is a
 * controller unless it has joined one. Its working directory is the state folder, which keeps the
 * paths of its sockets short.
 *
 * <p>On standard output it tells whoever started it how that went: lines for the user, then {@link
 * #READY} if it is up.
 */
public final class Daemon {
    static final String READY = "ready";

    /** Given when the cluster file in the state folder was named just now. */
    static final String EMULATE = "emulate";

    /** Given when it must fail unless a controller takes it in. */
    static final String JOIN = "join";

    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration TIME_TO_JOIN = Duration.ofSeconds(45);
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(10);
    private static final StateFolder HOME = new StateFolder(Path.of(""));

    private final Map<User, Session> sessions = new ConcurrentHashMap<>();
    private final BiFunction<Instance, Lifecycle, ForwardedCaller.Runner> commands;
    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();
    private final LeaderChannel channel = new LeaderChannel();
    private volatile @Nullable Thread stopper;

    private Daemon(BiFunction<Instance, Lifecycle, ForwardedCaller.Runner> commands) {
        this.commands = commands;
    }

    /** Runs until it is stopped. */
    public static void run(
            List<String> words, BiFunction<Instance, Lifecycle, ForwardedCaller.Runner> commands) {
        Daemon daemon = new Daemon(commands);
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::close));
        try {
            daemon.start(words.contains(EMULATE), words.contains(JOIN));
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

    private void start(boolean emulate, boolean mustJoin) throws IOException {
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
        long owner = Integer.toUnsignedLong((Integer) Files.getAttribute(HOME.pid(), "unix:uid"));
        Audience audience = new Audience(owner, role.multiUser(), new MachineAccounts());
        Seat seat =
                Files.exists(HOME.membership())
                        ? new JoinedSeat(HOME, role, channel)
                        : new ControllerSeat(HOME, role, audience, emulate, channel);
        toClose.push(seat);
        settled.join();

        CompletableFuture<?> isIn = role.runsJobs() ? startAgent(role, seat) : channel.served();
        if (seat.isAlone()) {
            isIn.join();
        } else if (!isInWithin(isIn, mustJoin ? TIME_TO_JOIN : TIME_TO_CONNECT)) {
            String reason =
                    channel.absence()
                            .orElse(
                                    "the controller has not taken this host in; see "
                                            + HOME.log().toAbsolutePath());
            if (mustJoin) {
                throw new IOException(reason);
            }
            System.out.println("warning: not connected yet, and will keep trying (" + reason + ")");
        }

        PortalHolder portal =
                new PortalHolder(HOME, () -> new PortalBackend(channel, audience, !seat.isAlone()));
        toClose.push(portal);
        portal.resume();
        Doorman doorman =
                new Doorman(
                        role.multiUser(),
                        Doorman.Allowance.USUAL,
                        (user, visit) -> serve(user, visit, owner, seat, portal));
        toClose.push(new UnixListener(HOME.socket(), doorman::admit));
        if (role.multiUser()) {
            Files.setPosixFilePermissions(
                    HOME.socket(), PosixFilePermissions.fromString("rw-rw-rw-"));
        }
        LOG.info("Up: {}", seat.summary());
        System.out.println(seat.summary() + "; `berth down` stops it");
        seat.hosts().notes().forEach(System.out::println);
        role.kubernetes().notes().forEach(System.out::println);
    }

    private CompletableFuture<Void> startAgent(Role role, Seat seat) throws IOException {
        Hosts hosts = seat.hosts();
        Agent.Settings settings =
                new Agent.Settings(
                        HOME.spool(),
                        Path.of(System.getProperty("berth.installation"), "libexec", "shepherd"),
                        HOME.path().toAbsolutePath().toString(),
                        !hosts.emulated(),
                        role.multiUser(),
                        !seat.isAlone(),
                        GRACE);
        return new Agent(settings, hosts.view().cluster().hosts()).start(channel, hosts.monitor());
    }

    private static boolean isInWithin(CompletableFuture<?> isIn, Duration patience) {
        return isIn.thenApply(_ -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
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

    private void serve(User user, Visit visit, long owner, Seat seat, PortalHolder portal)
            throws IOException {
        Session session =
                sessions.computeIfAbsent(
                        user,
                        _ ->
                                new Session(
                                        new ControllerClient(channel, user, !seat.isAlone()),
                                        owner,
                                        seat,
                                        portal));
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
        private final long owner;
        private final Seat seat;
        private final PortalHolder portal;
        private final ForwardedCaller.Runner runner;

        Session(ControllerClient controller, long owner, Seat seat, PortalHolder portal) {
            this.portal = portal;
            this.controller = controller;
            this.owner = owner;
            this.seat = seat;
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
        public void join(Caller caller, Joining joining) {
            caller.requireOwnProcess();
        }

        @Override
        public PortalKeeper portal() {
            return portal.keeperFor(
                    controller.user(), () -> requireOwner("change how the portal is reached"));
        }

        private void requireOwner(String action) {
            if (controller.user().uid() != owner && controller.user().uid() != 0) {
                throw new CommandFailure("only root can " + action);
            }
        }

        @Override
        public Optional<Set<String>> ownPart() {
            requireOwner("stop this machine's system instance");
            return seat.isAlone()
                    ? Optional.empty()
                    : Optional.of(
                            seat.hosts().view().hosts().stream()
                                    .map(HostView::name)
                                    .collect(Collectors.toSet()));
        }

        @Override
        public void stop() {
            var _ = ownPart();
            stopper = Thread.currentThread();
        }
    }
}
