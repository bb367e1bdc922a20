package dev.berth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.berth.agent.system.FrameChannel;
import dev.berth.agent.system.Libc;
import dev.berth.agent.system.UnixListener;
import dev.berth.formats.slurm.job.JobNotices;
import dev.berth.placement.cluster.Host;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.ReadOutputMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.SignalMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.StopMessage;
import dev.berth.protocol.wire.WriteInputMessage;

import io.grpc.Channel;
import io.grpc.stub.StreamObserver;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Runs steps on this machine as the controller orders.
 *
 * <p>It keeps nothing of its own that matters: each step's shepherd outlives it and keeps a record
 * in the spool, from which a new agent adopts the step. A record is removed only once the
 * controller has committed the step's end. Orders are obeyed in order on one thread.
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
     * @param grace how long a stopped step has before it is killed
     */
    public record Settings(
            Path spool,
            Path shepherd,
            String home,
            boolean pinsTasks,
            boolean multiUser,
            Duration grace) {}

    private final Settings settings;
    private final Map<String, Host> hosts = new ConcurrentHashMap<>();
    private final Set<String> drained = ConcurrentHashMap.newKeySet();
    private final Spool spool;
    private final Enclosures enclosures;
    private final Map<StepPart, Shepherd> shepherds = new ConcurrentHashMap<>();
    private final ExecutorService obeying =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().name("agent").daemon().factory());
    private final ExecutorService parents =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform().name("parent").daemon().stackSize(SMALL_STACK).factory());
    private final CompletableFuture<Void> welcomed = new CompletableFuture<>();
    private @Nullable StreamObserver<AgentMessage> controller;
    private @Nullable UnixListener listener;
    private volatile Runnable drainChanged = () -> {};

    public Agent(Settings settings, List<Host> hosts) throws IOException {
        this.settings = settings;
        hosts.forEach(host -> this.hosts.put(host.name(), host));
        spool = new Spool(settings.spool());
        enclosures = new Enclosures(settings, spool.claimed());
    }

    /**
     * Adopts the steps in the spool and connects. Returns once the controller knows of them, and of
     * those that have ended.
     */
    public void start(Channel channel, Optional<Monitor> monitor) throws IOException {
        List<StepPart> claimed = spool.claimed();
        claimed.forEach(this::adopt);
        Optional<HostReportMessage> firstReport =
                monitor.map(watching -> watching.sample(this::jobsByShepherd));
        monitor.ifPresent(watching -> drainChanged = watching::wake);
        synchronized (this) {
            controller = AgentsGrpc.newStub(channel).withExecutor(obeying).serve(new Orders());
            // Under the lock, so that no shepherd's message goes before the hello.
            listener = new UnixListener(spool.folder().resolve("agent.sock"), this::greet);
            send(
                    AgentMessage.newBuilder()
                            .setHello(
                                    HelloMessage.newBuilder()
                                            .addAllHosts(hosts.keySet())
                                            .setEnforcement(enclosures.enforcement().encode())
                                            .addAllReports(firstReport.stream().toList())
                                            .addAllClaimed(
                                                    claimed.stream()
                                                            .map(StepPart::message)
                                                            .toList()))
                            .build());
        }
        welcomed.join();
        monitor.ifPresent(watching -> watching.start(this));
        for (Shepherd shepherd : claimed.stream().map(this::adopt).toList()) {
            if (!shepherd.settle()) {
                Thread.startVirtualThread(() -> watch(shepherd));
            }
        }
    }

    /** Takes the host's new numbering for later launches, and passes the report on. */
    void report(Host host, HostReportMessage report) {
        hosts.put(host.name(), host);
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

    private synchronized void send(AgentMessage message) {
        if (controller != null) {
            controller.onNext(message);
        }
    }

    private void greet(SocketChannel socket) {
        try (FrameChannel connection = new FrameChannel(socket)) {
            FrameChannel.Frame hello = connection.receive(Shepherd.MAX_FRAME);
            boolean isNew = hello.type() == 'N';
            Optional<StepPart> part =
                    StepPart.named(new String(FrameChannel.remainder(hello.payload()), UTF_8));
            Shepherd shepherd =
                    part.map(named -> isNew ? shepherds.get(named) : adopt(named)).orElse(null);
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

    private void launch(LaunchMessage launch) {
        StepPart part = new StepPart(StepWire.decode(launch.getStep().getId()), launch.getHost());
        if (shepherds.containsKey(part)) {
            return;
        }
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

    private void obey(OrderMessage order) {
        switch (order.getKindCase()) {
            case WELCOME -> welcomed.complete(null);
            case LAUNCH -> launch(order.getLaunch());
            case STOP -> {
                StopMessage stop = order.getStop();
                StepPart part = StepPart.of(stop.getPart());
                String notice =
                        "berth: "
                                + JobNotices.stopped(
                                        part.step(),
                                        part.host(),
                                        JobWire.decode(stop.getCause()),
                                        LocalDateTime.now(ZoneId.systemDefault()));
                tell(order, stop.getPart(), shepherd -> shepherd.stop(stop.getSignal(), notice));
            }
            case SIGNAL -> {
                SignalMessage signal = order.getSignal();
                tell(
                        order,
                        signal.getPart(),
                        shepherd -> shepherd.signal(signal.getSignal(), signal.getToDescendants()));
            }
            case READ_OUTPUT -> {
                ReadOutputMessage read = order.getReadOutput();
                tell(
                        order,
                        read.getPart(),
                        shepherd -> shepherd.readOutput(order.getTicket(), read.getOffset()));
            }
            case WRITE_INPUT ->
                    tell(
                            order,
                            order.getWriteInput().getPart(),
                            shepherd -> write(shepherd, order.getTicket(), order.getWriteInput()));
            case PMI_FENCE ->
                    tell(
                            order,
                            order.getPmiFence().getPart(),
                            shepherd -> shepherd.fenceCompleted(order.getPmiFence()));
            case NOTICE ->
                    tell(
                            order,
                            order.getNotice().getPart(),
                            shepherd -> shepherd.notice(order.getNotice().getText()));
            case MEASURE ->
                    Thread.startVirtualThread(
                            () -> measure(order.getTicket(), StepPart.of(order.getMeasure())));
            case DRAINED -> {
                String host = order.getDrained().getHost();
                if (order.getDrained().getDrained() ? drained.add(host) : drained.remove(host)) {
                    drainChanged.run();
                }
            }
            case FORGET -> {
                StepPart part = StepPart.of(order.getForget());
                spool.forget(part);
                shepherds.remove(part);
            }
            case KIND_NOT_SET -> LOG.warn("The controller sent an order of an unknown kind");
        }
    }

    private void write(Shepherd shepherd, long ticket, WriteInputMessage write) {
        if (write.hasResize()) {
            shepherd.resize(write.getResize());
            answer(ticket, false);
        } else {
            shepherd.writeInput(ticket, write.getOffset(), write.getData());
        }
    }

    private void measure(long ticket, StepPart part) {
        RelayResult.Builder result = RelayResult.newBuilder().setTicket(ticket);
        try {
            spool.record(part)
                    .filter(StepRecord::isShepherdAlive)
                    .map(record -> StepMeter.measure(record.pid(), enclosures.cgroups(part)))
                    .ifPresent(result::setUse);
        } catch (IOException | RuntimeException failure) {
            LOG.warn("Cannot measure {}", part, failure);
        }
        send(AgentMessage.newBuilder().setRelayed(result).build());
    }

    private void answer(long ticket, boolean finished) {
        send(
                AgentMessage.newBuilder()
                        .setRelayed(
                                RelayResult.newBuilder().setTicket(ticket).setFinished(finished))
                        .build());
    }

    private void tell(OrderMessage order, StepOnHostMessage part, Consumer<Shepherd> action) {
        Shepherd shepherd = shepherds.get(StepPart.of(part));
        if (shepherd != null) {
            action.accept(shepherd);
        } else if (order.getTicket() != 0) {
            answer(order.getTicket(), true);
        }
    }

    private final class Orders implements StreamObserver<OrderMessage> {
        @Override
        public void onNext(OrderMessage order) {
            try {
                if (!spool.admit(order.getEpoch())) {
                    throw new IOException(
                            "the controller's state is older than the records in "
                                    + spool.folder().toAbsolutePath()
                                    + ". If the state was replaced on purpose and no job runs,"
                                    + " remove that folder");
                }
                obey(order);
            } catch (IOException | RuntimeException failure) {
                LOG.error("Cannot obey an order to {}", order.getKindCase(), failure);
                welcomed.completeExceptionally(failure);
            }
        }

        @Override
        public void onError(Throwable cause) {
            welcomed.completeExceptionally(cause);
        }

        @Override
        public void onCompleted() {}
    }

    /** Leaves every step running. */
    @Override
    public synchronized void close() throws IOException {
        if (controller != null) {
            controller.onCompleted();
            controller = null;
        }
        obeying.shutdown();
        if (listener != null) {
            listener.close();
        }
    }
}
