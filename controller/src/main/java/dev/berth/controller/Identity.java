package dev.berth.controller;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.wire.UserMessage;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.job.User;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** Establishes whose call it is, for the services to ask. */
final class Identity implements ServerInterceptor {
    private record Caller(User user, boolean isAdministrator) {}

    private static final Context.Key<Caller> CALLER = Context.key("caller");

    private final Trust trust;

    Identity(Trust trust) {
        this.trust = trust;
    }

    /** Whose call this thread is serving. */
    static User caller() {
        return requireNonNull(CALLER.get()).user();
    }

    /** The owner of a personal instance is its administrator. */
    static boolean isAdministrator() {
        return requireNonNull(CALLER.get()).isAdministrator();
    }

    /** {@code action} completes "only an administrator may", as in "drain a host". */
    static void requireAdministrator(String action) {
        if (!isAdministrator()) {
            throw denial("only an administrator may " + action);
        }
    }

    /** Whether the caller may see and do all that this owner may. */
    static boolean actsFor(User owner) {
        return isAdministrator() || caller().uid() == owner.uid();
    }

    /** The input as this caller's, for the scheduler to hold against their rights. */
    static Input asked(Input input) {
        return isAdministrator() ? input : new Input.Restricted(caller(), input);
    }

    static StatusRuntimeException denial(String why) {
        return Status.PERMISSION_DENIED.withDescription(why).asRuntimeException();
    }

    @Override
    public <C, R> ServerCall.Listener<C> interceptCall(
            ServerCall<C, R> call, Metadata headers, ServerCallHandler<C, R> next) {
        User user;
        try {
            user = trust.believed(claimed(headers), Peer.current());
        } catch (StatusRuntimeException refusal) {
            return Calls.refuse(call, refusal.getStatus());
        }
        return Contexts.interceptCall(
                Context.current().withValue(CALLER, new Caller(user, trust.isAdministrator(user))),
                call,
                headers,
                next);
    }

    private static User claimed(Metadata headers) {
        byte[] header = headers.get(ControllerClient.USER_HEADER);
        Status nameless = Status.UNAUTHENTICATED.withDescription("the call names no user");
        if (header == null) {
            throw nameless.asRuntimeException();
        }
        try {
            return JobWire.decode(UserMessage.parseFrom(header));
        } catch (InvalidProtocolBufferException fault) {
            throw nameless.withCause(fault).asRuntimeException();
        }
    }
}
