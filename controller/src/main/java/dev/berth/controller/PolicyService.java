package dev.berth.controller;

import static dev.berth.controller.Calls.answerLater;
import static dev.berth.controller.Calls.answerNow;

import dev.berth.controller.store.History;
import dev.berth.controller.store.MeasuredUse;
import dev.berth.protocol.PolicyListing;
import dev.berth.protocol.PolicyWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.ChangeResult;
import dev.berth.protocol.wire.MeasuredUseResult;
import dev.berth.protocol.wire.PlansResult;
import dev.berth.protocol.wire.PoliciesGrpc;
import dev.berth.protocol.wire.PolicyListingMessage;
import dev.berth.protocol.wire.PrioritiesResult;
import dev.berth.protocol.wire.SetPolicyCall;
import dev.berth.protocol.wire.ShowMeasuredUseCall;
import dev.berth.protocol.wire.ShowPlansCall;
import dev.berth.protocol.wire.ShowPolicyCall;
import dev.berth.protocol.wire.ShowPrioritiesCall;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.FairShare;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import io.grpc.stub.StreamObserver;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Changes to projects go to the event loop; shares, priorities, plans and use are answered from
 * snapshots, off its thread.
 */
final class PolicyService extends PoliciesGrpc.PoliciesImplBase {
    private final EventLoop loop;
    private final Allocator allocator;
    private final History history;
    private final UseMeter meter;

    PolicyService(EventLoop loop, Allocator allocator, History history, UseMeter meter) {
        this.loop = loop;
        this.allocator = allocator;
        this.history = history;
        this.meter = meter;
    }

    @Override
    public void setPolicy(SetPolicyCall call, StreamObserver<ChangeResult> answer) {
        answerLater(
                answer,
                () -> {
                    Input.SetPolicy change = PolicyWire.decode(call);
                    Limits.check(change, loop.snapshot().policy());
                    return loop.send(change).thenApply(Calls::changeResult);
                });
    }

    @Override
    public void showPolicy(ShowPolicyCall call, StreamObserver<PolicyListingMessage> answer) {
        answerNow(
                answer,
                () -> {
                    SchedulerState state = loop.snapshot();
                    return PolicyWire.encode(
                            new PolicyListing(
                                    List.copyOf(state.policy().projects().values()),
                                    List.copyOf(state.policy().qualities().values()),
                                    new FairShare(state, loop.now()).standings()));
                });
    }

    @Override
    public void showPriorities(ShowPrioritiesCall call, StreamObserver<PrioritiesResult> answer) {
        answerNow(
                answer,
                () -> {
                    Limits.check(call.getJobsCount(), Limits.JOBS_IN_A_QUERY, "jobs in one query");
                    SchedulerState state = loop.snapshot();
                    Priorities priorities = new Priorities(state, loop.now());
                    Stream<Job> jobs =
                            call.getJobsCount() == 0
                                    ? state.jobs().stream()
                                            .filter(job -> job.state() == State.PENDING)
                                    : call.getJobsList().stream()
                                            .flatMap(id -> state.job(id).stream());
                    PrioritiesResult.Builder result = PrioritiesResult.newBuilder();
                    jobs.forEach(
                            job ->
                                    result.putByJob(
                                            job.id(), PolicyWire.encode(priorities.of(job))));
                    return result.build();
                });
    }

    @Override
    public void showPlans(ShowPlansCall call, StreamObserver<PlansResult> answer) {
        answerNow(
                answer,
                () ->
                        PlansResult.newBuilder()
                                .addAllPlans(
                                        allocator.plans(loop.snapshot(), loop.now()).stream()
                                                .map(QueryWire::encode)
                                                .toList())
                                .build());
    }

    /**
     * The meter is read first, since a total leaves it only once it is stored. Totals only grow.
     */
    @Override
    public void showMeasuredUse(
            ShowMeasuredUseCall call, StreamObserver<MeasuredUseResult> answer) {
        answerNow(
                answer,
                () -> {
                    List<MeasuredUse> live = meter.totals(loop.snapshot());
                    Map<Long, Double> seconds =
                            history.gpuSeconds(
                                    Instant.ofEpochMilli(call.getEndedSince()),
                                    Limits.MEASURED_JOBS);
                    live.forEach(use -> seconds.merge(use.job(), use.gpuSeconds(), Math::max));
                    return MeasuredUseResult.newBuilder().putAllGpuSecondsByJob(seconds).build();
                });
    }
}
