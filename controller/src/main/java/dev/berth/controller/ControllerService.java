package dev.berth.controller;

import static dev.berth.controller.Calls.answerLater;
import static dev.berth.controller.Calls.answerNow;
import static dev.berth.controller.Calls.untilCancelled;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.ConditionsWire;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobShelf;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.AdmissionResult;
import dev.berth.protocol.wire.AwaitCall;
import dev.berth.protocol.wire.BrowseJobsCall;
import dev.berth.protocol.wire.BrowseJobsResult;
import dev.berth.protocol.wire.CallerMessage;
import dev.berth.protocol.wire.ChangeResult;
import dev.berth.protocol.wire.ClusterViewMessage;
import dev.berth.protocol.wire.ControllerGrpc;
import dev.berth.protocol.wire.DrainCall;
import dev.berth.protocol.wire.DrainResult;
import dev.berth.protocol.wire.EditCall;
import dev.berth.protocol.wire.FreeCall;
import dev.berth.protocol.wire.JobListingMessage;
import dev.berth.protocol.wire.JobQueryMessage;
import dev.berth.protocol.wire.ReleaseCall;
import dev.berth.protocol.wire.RequeueCall;
import dev.berth.protocol.wire.ShowCallerCall;
import dev.berth.protocol.wire.ShowClusterCall;
import dev.berth.protocol.wire.ShowUseCall;
import dev.berth.protocol.wire.SignalCall;
import dev.berth.protocol.wire.SignalResult;
import dev.berth.protocol.wire.StartStepCall;
import dev.berth.protocol.wire.SubmitCall;
import dev.berth.protocol.wire.SubmitTogetherCall;
import dev.berth.protocol.wire.UseListingMessage;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;

import io.grpc.stub.StreamObserver;

import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * What commands call. Changes go to the event loop; all else is answered from snapshots, off its
 * thread.
 */
final class ControllerService extends ControllerGrpc.ControllerImplBase {
    private static final Executor OFF_THE_LOOP = Thread::startVirtualThread;

    private final EventLoop loop;

    private final Queries queries;
    private final Waiters waiters;

    private final UseWatch use;
    private final Intake intake;

    ControllerService(
            EventLoop loop, Queries queries, Waiters waiters, UseWatch use, Intake intake) {

        this.intake = intake;
        this.use = use;
        this.loop = loop;

        this.queries = queries;
        this.waiters = waiters;
    }

    @Override
    public void submit(SubmitCall call, StreamObserver<AdmissionResult> answer) {
        answerLater(answer, () -> intake.submit(call));
    }

    @Override
    public void submitTogether(SubmitTogetherCall call, StreamObserver<AdmissionResult> answer) {
        answerLater(answer, () -> intake.submitTogether(call));
    }

    @Override
    public void startStep(StartStepCall call, StreamObserver<AdmissionResult> answer) {
        answerLater(answer, () -> intake.startStep(call));
    }

    @Override
    public void cancel(SignalCall call, StreamObserver<SignalResult> answer) {
        answerLater(
                answer,
                () ->
                        signalled(
                                new Input.Cancel(
                                        Identity.caller(),
                                        ConditionsWire.decode(call.getTarget()),
                                        step(call),
                                        signal(call))));
    }

    @Override
    public void signal(SignalCall call, StreamObserver<SignalResult> answer) {
        answerLater(
                answer,
                () ->
                        signalled(
                                new Input.Signal(
                                        ConditionsWire.decode(call.getTarget()),
                                        step(call),
                                        signal(call),
                                        QueryWire.decode(call.getReach()))));
    }

    @Override
    public void edit(EditCall call, StreamObserver<ChangeResult> answer) {
        answerLater(
                answer,
                () -> {
                    JobEdit edit = ConditionsWire.decode(call.getEdit());
                    Limits.checkName(edit.name().orElse(""));
                    Limits.check(edit.labels(), edit.dependencies().orElse(Dependencies.NONE));
                    JobTarget target = ConditionsWire.decode(call.getTarget());
                    return changed(
                            new Input.Edit(
                                    target,
                                    edit,
                                    edit.held().orElse(false)
                                            && !call.getOwnerMayRelease()
                                            && isAnothers(target.id())));
                });
    }

    @Override
    public void requeue(RequeueCall call, StreamObserver<ChangeResult> answer) {
        answerLater(
                answer,
                () ->
                        changed(
                                new Input.Requeue(
                                        ConditionsWire.decode(call.getTarget()),
                                        call.getHold(),
                                        call.getOnlyUnfinished(),
                                        call.getHold() && isAnothers(call.getTarget().getId()))));
    }

    private boolean isAnothers(long job) {
        return queries.owner(job)
                .filter(owner -> owner.uid() != Identity.caller().uid())
                .isPresent();
    }

    private CompletableFuture<ChangeResult> changed(Input input) {
        return loop.send(Identity.asked(input)).thenApply(Calls::changeResult);
    }

    @Override
    public void free(FreeCall call, StreamObserver<SignalResult> answer) {
        answerLater(answer, () -> signalled(new Input.Free(Identity.caller(), call.getJob())));
    }

    @Override
    public void release(ReleaseCall call, StreamObserver<SignalResult> answer) {
        answerLater(
                answer,
                () -> signalled(new Input.Release(call.getJob(), JobWire.decode(call.getExit()))));
    }

    private static OptionalInt step(SignalCall call) {
        return call.hasStep() ? OptionalInt.of(call.getStep()) : OptionalInt.empty();
    }

    private static int signal(SignalCall call) {
        Limits.check(Integer.toUnsignedLong(call.getSignal()), Signals.MAX, "a signal's number");
        return call.getSignal();
    }

    private CompletableFuture<SignalResult> signalled(Input input) {
        return loop.send(Identity.asked(input))
                .thenApply(
                        reply -> {
                            if (reply instanceof Reply.Refused(Refusal reason, String detail)
                                    && reason == Refusal.ACCESS) {
                                throw Identity.denial(detail);
                            }
                            return SignalResult.newBuilder()
                                    .setWasActive(reply instanceof Reply.Done)
                                    .build();
                        });
    }

    @Override
    public void showCaller(ShowCallerCall call, StreamObserver<CallerMessage> answer) {
        answerNow(
                answer,
                () ->
                        CallerMessage.newBuilder()
                                .setAdministrator(Identity.isAdministrator())
                                .build());
    }

    @Override
    public void drain(DrainCall call, StreamObserver<DrainResult> answer) {
        answerLater(
                answer,
                () -> {
                    Limits.check(
                            call.getReason().length(),
                            Limits.NAME_LENGTH,
                            "the length of a reason");
                    Outage outage =
                            new Outage(
                                    call.getDevice(),
                                    "drained by "
                                            + Identity.caller().name()
                                            + ": "
                                            + call.getReason());
                    return loop.send(
                                    call.hasReason()
                                            ? new Input.Drain(call.getHostsList(), outage)
                                            : new Input.Resume(
                                                    call.getHostsList(), call.getDevice()))
                            .thenApply(_ -> DrainResult.getDefaultInstance());
                });
    }

    @Override
    public void showUse(ShowUseCall call, StreamObserver<UseListingMessage> answer) {
        answerNow(
                answer,
                () ->
                        call.getEnforcement()
                                ? use.enforcing()
                                : UseListingMessage.newBuilder()
                                        .addAllUses(
                                                use.uses().stream().map(QueryWire::encode).toList())
                                        .build());
    }

    @Override
    public void browseJobs(BrowseJobsCall call, StreamObserver<BrowseJobsResult> answer) {
        answerNow(
                answer,
                () -> {
                    Limits.check(call.getLimit(), JobShelf.MAX_JOBS, "jobs on one page");
                    JobShelf shelf = queries.browse(JobShelf.Query.decode(call));
                    return new JobShelf(
                                    Privacy.ofCaller().shown(shelf.listing()),
                                    shelf.total(),
                                    shelf.places())
                            .encode();
                });
    }

    /** Served through {@code ListJobs}. */
    void list(JobQueryMessage call, StreamObserver<JobListing> answer) {
        answerNow(
                answer,
                () -> {
                    Limits.check(
                            (long) call.getIdsCount() + call.getNamesCount() + call.getUsersCount(),
                            Limits.QUERY_TERMS,
                            "ids, names and users in one query");
                    return Privacy.ofCaller().shown(queries.list(QueryWire.decode(call)));
                });
    }

    @Override
    public void await(AwaitCall call, StreamObserver<JobListingMessage> answer) {
        StepId step = StepWire.decode(call.getStep());
        Privacy privacy = Privacy.ofCaller();
        answerLater(
                answer,
                () ->
                        untilCancelled(
                                        answer,
                                        waiters.await(step, call.getUntilEnd(), Identity.caller()))
                                .thenApplyAsync(
                                        _ ->
                                                QueryWire.encode(
                                                        privacy.shown(
                                                                queries.one(
                                                                        step, call.getUntilEnd()))),
                                        OFF_THE_LOOP));
    }

    @Override
    public void showCluster(ShowClusterCall call, StreamObserver<ClusterViewMessage> answer) {
        ClusterView view = loop.snapshot().ledger().view();
        List<HostView> hosts = Queries.hosts(view, call.getHostsList());
        answerNow(
                answer,
                () ->
                        Identity.isAdministrator()
                                ? QueryWire.encodeWithSecrets(view, hosts)
                                : QueryWire.encode(view, hosts));
    }
}
