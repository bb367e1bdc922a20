package dev.berth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.berth.agent.system.FrameChannel;
import dev.berth.agent.system.Libc;
import dev.berth.agent.system.Processes;
import dev.berth.agent.system.UnixListener;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.Version;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;

import io.grpc.Channel;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs steps on this machine as the controller orders.
 *
 * <p>It keeps nothing of its own that matters: each step's shepherd outlives it and keeps a record
 * in the spool, from which a new agent adopts the step. A record is removed only once the
 * controller has committed the step's end. A {@link Session} speaks to the controller, on one
 * thread.
 */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration RECHECK = Duration.ofMillis(500);
    private static final long SMALL_STACK = 128 << 10;

    /**
     * How an agent runs steps.
     *
     * @param spool a relative path if need be, since a socket's may have no more than 107 bytes
     * @param home the instance's state folder, which jobs are told
     * @param pinsTasks false for emulated hosts, whose CPUs are not this machine's
     * @param multiUser whether jobs run as their own users, or as the agent's
     * @param joins whether its hosts are to be added to the cluster, or are described there already
     * @param grace how long a stopped step has before it is killed
     */
    public record Settings(
            Path spool,
            Path shepherd,
            String home,
            boolean pinsTasks,
            boolean multiUser,
            boolean joins,
            Duration grace) {}

    private final Settings settings;
    private final Map<String, Host> hosts = new ConcurrentHashMap<>();
    private final Set<String> drained = ConcurrentHashMap.newKeySet();
    private final Spool spool;
    private final Enclosures enclosures;
    private final String spoolId;
    private final Map<StepPart, Shepherd> shepherds = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor obeying =
            new ScheduledThreadPoolExecutor(
                    1,
                    Thread.ofPlatform().name("agent").daemon().factory(),
                    new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService parents =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform().name("parent").daemon().stackSize(SMALL_STACK).factory());
    private volatile @Nullable Session session;
    private volatile Optional<HostReportMessage> lastReport = Optional.empty();
    private volatile Optional<Monitor> monitor = Optional.empty();
    private @Nullable UnixListener listener;

    public Agent(Settings settings, List<Host> hosts) throws IOException {
        this.settings = settings;
        hosts.forEach(host -> this.hosts.put(host.name(), host));
        spool = new Spool(settings.spool());
        enclosures = new Enclosures(settings, spool.claimed());
        spoolId = spool.id();
        obeying.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /**
     * Adopts the steps in the spool, and from then on keeps a stream to the controller.
     *
     * @return done once the controller knows of those steps; failed if it refuses this agent first
     */
    public CompletableFuture<Void> start(Channel channel, Optional<Monitor> monitor)
            throws IOException {
        this.monitor = monitor;
        Optional<String> ifOlder =
                Optional.of(
                                "the controller's state is older than the records in "
                                        + spool.folder().toAbsolutePath()
                                        + ". If the state was replaced on purpose and no job runs,"
                                        + " remove that folder")
                        .filter(_ -> !settings.joins());
        Session started =
                new Session(
                        new Local(),
                        AgentsGrpc.newStub(channel).withExecutor(obeying)::serve,
                        new Clock(),
                        ifOlder);
        session = started;
        List<Shepherd> adopted = spool.claimed().stream().map(this::adopt).toList();
        listener = new UnixListener(spool.folder().resolve("agent.sock"), this::greet);
        // First, so that the hello carries the ends.
        for (Shepherd shepherd : adopted) {
            if (!shepherd.settle()) {
                Thread.startVirtualThread(() -> watch(shepherd));
            }
        }
        monitor.ifPresent(
                watching -> lastReport = Optional.of(watching.sample(this::jobsByShepherd)));
        obeying.execute(started::connect);
        monitor.ifPresent(watching -> watching.start(this));
        return started.welcomed();
    }

    boolean isClosed() {
        return obeying.isShutdown();
    }

    /** Takes the host's new numbering for later launches, and passes the report on. */
    void report(Host host, HostReportMessage report) {
        hosts.put(host.name(), host);
        lastReport = Optional.of(report);
        send(AgentMessage.newBuilder().setReport(report).build());
    }

    boolean isDrainedAndIdle(String host) {
        return drained.contains(host) && shepherds.isEmpty();
    }

    /** From each shepherd's pid to its job. */
    Map<Long, Long> jobsByShepherd() {
        Map<Long, Long> jobs = new HashMap<>();
        for (StepPart part : shepherds.keySet()) {
            try {
                spool.record(part).ifPresent(record -> jobs.put(record.pid(), part.step().job()));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return jobs;
    }

    private Shepherd adopt(StepPart part) {
        return shepherds.computeIfAbsent(
                part, _ -> new Shepherd(part, null, spool, enclosures, this::send));
    }

    /**
     * A shepherd that is not this process's child cannot be waited for, and may die before it
     * reconnects.
     */
    private void watch(Shepherd shepherd) {
        while (!obeying.isShutdown() && !shepherd.settle()) {
            LockSupport.parkNanos(RECHECK.toNanos());
        }
    }

    private void send(AgentMessage message) {
        obeying.execute(() -> requireNonNull(session).send(message));
    }

    /** One that an earlier agent launched may claim its step only after this one has looked. */
    private Shepherd adoptLate(StepPart part) {
        boolean isUnknown = !shepherds.containsKey(part);
        Shepherd shepherd = adopt(part);
        if (isUnknown) {
            obeying.execute(() -> requireNonNull(session).helloAgain());
        }
        return shepherd;
    }

    private void greet(SocketChannel socket) {
        try (FrameChannel connection = new FrameChannel(socket)) {
            FrameChannel.Frame hello = connection.receive(Shepherd.MAX_FRAME);
            boolean isNew = hello.type() == 'N';
            Optional<StepPart> part =
                    StepPart.named(new String(FrameChannel.remainder(hello.payload()), UTF_8));
            Shepherd shepherd =
                    part.map(named -> isNew ? shepherds.get(named) : adoptLate(named)).orElse(null);
            if (shepherd != null) {
                shepherd.serve(connection, isNew);
                if (!isNew) {
                    shepherd.settle();
                }
            }
        } catch (IOException failure) {
            LOG.warn("A shepherd hung up before it spoke: {}", failure.toString());
        }
    }

    private void launch(StepPart part, LaunchMessage launch) {
        try {
            Shepherd shepherd =
                    new Shepherd(
                            part,
                            LaunchOrder.of(
                                    launch,
                                    requireNonNull(hosts.get(part.host())),
                                    settings,
                                    enclosures),
                            spool,
                            enclosures,
                            this::send);
            shepherds.put(part, shepherd);
            int pid =
                    Libc.spawn(
                            List.of(
                                    settings.shepherd().toString(),
                                    spool.folder().toString(),
                                    part.name()));
            parents.execute(
                    () -> {
                        Libc.awaitChild(pid);
                        watch(shepherd);
                    });
        } catch (IOException | RuntimeException failure) {
            LOG.error("Cannot launch {}", part, failure);
            adopt(part).fail("it could not be launched: " + failure.getMessage());
        }
    }

    private final class Local implements Steps {
        private final StepOrders orders =
                new StepOrders(shepherds, spool, enclosures, Agent.this::send);

        @Override
        public boolean admit(long epoch) {
            return spool.admit(epoch);
        }

        @Override
        public HelloMessage.Builder introduce() {
            // The controller names only the hosts that are drained.
            drained.clear();
            HelloMessage.Builder hello =
                    HelloMessage.newBuilder()
                            .addAllHosts(hosts.keySet())
                            .setEnforcement(enclosures.enforcement().encode())
                            .setVersion(Version.CURRENT)
                            .setSpoolId(spoolId)
                            .setBootId(Processes.bootId());
            lastReport.ifPresent(hello::addReports);
            return settings.joins()
                    ? hello.setJoining(
                            HostWire.encode(hosts.values().stream().map(HostView::empty).toList()))
                    : hello;
        }

        @Override
        public Set<StepPart> claimed() {
            return shepherds.keySet();
        }

        @Override
        public void launch(StepPart part, LaunchMessage launch) {
            Agent.this.launch(part, launch);
        }

        @Override
        public void forget(StepPart part) {
            spool.forget(part);
            shepherds.remove(part);
        }

        @Override
        public void obey(OrderMessage order) {
            if (!order.hasDrained()) {
                orders.obey(order);
                return;
            }
            String host = order.getDrained().getHost();
            if (order.getDrained().getDrained() ? drained.add(host) : drained.remove(host)) {
                monitor.ifPresent(Monitor::wake);
            }
        }
    }

    private final class Clock implements Session.Timer {
        @Override
        public long millis() {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        }

        @Override
        public void after(long millis, Runnable task) {
            var _ = obeying.schedule(task, millis, TimeUnit.MILLISECONDS);
        }
    }

    /** Leaves every step running. */
    @Override
    public void close() throws IOException {
        Session open = session;
        if (open != null) {
            obeying.execute(open::close);
        }
        obeying.shutdown();
        monitor.ifPresent(Monitor::wake);
        if (listener != null) {
            listener.close();
        }
    }
}
