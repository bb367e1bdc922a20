package dev.berth.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.HeartbeatMessage;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.scheduler.job.Report;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * An agent's side of the protocol: it keeps a stream to the controller, and repeats on each new one
 * what may have been lost with the last. It has no thread, clock or process of its own. Every call
 * to it must come from the one thread, as must the orders.
 */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long FIRST_PATIENCE_MILLIS = 15_000;
    private static final long SHORTEST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    private static final int MAX_FORGOTTEN = 10_000;
    private static final Set<Status.Code> REFUSALS =
            EnumSet.of(
                    Status.Code.PERMISSION_DENIED,
                    Status.Code.ALREADY_EXISTS,
                    Status.Code.INVALID_ARGUMENT,
                    Status.Code.UNAUTHENTICATED);

    /** Time that is never set back, and tasks for the session's thread. */
    interface Timer {
        long millis();

        void after(long millis, Runnable task);
    }

    private final Steps steps;
    private final Function<StreamObserver<OrderMessage>, StreamObserver<AgentMessage>> dialer;
    private final Timer timer;
    private final Optional<String> ifOlder;
    private final CompletableFuture<Void> welcomed = new CompletableFuture<>();
    private final Map<StepPart, StepEndedMessage> ends = new LinkedHashMap<>();
    private final TaskNews news = new TaskNews();
    private @Nullable Link link;
    private long pauseMillis = SHORTEST_PAUSE_MILLIS;
    private long patienceMillis = FIRST_PATIENCE_MILLIS;
    private String lastTrouble = "";
    private boolean closed;

    /** {@code ifOlder} is the error of an agent whose only controller is older than its records. */
    Session(
            Steps steps,
            Function<StreamObserver<OrderMessage>, StreamObserver<AgentMessage>> dialer,
            Timer timer,
            Optional<String> ifOlder) {
        this.steps = steps;
        this.dialer = dialer;
        this.timer = timer;
        this.ifOlder = ifOlder;
    }

    /** Fails if the controller refuses this agent first; it goes on trying all the same. */
    CompletableFuture<Void> welcomed() {
        return welcomed;
    }

    void connect() {
        if (closed) {
            return;
        }
        Link opened = new Link();
        link = opened;
        try {
            opened.messages = dialer.apply(opened);
            opened.watch();
        } catch (RuntimeException failure) {
            opened.onError(failure);
        }
    }

    /** Ends, and what tasks say to other hosts, are kept until the step is forgotten. */
    void send(AgentMessage message) {
        if (message.hasStepEnded()) {
            StepPart part = StepPart.of(message.getStepEnded().getPart());
            if (!steps.claimed().contains(part)) {
                return;
            }
            ends.put(part, message.getStepEnded());
        }
        boolean kept = news.keep(message);
        if (link != null && (kept ? link.isWelcome : link.hasSaidHello)) {
            link.write(message);
        }
    }

    /** A step has turned up that the last hello did not name. */
    void helloAgain() {
        if (link != null && link.hasSaidHello) {
            link.drop("a step was found that the controller has not heard of");
        }
    }

    void close() {
        closed = true;
        if (link != null) {
            link.drop("the agent is stopping");
        }
        welcomed.completeExceptionally(new IOException("the agent was stopped"));
    }

    /**
     * One stream. Once given up it is deaf, since the next hello answers for all that came before.
     */
    private final class Link implements StreamObserver<OrderMessage> {
        /** So that a launch that comes again after its record has gone runs nothing. */
        private final Set<StepPart> forgotten = new LinkedHashSet<>();

        private @Nullable StreamObserver<AgentMessage> messages;
        private long lastHeard = timer.millis();
        private long lastBeat = lastHeard;
        private boolean hasSaidHello;
        private boolean isWelcome;

        private boolean isCurrent() {
            return equals(link);
        }

        void watch() {
            if (isCurrent() && isAlive()) {
                timer.after(patienceMillis / 6, this::watch);
            }
        }

        /** After a pause, the orders that wait here may be for jobs that have been given up. */
        private boolean isAlive() {
            long now = timer.millis();
            if (now - lastHeard > patienceMillis) {
                drop("the controller is silent");
            } else if (hasSaidHello && now - lastBeat >= patienceMillis / 3) {
                lastBeat = now;
                write(
                        AgentMessage.newBuilder()
                                .setHeartbeat(HeartbeatMessage.getDefaultInstance())
                                .build());
            }
            return isCurrent();
        }

        void write(AgentMessage message) {
            try {
                if (isCurrent()) {
                    requireNonNull(messages).onNext(message);
                }
            } catch (RuntimeException failure) {
                drop(failure.toString());
            }
        }

        @Override
        public void onNext(OrderMessage order) {
            if (!isCurrent() || !isAlive()) {
                return;
            }
            if (!steps.admit(order.getEpoch())) {
                ifOlder.ifPresent(error -> welcomed.completeExceptionally(new IOException(error)));
                drop("the controller is older than one that this host has obeyed");
                return;
            }
            try {
                obey(order);
            } catch (RuntimeException failure) {
                LOG.error("Cannot obey an order to {}", order.getKindCase(), failure);
            }
            lastHeard = timer.millis();
        }

        private void obey(OrderMessage order) {
            if (order.hasHeartbeat()) {
                patienceMillis = Math.max(1, order.getHeartbeat().getPatienceSeconds()) * 1000L;
                if (!hasSaidHello) {
                    hello();
                }
            } else if (order.hasWelcome()) {
                welcome();
            } else if (order.hasLaunch()) {
                LaunchMessage launch = order.getLaunch();
                StepPart part =
                        new StepPart(StepWire.decode(launch.getStep().getId()), launch.getHost());
                if (!steps.claimed().contains(part) && !forgotten.contains(part)) {
                    steps.launch(part, launch);
                }
            } else if (order.hasForget()) {
                forget(StepPart.of(order.getForget()));
            } else if (order.hasStop()
                    && !steps.claimed().contains(StepPart.of(order.getStop().getPart()))) {
                neverRan(order.getStop().getPart());
            } else {
                steps.obey(order);
            }
        }

        private void hello() {
            HelloMessage.Builder hello = steps.introduce().addAllEnded(ends.values());
            steps.claimed().forEach(part -> hello.addClaimed(part.message()));
            hasSaidHello = true;
            write(AgentMessage.newBuilder().setHello(hello).build());
        }

        private void welcome() {
            if (!isWelcome) {
                isWelcome = true;
                news.all().forEach(this::write);
                if (!lastTrouble.isEmpty()) {
                    LOG.info("Connected to the controller");
                }
                lastTrouble = "";
                pauseMillis = SHORTEST_PAUSE_MILLIS;
                welcomed.complete(null);
            }
        }

        private void forget(StepPart part) {
            bury(part);
            ends.remove(part);
            news.forget(part);
            steps.forget(part);
        }

        private boolean bury(StepPart part) {
            if (forgotten.size() >= MAX_FORGOTTEN) {
                forgotten.remove(forgotten.iterator().next());
            }
            return forgotten.add(part);
        }

        /** Whoever waits for the step to stop would otherwise wait for ever. */
        private void neverRan(StepOnHostMessage part) {
            if (bury(StepPart.of(part))) {
                write(
                        AgentMessage.newBuilder()
                                .setStepEnded(
                                        StepEndedMessage.newBuilder()
                                                .setPart(part)
                                                .setReport(StepWire.encode(Report.NOTHING)))
                                .build());
            }
        }

        @Override
        public void onError(Throwable cause) {
            Status status = Status.fromThrowable(cause);
            String why = requireNonNullElse(status.getDescription(), cause.toString());
            if (isCurrent() && REFUSALS.contains(status.getCode())) {
                welcomed.completeExceptionally(new IOException(why));
            }
            drop(why);
        }

        @Override
        public void onCompleted() {
            drop("the controller hung up");
        }

        void drop(String why) {
            if (!isCurrent()) {
                return;
            }
            link = null;
            try {
                if (messages != null) {
                    messages.onError(Status.CANCELLED.withDescription(why).asRuntimeException());
                }
            } catch (RuntimeException _) {
                // It is closed already.
            }
            if (!closed) {
                if (!why.equals(lastTrouble)) {
                    LOG.warn("No controller, and trying again: {}", why);
                }
                lastTrouble = why;
                timer.after(pauseMillis, Session.this::connect);
                pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
            }
        }
    }
}
