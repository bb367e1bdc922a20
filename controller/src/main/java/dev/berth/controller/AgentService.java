package dev.berth.controller;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Store;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.DrainedMessage;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.HostReportMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.NoticeMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.SignalMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.StopMessage;
import dev.berth.protocol.wire.WelcomeMessage;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The agents' connections: sends them the scheduler's actions, and it their reports. Thread-safe.
 */
final class AgentService extends AgentsGrpc.AgentsImplBase implements Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(AgentService.class);
    private static final Executor AFTER_A_PAUSE =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);
    private static final RelayResult FINISHED = RelayResult.newBuilder().setFinished(true).build();

    private final EventLoop loop;
    private final Store store;
    private final UseWatch use;
    private final long epoch;
    private final Map<String, Connection> byHost = new ConcurrentHashMap<>();
    private final PmiExchange exchange = new PmiExchange(this::activeHosts, this::send, this::kill);

    /** The steps that will be killed because one of their tasks has exited. */
    private final Set<StepId> waitingForRest = ConcurrentHashMap.newKeySet();

    private final AtomicLong lastTicket = new AtomicLong();

    AgentService(EventLoop loop, Store store, UseWatch use, long epoch) {
        this.use = use;
        this.loop = loop;
        this.store = store;
        this.epoch = epoch;
    }

    @Override
    public StreamObserver<AgentMessage> serve(StreamObserver<OrderMessage> orders) {
        return new Connection(orders);
    }

    @Override
    public void perform(Action action) {
        Connection connection = byHost.get(action.host());
        if (connection == null) {
            return;
        }
        StepOnHostMessage part = StepWire.encode(action.step().id(), action.host());
        OrderMessage.Builder order = OrderMessage.newBuilder();
        connection.send(
                switch (action) {
                    case Action.Launch launch -> order.setLaunch(encode(launch));
                    case Action.Stop stop ->
                            order.setStop(
                                    stop(
                                            part,
                                            stop.signal(),
                                            stop.step()
                                                    .progress()
                                                    .outcome()
                                                    .orElseThrow()
                                                    .state()));
                    case Action.Say say ->
                            order.setNotice(
                                    NoticeMessage.newBuilder()
                                            .setPart(part)
                                            .setText("berth: " + say.text()));
                    case Action.Signal signal ->
                            order.setSignal(
                                    SignalMessage.newBuilder()
                                            .setPart(part)
                                            .setSignal(signal.signal())
                                            .setToDescendants(signal.toDescendants()));
                });
    }

    /**
     * Tells a host when it is drained or resumed, since a drained one lets go of its GPU driver.
     */
    void committed(Event event) {
        if (event instanceof Event.FenceSet || event instanceof Event.FenceLifted) {
            tellDrained(((Event.OfHost) event).hostName());
        }
    }

    private void tellDrained(String host) {
        send(
                host,
                OrderMessage.newBuilder()
                        .setDrained(
                                DrainedMessage.newBuilder()
                                        .setHost(host)
                                        .setDrained(loop.snapshot().isDrained(host))));
    }

    private LaunchMessage encode(Action.Launch launch) {
        Program program = launch.step().spec().program();
        return LaunchMessage.newBuilder()
                .setJob(JobWire.encode(launch.job()))
                .setStep(StepWire.encode(launch.step()))
                .setHost(launch.host())
                .setUnconfined(!Setting.CONFINEMENT.in(loop.snapshot().ledger().view().cluster()))
                .setPayload(
                        PayloadMessage.newBuilder()
                                .setScript(
                                        program.isBatch()
                                                ? store.content(program.scriptHash())
                                                : ByteString.EMPTY)
                                .setEnvironment(store.content(program.environmentHash())))
                .build();
    }

    private static StopMessage stop(StepOnHostMessage part, int signal, State cause) {
        return StopMessage.newBuilder()
                .setPart(part)
                .setSignal(signal)
                .setCause(JobWire.encode(cause))
                .build();
    }

    /** Passes a read or a write to the step's host. Cancelling the future gives it up. */
    CompletableFuture<RelayResult> relay(StepOnHostMessage part, OrderMessage.Builder order) {
        if (!isActive(part)) {
            return CompletableFuture.completedFuture(FINISHED);
        }
        Connection connection = byHost.get(part.getHost());
        return connection == null
                ? CompletableFuture.failedFuture(away(part.getHost()))
                : connection.ask(order);
    }

    private boolean isActive(StepOnHostMessage part) {
        return activeHosts(StepWire.decode(part.getStep())).contains(part.getHost());
    }

    private Set<String> activeHosts(StepId step) {
        return loop.snapshot().step(step).map(Step::activeHosts).orElse(Set.of());
    }

    private void send(PmiFenceMessage fence) {
        send(fence.getPart().getHost(), OrderMessage.newBuilder().setPmiFence(fence));
    }

    private void send(String host, OrderMessage.Builder order) {
        Connection connection = byHost.get(host);
        if (connection != null) {
            connection.send(order);
        }
    }

    /** Kills a step on its own tasks' account. It ends as they report, so nothing is committed. */
    private void kill(StepId step, String notice) {
        Set<String> hosts = activeHosts(step);
        hosts.stream()
                .findFirst()
                .ifPresent(
                        host ->
                                send(
                                        host,
                                        OrderMessage.newBuilder()
                                                .setNotice(
                                                        NoticeMessage.newBuilder()
                                                                .setPart(
                                                                        StepWire.encode(step, host))
                                                                .setText(notice))));
        for (String host : hosts) {
            send(
                    host,
                    OrderMessage.newBuilder()
                            .setStop(
                                    stop(StepWire.encode(step, host), Signals.KILL, State.FAILED)));
        }
    }

    private boolean hasEndedSomewhere(StepId id) {
        return loop.snapshot()
                .step(id)
                .flatMap(Step::placement)
                .filter(placement -> placement.hosts().size() > activeHosts(id).size())
                .isPresent();
    }

    private void taskExited(StepId id) {
        Duration wait =
                loop.snapshot()
                        .step(id)
                        .flatMap(step -> step.spec().program().setup().waitAfterFirstExit())
                        .orElse(Duration.ZERO);
        if (wait.isPositive() && waitingForRest.add(id)) {
            CompletableFuture.delayedExecutor(wait.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(
                            () -> {
                                kill(id, "srun: First task exited " + wait.toSeconds() + "s ago");
                                waitingForRest.remove(id);
                            });
        }
    }

    private static RuntimeException away(String host) {
        return Status.UNAVAILABLE
                .withDescription("the agent of " + host + " is not connected")
                .asRuntimeException();
    }

    private final class Connection implements StreamObserver<AgentMessage> {
        private final StreamObserver<OrderMessage> orders;
        private final Map<Long, CompletableFuture<RelayResult>> relayed = new ConcurrentHashMap<>();
        private volatile boolean closed;

        Connection(StreamObserver<OrderMessage> orders) {
            this.orders = orders;
        }

        synchronized void send(OrderMessage.Builder order) {
            if (!closed) {
                orders.onNext(order.setEpoch(epoch).build());
            }
        }

        CompletableFuture<RelayResult> ask(OrderMessage.Builder order) {
            long ticket = lastTicket.incrementAndGet();
            CompletableFuture<RelayResult> answer = new CompletableFuture<>();
            relayed.put(ticket, answer);
            var _ = answer.whenComplete((_, _) -> relayed.remove(ticket));
            send(order.setTicket(ticket));
            return answer;
        }

        @Override
        public void onNext(AgentMessage message) {
            switch (message.getKindCase()) {
                case HELLO -> welcome(message.getHello());
                case STEP_ENDED -> ended(message.getStepEnded());
                case REPORT -> take(message.getReport());
                case PMI_FENCE -> exchange.enter(message.getPmiFence());
                case ABORT ->
                        kill(
                                StepWire.decode(message.getAbort().getPart().getStep()),
                                message.getAbort().getText());
                case TASK_EXITED -> taskExited(StepWire.decode(message.getTaskExited().getStep()));
                case RELAYED -> {
                    CompletableFuture<RelayResult> answer =
                            relayed.get(message.getRelayed().getTicket());
                    if (answer != null) {
                        answer.complete(message.getRelayed());
                    }
                }
                case KIND_NOT_SET -> LOG.warn("An agent sent a message of an unknown kind");
            }
        }

        private void take(HostReportMessage report) {
            try {
                use.take(report, notice -> send(OrderMessage.newBuilder().setNotice(notice)));
            } catch (RuntimeException fault) {
                // Thrown on, it would close the stream that every launch depends on.
                LOG.error("Cannot use a host's report", fault);
            }
        }

        private void welcome(HelloMessage hello) {
            hello.getReportsList().forEach(this::take);
            use.enforces(hello.getHostsList(), hello.getEnforcement());
            Map<String, Set<StepId>> claimed = new HashMap<>();
            hello.getHostsList().forEach(host -> claimed.put(host, new HashSet<>()));
            for (StepOnHostMessage part : hello.getClaimedList()) {
                claimed.computeIfAbsent(part.getHost(), _ -> new HashSet<>())
                        .add(StepWire.decode(part.getStep()));
                if (!isActive(part)) {
                    // Its hardware may be someone else's by now.
                    send(
                            OrderMessage.newBuilder()
                                    .setStop(stop(part, Signals.KILL, State.CANCELLED)));
                } else if (hasEndedSomewhere(StepWire.decode(part.getStep()))) {
                    taskExited(StepWire.decode(part.getStep()));
                }
            }
            claimed.keySet().forEach(host -> byHost.put(host, this));
            claimed.keySet().stream()
                    .filter(loop.snapshot()::isDrained)
                    .forEach(AgentService.this::tellDrained);
            commitThenSend(
                    new Input.AgentConnected(claimed),
                    OrderMessage.newBuilder().setWelcome(WelcomeMessage.getDefaultInstance()));
        }

        private void ended(StepEndedMessage message) {
            StepOnHostMessage part = message.getPart();
            StepId step = StepWire.decode(part.getStep());
            taskExited(step);
            commitThenSend(
                    new Input.StepEnded(step, part.getHost(), StepWire.decode(message.getReport())),
                    OrderMessage.newBuilder().setForget(part));
        }

        /**
         * What an agent reports has happened, so it cannot be refused; it is offered until the
         * store takes it.
         */
        private void commitThenSend(Input input, OrderMessage.Builder acknowledgement) {
            var _ =
                    loop.send(input)
                            .whenComplete(
                                    (_, failure) -> {
                                        if (failure == null) {
                                            send(acknowledgement);
                                            if (input instanceof Input.StepEnded ended) {
                                                exchange.hostLeft(ended.step());
                                            }
                                        } else if (!closed) {
                                            AFTER_A_PAUSE.execute(
                                                    () -> commitThenSend(input, acknowledgement));
                                        }
                                    });
        }

        @Override
        public void onError(Throwable cause) {
            onCompleted();
        }

        @Override
        public void onCompleted() {
            closed = true;
            byHost.values().removeIf(this::equals);
            relayed.values()
                    .forEach(answer -> answer.completeExceptionally(away("the step's host")));
        }
    }
}
