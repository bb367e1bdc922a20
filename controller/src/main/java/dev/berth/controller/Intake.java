package dev.berth.controller;

import dev.berth.controller.eventlog.EventLogs;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AdmissionResult;
import dev.berth.protocol.wire.StartStepCall;
import dev.berth.protocol.wire.SubmitCall;
import dev.berth.protocol.wire.SubmitTogetherCall;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.User;

import io.grpc.Status;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Hands new jobs and steps to the event loop, and turns its reply into an acceptance or an
 * explained refusal.
 */
final class Intake {

    private final EventLoop loop;
    private final Allocator allocator;
    private final EventLogs eventLogs;
    private final Gate gate;

    Intake(EventLoop loop, Allocator allocator, EventLogs eventLogs, Gate gate) {
        this.gate = gate;
        this.loop = loop;
        this.allocator = allocator;
        this.eventLogs = eventLogs;
    }

    CompletableFuture<AdmissionResult> submit(SubmitCall call) {
        Submissions submissions = new Submissions();
        JobSpec spec = submissions.jobs(List.of(call), loop.snapshot()).getFirst();
        return admit(new Input.Submit(Identity.caller(), spec), submissions);
    }

    CompletableFuture<AdmissionResult> submitTogether(SubmitTogetherCall call) {
        Submissions submissions = new Submissions();
        List<JobSpec> specs = submissions.jobs(call.getJobsList(), loop.snapshot());
        return admit(new Input.SubmitTogether(Identity.caller(), specs), submissions);
    }

    CompletableFuture<AdmissionResult> startStep(StartStepCall call) {
        StepSpec spec = StepWire.decode(call.getSpec());
        Limits.check(
                loop.snapshot().steps(call.getJob()).size() + 1L,
                Limits.ACTIVE_STEPS_OF_A_JOB,
                "a job's waiting and running steps");
        Limits.checkName(spec.name());
        Limits.check(spec.program());
        Submissions submissions = new Submissions();
        Program program = submissions.stored(spec.program(), call.getPayload());
        return admit(new Input.StartStep(call.getJob(), spec.withProgram(program)), submissions);
    }

    private CompletableFuture<AdmissionResult> admit(Input input, Submissions submissions) {
        Executor searches = gate.searches();
        return loop.send(Identity.asked(input), submissions.contents())
                .thenCompose(
                        reply ->
                                admission(input, reply, searches)
                                        .thenCombine(logged(reply), (result, _) -> result));
    }

    /** Whoever waits on a log straight after submitting must find the new jobs in it. */
    private CompletableFuture<?> logged(Reply reply) {
        return reply instanceof Reply.JobAccepted(Job job)
                        && !job.spec().label(JobSpec.Label.EVENT_LOG).isEmpty()
                ? eventLogs.written(loop.snapshot().jobs(new JobTarget.Whole(job.family())))
                : CompletableFuture.completedFuture(reply);
    }

    /** A job's suggestions take the queue and its user's limits into account. */
    private Allocator.Assessment explain(Input asked, Reply.Unplaceable refusal) {
        return switch (asked) {
            case Input.Submit(User user, JobSpec spec) ->
                    allocator.assess(
                            loop.snapshot(), user, spec, loop.now(), Allocator.Detail.ADVICE);
            case Input.SubmitTogether(User user, List<JobSpec> specs) ->
                    explain(
                            new Input.Submit(user, specs.getFirst().withRequest(refusal.request())),
                            refusal);
            default -> allocator.assess(refusal);
        };
    }

    private CompletableFuture<AdmissionResult> admission(
            Input asked, Reply reply, Executor searches) {
        return switch (reply) {
            case Reply.JobAccepted(Job job) ->
                    accepted(job.mainStep(), loop.snapshot().job(job.id()).orElse(job).state());
            case Reply.StepAccepted(Step step) -> accepted(step.id(), step.state());
            case Reply.Unplaceable refusal ->
                    CompletableFuture.supplyAsync(
                            () ->
                                    AdmissionResult.newBuilder()
                                            .setUnplaceable(
                                                    QueryWire.encode(explain(asked, refusal)))
                                            .build(),
                            searches);
            case Reply.Refused refused ->
                    CompletableFuture.completedFuture(
                            AdmissionResult.newBuilder()
                                    .setRefused(QueryWire.encode(refused))
                                    .build());
            case Reply.NotActive _, Reply.Done _, Reply.LeaseAccepted _ ->
                    throw Status.FAILED_PRECONDITION
                            .withDescription(
                                    "the job is not running, so no step can start in it. To start a"
                                            + " new job from here, unset SLURM_JOB_ID")
                            .asRuntimeException();
        };
    }

    private static CompletableFuture<AdmissionResult> accepted(StepId step, State state) {
        return CompletableFuture.completedFuture(
                AdmissionResult.newBuilder()
                        .setAccepted(StepWire.encode(step))
                        .setStarted(state != State.PENDING)
                        .build());
    }
}
