package dev.berth.controller;

import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.RelayResult;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.CallStreamObserver;
import io.grpc.stub.StreamObserver;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The sending half of one agent's stream. Sending never blocks. Thread-safe. */
final class AgentLink {
    /**
     * An agent that falls so far behind is cut off; its next hello brings all that still matters.
     */
    static final long MAX_UNREAD_BYTES = 256L << 20;

    private static final int MAX_OPEN_RELAYS = 65_536;

    private final long number;
    private final long epoch;
    private final StreamObserver<OrderMessage> orders;
    private final Consumer<AgentLink> whenClosed;
    private final Map<Long, CompletableFuture<RelayResult>> relayed = new ConcurrentHashMap<>();
    private final AtomicInteger quietSeconds = new AtomicInteger();
    private long unreadBytes;
    private volatile boolean closed;

    /** {@code number} counts the streams in the order in which they were opened. */
    AgentLink(
            long number,
            long epoch,
            StreamObserver<OrderMessage> orders,
            Consumer<AgentLink> whenClosed) {
        this.number = number;
        this.epoch = epoch;
        this.orders = orders;
        this.whenClosed = whenClosed;
    }

    long number() {
        return number;
    }

    boolean isClosed() {
        return closed;
    }

    void heard() {
        quietSeconds.set(0);
    }

    int quietSeconds() {
        return quietSeconds.get();
    }

    int anotherQuietSecond() {
        return quietSeconds.incrementAndGet();
    }

    void send(OrderMessage.Builder order) {
        if (!write(order.setEpoch(epoch).build())) {
            close(Status.UNAVAILABLE.withDescription("the agent does not read its orders"));
        }
    }

    private synchronized boolean write(OrderMessage order) {
        if (closed) {
            return true;
        }
        boolean isBehind =
                orders instanceof CallStreamObserver<OrderMessage> flow && !flow.isReady();
        unreadBytes = isBehind ? unreadBytes + order.getSerializedSize() : 0;
        try {
            if (unreadBytes <= MAX_UNREAD_BYTES) {
                orders.onNext(order);
            }
            return unreadBytes <= MAX_UNREAD_BYTES;
        } catch (StatusRuntimeException _) {
            return false;
        }
    }

    CompletableFuture<RelayResult> ask(long ticket, OrderMessage.Builder order) {
        CompletableFuture<RelayResult> answer = new CompletableFuture<>();
        relayed.put(ticket, answer);
        var _ = answer.whenComplete((_, _) -> relayed.remove(ticket));
        if (closed || relayed.size() > MAX_OPEN_RELAYS) {
            answer.completeExceptionally(away("the step's host"));
        } else {
            send(order.setTicket(ticket));
        }
        return answer;
    }

    /** Only what was asked on this stream can be answered on it. */
    void answered(RelayResult result) {
        CompletableFuture<RelayResult> answer = relayed.get(result.getTicket());
        if (answer != null) {
            answer.complete(result);
        }
    }

    static RuntimeException away(String host) {
        return Status.UNAVAILABLE
                .withDescription("the agent of " + host + " is not connected")
                .asRuntimeException();
    }

    void close(Status why) {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            try {
                orders.onError(why.asRuntimeException());
            } catch (IllegalStateException | StatusRuntimeException _) {
                // The agent has hung up already.
            }
        }
        whenClosed.accept(this);
        relayed.values().forEach(answer -> answer.completeExceptionally(away("the step's host")));
    }
}
