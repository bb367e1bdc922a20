package dev.berth.controller;

import static java.util.Objects.requireNonNullElse;

import dev.berth.controller.store.Store;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.DrainedMessage;
import dev.berth.protocol.wire.HeartbeatMessage;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.WelcomeMessage;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Fence;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The agents' connections: sends them the scheduler's actions, and it their reports. It has no
 * thread or timer of its own. Thread-safe.
 */
final class AgentService extends AgentsGrpc.AgentsImplBase implements Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(AgentService.class);
    private static final RelayResult FINISHED = RelayResult.newBuilder().setFinished(true).build();
    private static final Status STOPPING =
            Status.UNAVAILABLE.withDescription("the controller is stopping");

    /** Of one agent's inputs, that wait for the scheduler. */
    private static final int MAX_UNCOMMITTED = 65_536;

    private final EventLoop loop;
    private final Store store;
    private final UseWatch use;
    private final long epoch;
    private final RollCall roll;
    private final TaskSignals signals;
    private final Map<Long, Connection> connections = new ConcurrentSkipListMap<>();

    /** A host is here from the moment that its hello is committed. */
    private final Map<String, Connection> byHost = new ConcurrentHashMap<>();

    private final AtomicLong lastStream = new AtomicLong();
    private final AtomicLong lastTicket;
    private final AtomicLong ticks = new AtomicLong();
    private volatile boolean closed;

    AgentService(EventLoop loop, Store store, UseWatch use, long epoch) {
        this.use = use;
        this.loop = loop;
        this.store = store;
        this.epoch = epoch;
        roll = new RollCall(loop);
        signals = new TaskSignals(loop, this::send);
        // An agent may yet answer what an earlier controller asked.
        lastTicket = new AtomicLong(epoch << 40);
    }

    @Override
    public StreamObserver<AgentMessage> serve(StreamObserver<OrderMessage> orders) {
        Connection connection = new Connection(orders, Peer.current());
        connections.put(connection.link.number(), connection);
        if (closed) {
            connection.link.close(STOPPING);
        }
        connection.beat();
        return connection;
    }

    @Override
    public void perform(Action action) {
        if (byHost.containsKey(action.host())) {
            send(action.host(), Orders.of(action, store, loop.acting().cluster()));
        }
    }

    void committed(Event event) {
        switch (event) {
            // A drained host lets go of its GPU driver.
            case Event.FenceSet(Fence fence) -> tellDrained(fence.host());
            case Event.FenceLifted lifted -> tellDrained(lifted.hostName());
            case Event.MemberRemoved(String host) ->
                    roll.strike(host)
                            .ifPresent(
                                    link ->
                                            link.close(
                                                    Status.PERMISSION_DENIED.withDescription(
                                                            host
                                                                    + " was removed from the"
                                                                    + " cluster")));
            case Event.StepChanged(Step step) -> signals.review(step.id());
            case Event.OfHost _, Event.JobChanged _, Event.LeaseChanged _, Event.OfPolicy _ -> {}
        }
    }

    private void tellDrained(String host) {
        send(
                host,
                OrderMessage.newBuilder()
                        .setDrained(
                                DrainedMessage.newBuilder()
                                        .setHost(host)
                                        .setDrained(loop.acting().isDrained(host))));
    }

    /** Passes a read or a write to the step's host. Cancelling the future gives it up. */
    CompletableFuture<RelayResult> relay(StepOnHostMessage part, OrderMessage.Builder order) {
        if (!signals.isActive(part)) {
            return CompletableFuture.completedFuture(FINISHED);
        }
        Connection connection = byHost.get(part.getHost());
        // Before its welcome, an agent may not have been told of the step.
        return connection == null || !connection.welcomed
                ? CompletableFuture.failedFuture(AgentLink.away(part.getHost()))
                : connection.link.ask(lastTicket.incrementAndGet(), order);
    }

    private void send(String host, OrderMessage.Builder order) {
        Connection connection = byHost.get(host);
        if (connection != null) {
            connection.link.send(order);
        }
    }

    /** The release that the host's daemon runs; empty while it is not connected. */
    String version(String host) {
        Connection connection = byHost.get(host);
        return connection == null ? "" : connection.version;
    }

    /** To be called once a second. */
    void tick() {
        roll.tick();
        signals.tick();
        long now = ticks.incrementAndGet();
        connections.values().forEach(connection -> connection.tick(now));
    }

    /** Hangs up on every agent, so that it looks for the next controller. */
    void close() {
        closed = true;
        connections.values().forEach(connection -> connection.link.close(STOPPING));
    }

    private final class Connection implements StreamObserver<AgentMessage> {
        private final AgentLink link;
        private final Peer peer;
        private final AtomicInteger uncommitted = new AtomicInteger();

        /** What an agent reports has happened, so an end is offered until the store takes it. */
        private final Queue<Input.StepEnded> refusedEnds = new ConcurrentLinkedQueue<>();

        /** Null until the hello. The peer may speak for each. */
        private volatile @Nullable Set<String> hosts;

        private volatile boolean welcomed;
        private volatile String version = "";

        Connection(StreamObserver<OrderMessage> orders, Peer peer) {
            this.peer = peer;
            link = new AgentLink(lastStream.incrementAndGet(), epoch, orders, this::whenClosed);
        }

        private void whenClosed(AgentLink lost) {
            connections.remove(lost.number());
            roll.left(lost);
            requireNonNullElse(hosts, Set.<String>of()).forEach(host -> byHost.remove(host, this));
        }

        void beat() {
            link.send(
                    OrderMessage.newBuilder()
                            .setHeartbeat(
                                    HeartbeatMessage.newBuilder()
                                            .setPatienceSeconds(roll.patienceSeconds())));
        }

        void tick(long now) {
            if (link.anotherQuietSecond() > roll.patienceSeconds()) {
                link.close(Status.UNAVAILABLE.withDescription("the agent was silent for too long"));
            } else if ((now + link.number()) % (roll.patienceSeconds() / 3) == 0) {
                beat();
            }
            for (int left = refusedEnds.size(); left > 0; left--) {
                offer(refusedEnds.remove());
            }
        }

        @Override
        public void onNext(AgentMessage message) {
            if (link.isClosed()) {
                return;
            }
            try {
                take(message);
            } catch (StatusRuntimeException refusal) {
                LOG.warn("Refused an agent: {}", refusal.getStatus().getDescription());
                link.close(refusal.getStatus());
            } catch (RuntimeException malformed) {
                LOG.warn(
                        "An agent's {} is malformed: {}",
                        message.getKindCase(),
                        malformed.toString());
                link.close(
                        Status.INVALID_ARGUMENT.withDescription(
                                "the agent's message is malformed: " + malformed.getMessage()));
            }
            if (hosts != null) {
                link.heard();
            }
        }

        private void take(AgentMessage message) {
            switch (message.getKindCase()) {
                case HELLO -> hello(message.getHello());
                case HEARTBEAT -> {}
                case STEP_ENDED -> {
                    requireOwn(message.getStepEnded().getPart().getHost());
                    offer(Hellos.ended(message.getStepEnded()));
                }
                case REPORT ->
                        judge(message.getReport(), requireNonNullElse(hosts, Set.of()))
                                .ifPresent(this::pass);
                case PMI_FENCE -> {
                    requireOwn(message.getPmiFence().getPart().getHost());
                    signals.fenceEntered(message.getPmiFence());
                }
                case ABORT -> {
                    requireOwn(message.getAbort().getPart().getHost());
                    signals.abort(message.getAbort());
                }
                case TASK_EXITED -> {
                    requireOwn(message.getTaskExited().getHost());
                    signals.taskExited(message.getTaskExited());
                }
                case RELAYED -> link.answered(message.getRelayed());
                case KIND_NOT_SET -> LOG.debug("An agent sent a message of an unknown kind");
            }
        }

        private void requireOwn(String host) {
            Hellos.require(requireNonNullElse(hosts, Set.<String>of()).contains(host), host);
        }

        private Optional<Input.HostReported> judge(HostReportMessage report, Set<String> own) {
            String host = report.getHost().getHost().getName();
            Hellos.require(own.contains(host), host);
            try {
                return Optional.of(
                        use.take(
                                report,
                                notice -> link.send(OrderMessage.newBuilder().setNotice(notice))));
            } catch (RuntimeException fault) {
                // Thrown on, it would close the stream that every launch depends on.
                LOG.warn("Cannot use the report of {}: {}", host, fault.toString());
                return Optional.empty();
            }
        }

        /** If it cannot be committed, the next report says it again. */
        private void pass(Input.HostReported report) {
            commit(report, _ -> {});
        }

        private void offer(Input.StepEnded ended) {
            commit(
                    ended,
                    done -> {
                        if (done) {
                            link.send(
                                    OrderMessage.newBuilder()
                                            .setForget(
                                                    StepWire.encode(ended.step(), ended.host())));
                        } else {
                            refusedEnds.add(ended);
                        }
                    });
        }

        private void commit(Input input, Consumer<Boolean> then) {
            if (uncommitted.incrementAndGet() > MAX_UNCOMMITTED) {
                link.close(Status.RESOURCE_EXHAUSTED.withDescription("the agent says too much"));
            }
            CompletableFuture<Reply> reply = new CompletableFuture<>();
            var _ =
                    reply.whenComplete(
                            (_, failure) -> {
                                uncommitted.decrementAndGet();
                                then.accept(failure == null);
                            });
            roll.whileCurrent(link, () -> loop.send(input, () -> {}, reply));
        }

        private void hello(HelloMessage hello) {
            if (hosts != null) {
                return;
            }
            Map<String, Set<StepId>> claimed = Hellos.claimed(hello, peer);
            Hellos.requireNoNode(claimed.keySet(), loop.snapshot());
            List<Input.HostReported> reports =
                    hello.getReportsList().stream()
                            .flatMap(report -> judge(report, claimed.keySet()).stream())
                            .toList();
            Input.AgentConnected input = Hellos.input(hello, claimed, reports);
            CompletableFuture<Reply> reply = new CompletableFuture<>();
            var _ =
                    reply.whenComplete(
                            (_, failure) -> {
                                if (failure == null) {
                                    welcome(input);
                                } else {
                                    link.close(Status.fromThrowable(failure));
                                }
                            });
            version = hello.getVersion();
            hosts = claimed.keySet();
            Set<AgentLink> replaced =
                    roll.admit(
                            link,
                            List.copyOf(claimed.keySet()),
                            hello.getSpoolId(),
                            () -> {
                                use.enforces(hello.getHostsList(), hello.getEnforcement());
                                reports.forEach(this::pass);
                                loop.send(input, () -> route(claimed.keySet()), reply);
                            });
            replaced.forEach(
                    old ->
                            old.close(
                                    Status.ABORTED.withDescription(
                                            "the host has connected again")));
        }

        /**
         * Not sooner: the scheduler takes the hello for all that the agent has, so no launch may
         * reach the agent in between.
         */
        private void route(Set<String> own) {
            own.forEach(host -> byHost.put(host, this));
            if (link.isClosed()) {
                whenClosed(link);
            }
        }

        private void welcome(Input.AgentConnected hello) {
            for (Input.StepEnded ended : hello.ended()) {
                link.send(
                        OrderMessage.newBuilder()
                                .setForget(StepWire.encode(ended.step(), ended.host())));
            }
            hello.claimed()
                    .forEach(
                            (host, steps) -> {
                                for (StepId stray : loop.acting().strays(host)) {
                                    link.send(
                                            Orders.stop(
                                                    StepWire.encode(stray, host),
                                                    Signals.KILL,
                                                    State.CANCELLED));
                                }
                                steps.forEach(signals::review);
                                if (loop.acting().isDrained(host)) {
                                    tellDrained(host);
                                }
                            });
            link.send(OrderMessage.newBuilder().setWelcome(WelcomeMessage.getDefaultInstance()));
            welcomed = true;
        }

        @Override
        public void onError(Throwable cause) {
            onCompleted();
        }

        @Override
        public void onCompleted() {
            link.close(Status.UNAVAILABLE.withDescription("the agent hung up"));
        }
    }
}
