package dev.berth.controller;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.MessageLite;

import dev.berth.controller.store.History;
import dev.berth.controller.users.CallRate;
import dev.berth.controller.users.UserThreads;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.ReadOutputMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.WriteInputMessage;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.StepId;

import io.grpc.Context;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Stands before every service that users call. It applies the call's rule in {@link Access} and its
 * user's rate, and moves a costly call to that user's own threads.
 */
final class Gate implements ServerInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

    private final EventLoop loop;
    private final History history;
    private final boolean multiUser;
    private final Identity identity;
    private final CallRate rate = new CallRate();
    private final UserThreads listings =
            new UserThreads("listing", Limits.QUERIES_AT_ONCE, Limits.WAITING_QUERIES);
    private final UserThreads searches =
            new UserThreads("search", Limits.QUERIES_AT_ONCE, Limits.WAITING_QUERIES);

    Gate(Audience audience, EventLoop loop, History history) {
        this.loop = loop;
        this.history = history;
        multiUser = audience.multiUser();
        identity = new Identity(new Trust(audience, loop.snapshot().cluster()));
    }

    ServerServiceDefinition before(ServerServiceDefinition service) {
        // The last is called first.
        return ServerInterceptors.intercept(service, this, identity);
    }

    /** Where the present caller's searches run. */
    Executor searches() {
        return searches.of(Identity.caller().uid());
    }

    @Override
    public <C, R> ServerCall.Listener<C> interceptCall(
            ServerCall<C, R> call, Metadata headers, ServerCallHandler<C, R> next) {
        String method = call.getMethodDescriptor().getFullMethodName();
        Access.Rule rule = Access.rule(method).orElse(null);
        if (rule == null) {
            return Calls.refuse(
                    call,
                    Status.PERMISSION_DENIED.withDescription(method + " has no rule in Access"));
        }
        if (!Identity.isAdministrator() && rule.cost() != Access.Cost.STREAM) {
            long most = Setting.CALLS_PER_SECOND.in(loop.snapshot().cluster());
            Optional<Duration> delay = rate.admit(Identity.caller().uid(), most, loop.now());
            if (delay.isEmpty()) {
                return Calls.refuse(
                        call,
                        Status.RESOURCE_EXHAUSTED.withDescription(
                                "you are making more than "
                                        + most
                                        + " requests a second, which is the limit; try again in a"
                                        + " moment"));
            }
            if (delay.get().isPositive()) {
                Uninterruptibles.sleepUninterruptibly(delay.get());
            }
        }
        return new Checked<>(call, rule, next.startCall(call, headers));
    }

    private void check(Access.Rule rule, Object message) {
        boolean isAdmitted =
                switch (rule.who()) {
                    case ANYONE, WITHIN_RIGHTS -> true;
                    case STEP_OWNER -> Identity.isAdministrator() || isCallers(step(message));
                    case ADMINISTRATOR, DAEMON -> false;
                };
        if (!isAdmitted) {
            Identity.requireAdministrator(rule.action());
        }
        Limits.check(
                ((MessageLite) message).getSerializedSize(),
                Limits.MESSAGE_BYTES,
                "a request's bytes");
    }

    private static StepId step(Object message) {
        StepOnHostMessage part =
                switch (message) {
                    case ReadOutputMessage read -> read.getPart();
                    case WriteInputMessage write -> write.getPart();
                    default -> (StepOnHostMessage) message;
                };
        return StepWire.decode(part.getStep());
    }

    /** An id that is nobody's yet may be another's by the time that the call reaches a host. */
    private boolean isCallers(StepId step) {
        return !step.isSiteScript()
                && loop.snapshot()
                        .job(step.job())
                        .or(() -> history.job(step.job()))
                        .filter(job -> Identity.actsFor(job.user()))
                        .isPresent();
    }

    /** Lets the service hear of a call only once its message has passed. */
    private final class Checked<C>
            extends ForwardingServerCallListener.SimpleForwardingServerCallListener<C> {
        private final ServerCall<C, ?> call;
        private final Access.Rule rule;
        private boolean refused;

        Checked(ServerCall<C, ?> call, Access.Rule rule, ServerCall.Listener<C> service) {
            super(service);
            this.call = call;
            this.rule = rule;
        }

        @Override
        public void onMessage(C message) {
            if (refused) {
                return;
            }
            try {
                check(rule, message);
                super.onMessage(message);
            } catch (StatusRuntimeException refusal) {
                refused = true;
                call.close(refusal.getStatus(), new Metadata());
            }
        }

        @Override
        public void onHalfClose() {
            if (refused) {
                return;
            }
            switch (multiUser ? rule.cost() : Access.Cost.SMALL) {
                case SMALL, STREAM -> super.onHalfClose();
                case LISTING -> serveOn(listings);
                case SEARCH -> serveOn(searches);
            }
        }

        private void serveOn(UserThreads threads) {
            try {
                threads.of(Identity.caller().uid()).execute(Context.current().wrap(this::serve));
            } catch (RejectedExecutionException _) {
                call.close(Limits.TOO_MANY_QUERIES, new Metadata());
            }
        }

        private void serve() {
            try {
                if (!call.isCancelled()) {
                    delegate().onHalfClose();
                }
            } catch (RuntimeException | StackOverflowError fault) {
                LOG.error("A call failed", fault);
                call.close(Status.INTERNAL, new Metadata());
            }
        }
    }
}
