package dev.berth.controller;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;

import dev.berth.controller.eventlog.EventLogs;
import dev.berth.controller.store.History;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AdmissionResult;
import dev.berth.protocol.wire.StartStepCall;
import dev.berth.protocol.wire.SubmitCall;
import dev.berth.protocol.wire.SubmitTogetherCall;
import dev.berth.protocol.wire.TicketMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SchedulerState;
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

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Hands new jobs and steps to the event loop, and turns its reply into an acceptance or an
 * explained refusal.
 */
final class Intake {

    private static final int RECENT_TICKETS = 20_000;

    private final EventLoop loop;
    private final Allocator allocator;
    private final EventLogs eventLogs;
    private final Gate gate;
    private final History history;

    /** A call and its repeat can both reach one controller, in either order. */
    private final Cache<String, CompletableFuture<Reply>> recent =
            CacheBuilder.newBuilder()
                    .expireAfterWrite(Duration.ofMinutes(5))
                    .maximumSize(RECENT_TICKETS)
                    .build();

    Intake(EventLoop loop, Allocator allocator, EventLogs eventLogs, Gate gate, History history) {
        this.history = history;
        this.gate = gate;
        this.loop = loop;
        this.allocator = allocator;
        this.eventLogs = eventLogs;
    }

    CompletableFuture<AdmissionResult> submit(SubmitCall call) {
        Submissions submissions = new Submissions();
        JobSpec spec = submissions.jobs(List.of(call), loop.snapshot()).getFirst();
        return admit(new Input.Submit(Identity.caller(), spec), submissions, call.getTicket());
    }

    CompletableFuture<AdmissionResult> submitTogether(SubmitTogetherCall call) {
        Submissions submissions = new Submissions();
        List<JobSpec> specs = submissions.jobs(call.getJobsList(), loop.snapshot());
        return admit(
                new Input.SubmitTogether(Identity.caller(), specs), submissions, call.getTicket());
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
        return admit(
                new Input.StartStep(call.getJob(), spec.withProgram(program)),
                submissions,
                call.getTicket());
    }

    private CompletableFuture<AdmissionResult> admit(
            Input input, Submissions submissions, TicketMessage given) {
        Executor searches = gate.searches();
        Limits.checkName(given.getName());
        String ticket =
                given.getName().isEmpty() ? "" : given.getName() + "-" + Identity.caller().uid();
        Optional<StepId> earlier = given.getRepeated() ? history.receipt(ticket) : Optional.empty();
        if (earlier.isPresent()) {
            return accepted(earlier.get(), stateOf(earlier.get()));
        }
        Supplier<CompletableFuture<Reply>> send =
                () -> loop.send(Identity.asked(input), submissions.contents(), ticket);
        return (ticket.isEmpty()
                        ? send.get()
                        : recent.asMap().computeIfAbsent(ticket, _ -> send.get()))
                .thenCompose(
                        reply ->
                                admission(input, reply, searches)
                                        .thenCombine(logged(reply), (result, _) -> result));
    }

    private State stateOf(StepId id) {
        SchedulerState state = loop.snapshot();
        return state.step(id)
                .map(Step::state)
                .or(() -> state.job(id.job()).map(Job::state))
                .orElse(State.COMPLETED);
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
