package dev.berth.controller;

import dev.berth.controller.store.StoreException;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.ChangeResult;
import dev.berth.scheduler.Reply;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Answers gRPC calls from work that may fail or finish later. */
final class Calls {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

    private Calls() {}

    static <T> CompletableFuture<T> untilCancelled(
            StreamObserver<?> answer, CompletableFuture<T> wait) {
        ((ServerCallStreamObserver<?>) answer).setOnCancelHandler(() -> wait.cancel(false));
        return wait;
    }

    static <T> void answerNow(StreamObserver<T> answer, Supplier<T> work) {
        answerLater(answer, () -> CompletableFuture.completedFuture(work.get()));
    }

    static <T> void answerLater(StreamObserver<T> answer, Supplier<CompletableFuture<T>> work) {
        try {
            var _ =
                    work.get()
                            .whenComplete(
                                    (result, failure) -> {
                                        if (failure == null) {
                                            answer.onNext(result);
                                            answer.onCompleted();
                                        } else {
                                            fail(answer, failure);
                                        }
                                    });
        } catch (RuntimeException failure) {
            fail(answer, failure);
        }
    }

    /** Ends a call before its service has heard of it. */
    static <C> ServerCall.Listener<C> refuse(ServerCall<C, ?> call, Status status) {
        call.close(status, new Metadata());
        return new ServerCall.Listener<>() {};
    }

    static ChangeResult changeResult(Reply reply) {
        return reply instanceof Reply.Refused refused
                ? ChangeResult.newBuilder().setRefused(QueryWire.encode(refused)).build()
                : ChangeResult.getDefaultInstance();
    }

    /** Logs a write that failed, and words it for whoever asked for the change. */
    static RuntimeException unsaved(RuntimeException failure) {
        if (!(failure instanceof StoreException known)) {
            LOG.error("Cannot commit", failure);
            return Status.UNAVAILABLE
                    .withDescription(
                            "Berth cannot save its state, so nothing was changed. See daemon.log")
                    .asRuntimeException();
        }
        LOG.error("Cannot commit: {}", known.getMessage());
        Status status =
                known.isOutcomeUnknown()
                        ? Status.UNKNOWN.withDescription(
                                "this may or may not have been saved, so look before you repeat it:"
                                        + " "
                                        + known.getMessage())
                        : Status.UNAVAILABLE.withDescription(
                                "Berth cannot save its state, so nothing was changed: "
                                        + known.getMessage());
        return status.asRuntimeException();
    }

    private static void fail(StreamObserver<?> answer, Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null
                        ? failure.getCause()
                        : failure;
        if (cause instanceof StatusRuntimeException) {
            answer.onError(cause);
        } else if (cause instanceof RejectedExecutionException) {
            answer.onError(Limits.TOO_MANY_QUERIES.asRuntimeException());
        } else if (cause instanceof StoreException known) {
            answer.onError(
                    (known.isOutcomeUnknown() ? Status.UNKNOWN : Status.UNAVAILABLE)
                            .withDescription(known.getMessage())
                            .asRuntimeException());
        } else if (!(cause instanceof CancellationException)) {
            LOG.error("A call failed", cause);
            answer.onError(Status.INTERNAL.asRuntimeException());
        }
    }
}
