package dev.berth.controller;

import static dev.berth.controller.Calls.answerNow;

import dev.berth.protocol.JobWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.AssessCall;
import dev.berth.protocol.wire.AssessmentMessage;
import dev.berth.protocol.wire.DryRunLineMessage;
import dev.berth.protocol.wire.QuestionsGrpc;
import dev.berth.protocol.wire.RehearseCall;
import dev.berth.protocol.wire.RehearseResult;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.DryRun;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.State;

import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import java.util.concurrent.locks.LockSupport;

/** Answers where a job would go, or why it waits, from a snapshot. */
final class QuestionService extends QuestionsGrpc.QuestionsImplBase {
    private final EventLoop loop;
    private final Allocator allocator;

    QuestionService(EventLoop loop, Allocator allocator) {
        this.loop = loop;
        this.allocator = allocator;
    }

    @Override
    public void assess(AssessCall call, StreamObserver<AssessmentMessage> answer) {
        answerNow(
                answer,
                () -> {
                    SchedulerState state = loop.snapshot();
                    if (call.hasSpec()) {
                        return QueryWire.encode(
                                allocator
                                        .assess(
                                                state,
                                                Identity.caller(),
                                                JobWire.decode(call.getSpec()),
                                                loop.now(),
                                                call.getBrief()
                                                        ? Allocator.Detail.VERDICT
                                                        : Allocator.Detail.ADVICE)
                                        .at(loop.now()));
                    }
                    return state.job(call.getWaitingJob())
                            .filter(job -> job.state() == State.PENDING)
                            .map(
                                    job ->
                                            allocator.assess(
                                                    state,
                                                    job,
                                                    loop.now(),
                                                    call.getBrief()
                                                            ? Allocator.Detail.REASON
                                                            : Allocator.Detail.ADVICE))
                            .map(assessment -> QueryWire.encode(assessment.at(loop.now())))
                            .orElse(AssessmentMessage.getDefaultInstance());
                });
    }

    @Override
    public void rehearse(RehearseCall call, StreamObserver<RehearseResult> answer) {
        answerNow(
                answer,
                () -> {
                    Limits.check(
                            call.getLinesCount(),
                            Limits.DRY_RUN_LINES,
                            "requests in a dry run on a live instance");
                    DryRun dryRun =
                            new DryRun(
                                    allocator,
                                    loop.snapshot(),
                                    Identity.caller(),
                                    loop.now(),
                                    !call.getBrief());
                    RehearseResult.Builder result = RehearseResult.newBuilder();
                    for (DryRunLineMessage line : call.getLinesList()) {
                        result.addAssessments(
                                QueryWire.encode(
                                        dryRun.assess(
                                                        new DryRun.Line(
                                                                line.getNumber(),
                                                                JobWire.decode(line.getSpec())))
                                                .at(loop.now())));
                        if (Context.current().isCancelled()) {
                            throw Status.CANCELLED.asRuntimeException();
                        }
                        // On a personal instance, other commands share this thread's carrier.
                        LockSupport.parkNanos(1);
                    }
                    return result.build();
                });
    }
}
