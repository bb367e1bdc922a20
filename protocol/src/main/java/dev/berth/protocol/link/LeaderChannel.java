package dev.berth.protocol.link;

import dev.berth.protocol.wire.ControllerGrpc;
import dev.berth.protocol.wire.StreamsGrpc;

import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientStreamTracer;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The channel to whichever controller leads, in this process or another. While none does, a single
 * call blocks for a while and a stream fails at once. A call that fails is marked {@link #REPEAT}
 * if making it again is safe. Thread-safe.
 */
public final class LeaderChannel extends Channel {
    /** A trailer that only this class sets. */
    public static final Metadata.Key<String> REPEAT =
            Metadata.Key.of("berth-repeat", Metadata.ASCII_STRING_MARSHALLER);

    /** Set on a call that is safe to repeat although its method is not. */
    public static final CallOptions.Key<Boolean> REPEATABLE =
            CallOptions.Key.createWithDefault("repeatable", false);

    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** Giving these up would end a job or a step that is doing no harm. */
    private static final Set<String> ATTENDING =
            Set.of(
                    ControllerGrpc.getAwaitMethod().getFullMethodName(),
                    ControllerGrpc.getStartStepMethod().getFullMethodName(),
                    StreamsGrpc.getReadOutputMethod().getFullMethodName(),
                    StreamsGrpc.getWriteInputMethod().getFullMethodName(),
                    ControllerGrpc.getReleaseMethod().getFullMethodName());

    private static final Duration PATIENCE_OF_A_JOB = Duration.ofDays(1);

    private volatile CompletableFuture<Channel> leader = new CompletableFuture<>();
    private volatile String absence = "it is starting";
    private volatile Runnable onBreak = () -> {};

    public synchronized void use(Channel channel) {
        if (!leader.complete(channel)) {
            leader = CompletableFuture.completedFuture(channel);
        }
    }

    /** Holds new calls back. Those that give up are told the reason. */
    public synchronized void hold(String reason) {
        absence = reason;
        if (leader.isDone()) {
            leader = new CompletableFuture<>();
        }
    }

    /** Completes once a controller can be called. */
    public CompletableFuture<?> served() {
        return leader.copy();
    }

    /** Why no controller can be called; empty if one can. */
    public Optional<String> absence() {
        return leader.isDone() ? Optional.empty() : Optional.of(absence);
    }

    /** Is run whenever a call finds the connection broken. */
    void onBreak(Runnable action) {
        onBreak = action;
    }

    @Override
    public String authority() {
        return Dialler.CONTROLLER_NAME;
    }

    @Override
    public <C, R> ClientCall<C, R> newCall(MethodDescriptor<C, R> method, CallOptions options) {
        CompletableFuture<Channel> awaited = leader;
        if (method.getType() != MethodDescriptor.MethodType.UNARY && !awaited.isDone()) {
            return new Refused<>(away());
        }
        boolean attending = ATTENDING.contains(method.getFullMethodName());
        boolean repeatable = method.isIdempotent() || options.getOption(REPEATABLE);
        try {
            Channel channel =
                    awaited.get(
                            (attending ? PATIENCE_OF_A_JOB : PATIENCE).toMillis(),
                            TimeUnit.MILLISECONDS);
            Journey journey = new Journey();
            return new SimpleForwardingClientCall<>(
                    channel.newCall(method, options.withStreamTracerFactory(journey))) {
                @Override
                public void start(Listener<R> listener, Metadata headers) {
                    super.start(
                            new SimpleForwardingClientCallListener<>(listener) {
                                @Override
                                public void onClose(Status status, Metadata trailers) {
                                    super.onClose(
                                            judged(
                                                    status,
                                                    trailers,
                                                    journey,
                                                    repeatable,
                                                    attending && method.isIdempotent()),
                                            trailers);
                                }
                            },
                            headers);
                }
            };
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return new Refused<>(Status.CANCELLED.withDescription("interrupted"));
        } catch (TimeoutException | ExecutionException _) {
            return new Refused<>(away());
        }
    }

    private Status away() {
        return Status.UNAVAILABLE.withDescription(
                "no controller is serving, so nothing was changed: " + absence);
    }

    private Status judged(
            Status status,
            Metadata trailers,
            Journey journey,
            boolean repeatable,
            boolean outwaitsRefusals) {
        // A server that is stopped under a call cancels it. A caller that cancels has stopped
        // listening.
        if (status.getCode() != Status.Code.UNAVAILABLE
                && status.getCode() != Status.Code.CANCELLED) {
            return status;
        }
        if (journey.answered) {
            if (outwaitsRefusals) {
                trailers.put(REPEAT, "");
            }
            return status;
        }
        onBreak.run();
        if (!journey.sent || repeatable) {
            trailers.put(REPEAT, "");
        }
        return Status.UNAVAILABLE.withDescription(
                "the controller went away before it answered, so this may or may not have been"
                        + " done. Look with `berth jobs` before trying again");
    }

    /** How far a call got. */
    private static final class Journey extends ClientStreamTracer.Factory {
        private volatile boolean sent;
        private volatile boolean answered;

        @Override
        public ClientStreamTracer newClientStreamTracer(
                ClientStreamTracer.StreamInfo info, Metadata headers) {
            return new ClientStreamTracer() {
                @Override
                public void streamCreated(Attributes transport, Metadata sending) {
                    sent = true;
                }

                @Override
                public void inboundTrailers(Metadata trailers) {
                    answered = true;
                }
            };
        }
    }

    private static final class Refused<C, R> extends ClientCall<C, R> {
        private final Status status;

        Refused(Status status) {
            this.status = status;
        }

        @Override
        public void start(Listener<R> listener, Metadata headers) {
            listener.onClose(status, new Metadata());
        }

        @Override
        public void request(int count) {}

        @Override
        public void cancel(@Nullable String message, @Nullable Throwable cause) {}

        @Override
        public void halfClose() {}

        @Override
        public void sendMessage(C message) {}
    }
}
