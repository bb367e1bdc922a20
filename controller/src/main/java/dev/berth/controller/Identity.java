package dev.berth.controller;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.wire.UserMessage;
import dev.berth.scheduler.job.User;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;

import java.util.Optional;

/** Admits the calls of a personal instance's owner, and no others. */
final class Identity implements ServerInterceptor {
    private static final Context.Key<User> CALLER = Context.key("caller");

    private final long ownerUid;

    Identity(long ownerUid) {
        this.ownerUid = ownerUid;
    }

    /** Whose call this thread is serving. */
    static User caller() {
        return requireNonNull(CALLER.get());
    }

    @Override
    public <C, R> ServerCall.Listener<C> interceptCall(
            ServerCall<C, R> call, Metadata headers, ServerCallHandler<C, R> next) {
        Optional<User> user = read(headers).filter(named -> named.uid() == ownerUid);
        if (user.isEmpty()) {
            call.close(
                    Status.PERMISSION_DENIED.withDescription(
                            "this personal instance serves only its owner; start your own with:"
                                    + " berth up"),
                    new Metadata());
            return new ServerCall.Listener<>() {};
        }
        return Contexts.interceptCall(
                Context.current().withValue(CALLER, user.get()), call, headers, next);
    }

    private static Optional<User> read(Metadata headers) {
        byte[] header = headers.get(ControllerClient.USER_HEADER);
        try {
            return header == null
                    ? Optional.empty()
                    : Optional.of(JobWire.decode(UserMessage.parseFrom(header)));
        } catch (InvalidProtocolBufferException _) {
            return Optional.empty();
        }
    }
}
