package dev.berth.protocol;

import com.google.protobuf.ByteString;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.link.LeaderChannel;
import dev.berth.protocol.wire.AdmissionResult;
import dev.berth.protocol.wire.AwaitCall;
import dev.berth.protocol.wire.ChangeResult;
import dev.berth.protocol.wire.ControllerGrpc;
import dev.berth.protocol.wire.EditCall;
import dev.berth.protocol.wire.FreeCall;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.protocol.wire.ReleaseCall;
import dev.berth.protocol.wire.RequeueCall;
import dev.berth.protocol.wire.ShowCallerCall;
import dev.berth.protocol.wire.ShowClusterCall;
import dev.berth.protocol.wire.SignalCall;
import dev.berth.protocol.wire.StartStepCall;
import dev.berth.protocol.wire.SubmitCall;
import dev.berth.protocol.wire.SubmitTogetherCall;
import dev.berth.protocol.wire.TicketMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Slot;

import io.grpc.Channel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One user's calls to the controller, in the model's types. Each blocks, and throws {@link
 * ControllerException} if it is declined or its thread is interrupted. Thread-safe.
 */
public final class ControllerClient {
    /** The header that says who is calling. Only the daemon that asked the kernel may set it. */
    public static final Metadata.Key<byte[]> USER_HEADER =
            Metadata.Key.of("berth-user-bin", Metadata.BINARY_BYTE_MARSHALLER);

    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(200);

    /** What became of a job or a step that was asked for. */
    public sealed interface Admission {
        /** It is on disk. For a job, the step is its main one. */
        record Accepted(StepId step, boolean started) implements Admission {}

        record Unplaceable(Allocator.Assessment assessment) implements Admission {}

        record Refused(Reply.Refused refusal) implements Admission {}
    }

    private final ControllerGrpc.ControllerBlockingStub stub;
    private final Channel channel;
    private final User user;
    private final boolean usesTickets;

    public ControllerClient(Channel channel, User user) {
        this(channel, user, false);
    }

    /** Tickets cost a row each, and are of use only to a caller that can outlive the controller. */
    public ControllerClient(Channel channel, User user, boolean usesTickets) {
        this.usesTickets = usesTickets;
        Metadata headers = new Metadata();
        headers.put(USER_HEADER, JobWire.encode(user).toByteArray());
        this.stub =
                ControllerGrpc.newBlockingStub(channel)
                        .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
        this.channel = channel;
        this.user = user;
    }

    public User user() {
        return user;
    }

    /** For root, who could become that user on this machine anyway. */
    public ControllerClient onBehalfOf(User other) {
        if (user.uid() != 0) {
            throw new IllegalStateException("only root may act for another user");
        }
        return new ControllerClient(channel, other);
    }

    public boolean isAdministrator() {
        return call(stub::showCaller, ShowCallerCall.getDefaultInstance()).getAdministrator();
    }

    public QuestionClient questions() {
        return new QuestionClient(stub.getChannel(), this);
    }

    public StreamClient streams() {
        return new StreamClient(stub.getChannel());
    }

    public HostClient hosts() {
        return new HostClient(stub.getChannel());
    }

    public MemberClient members() {
        return new MemberClient(stub.getChannel());
    }

    public TokenClient tokens() {
        return new TokenClient(stub.getChannel());
    }

    public OverviewClient overview() {
        return new OverviewClient(stub.getChannel());
    }

    public LeaseClient leases() {
        return new LeaseClient(stub.getChannel());
    }

    public UsageClient usage() {
        return new UsageClient(stub.getChannel());
    }

    public PolicyClient policy() {
        return new PolicyClient(stub.getChannel());
    }

    /**
     * The program's hashes are filled in by the controller. An empty script means that the
     * arguments are the command.
     */
    public Admission submit(JobSpec spec, ByteString script, Map<String, String> environment) {
        SubmitCall.Builder call =
                SubmitCall.newBuilder()
                        .setSpec(JobWire.encode(spec))
                        .setPayload(payload(script, environment));
        return admit((through, ticket) -> through.submit(call.setTicket(ticket).build()));
    }

    /** One of several batch jobs. */
    public record Submission(JobSpec spec, ByteString script, Map<String, String> environment) {}

    /**
     * See {@link Input.SubmitTogether}. Jobs that follow each other with one script and environment
     * send them once.
     */
    public Admission submitTogether(List<Submission> jobs) {
        SubmitTogetherCall.Builder call = SubmitTogetherCall.newBuilder();
        Submission last = null;
        for (Submission job : jobs) {
            SubmitCall.Builder each = call.addJobsBuilder().setSpec(JobWire.encode(job.spec()));
            if (last == null
                    || !last.script().equals(job.script())
                    || !last.environment().equals(job.environment())) {
                each.setPayload(payload(job.script(), job.environment()));
            }
            last = job;
        }
        return admit((through, ticket) -> through.submitTogether(call.setTicket(ticket).build()));
    }

    public Admission startStep(long job, StepSpec spec, Map<String, String> environment) {
        StartStepCall.Builder call =
                StartStepCall.newBuilder()
                        .setJob(job)
                        .setSpec(StepWire.encode(spec))
                        .setPayload(payload(ByteString.EMPTY, environment));
        return admit((through, ticket) -> through.startStep(call.setTicket(ticket).build()));
    }

    private Admission admit(
            BiFunction<ControllerGrpc.ControllerBlockingStub, TicketMessage, AdmissionResult>
                    method) {
        AtomicBoolean repeated = new AtomicBoolean();
        return admission(
                call(
                        name ->
                                method.apply(
                                        stub.withOption(LeaderChannel.REPEATABLE, usesTickets),
                                        TicketMessage.newBuilder()
                                                .setName(name)
                                                .setRepeated(repeated.getAndSet(true))
                                                .build()),
                        usesTickets ? System.currentTimeMillis() + "-" + UUID.randomUUID() : ""));
    }

    private static PayloadMessage payload(ByteString script, Map<String, String> environment) {
        return PayloadMessage.newBuilder()
                .setScript(script)
                .setEnvironment(NativeText.encodeAll(NativeText.entries(environment)))
                .build();
    }

    private static Admission admission(AdmissionResult result) {
        if (result.hasRefused()) {
            return new Admission.Refused(QueryWire.decode(result.getRefused()));
        }
        return result.hasAccepted()
                ? new Admission.Accepted(StepWire.decode(result.getAccepted()), result.getStarted())
                : new Admission.Unplaceable(QueryWire.decode(result.getUnplaceable()));
    }

    /** See {@link Input.Cancel}. Returns false if the job or step is unknown or had ended. */
    public boolean cancel(JobTarget target, OptionalInt step, int signal) {
        return call(stub::cancel, signalCall(target, step, signal).build()).getWasActive();
    }

    /** For the one record with this id. */
    public boolean cancel(long job, OptionalInt step, int signal) {
        return cancel(new JobTarget.One(job), step, signal);
    }

    /** See {@link Input.Signal}. Returns false if the job is not running. */
    public boolean signal(JobTarget target, OptionalInt step, int signal, Input.Reach reach) {
        return call(
                        stub::signal,
                        signalCall(target, step, signal).setReach(QueryWire.encode(reach)).build())
                .getWasActive();
    }

    /** For the one record with this id. */
    public boolean signal(long job, OptionalInt step, int signal, Input.Reach reach) {
        return signal(new JobTarget.One(job), step, signal, reach);
    }

    /** Returns why not, if no job of the target took the edit. */
    public Optional<Reply.Refused> edit(JobTarget target, JobEdit edit) {
        return edit(target, edit, false);
    }

    /** An administrator's hold on another's job is otherwise for administrators to release. */
    public Optional<Reply.Refused> edit(JobTarget target, JobEdit edit, boolean ownerMayRelease) {
        return refusal(
                call(
                        stub::edit,
                        EditCall.newBuilder()
                                .setTarget(ConditionsWire.encode(target))
                                .setEdit(ConditionsWire.encode(edit))
                                .setOwnerMayRelease(ownerMayRelease)
                                .build()));
    }

    /** See {@link Input.Requeue}. Returns why not, if no job of the target was requeued. */
    public Optional<Reply.Refused> requeue(JobTarget target, boolean hold) {
        return requeue(target, hold, false);
    }

    public Optional<Reply.Refused> requeue(JobTarget target, boolean hold, boolean onlyUnfinished) {
        return refusal(
                call(
                        stub::requeue,
                        RequeueCall.newBuilder()
                                .setTarget(ConditionsWire.encode(target))
                                .setHold(hold)
                                .setOnlyUnfinished(onlyUnfinished)
                                .build()));
    }

    static Optional<Reply.Refused> refusal(ChangeResult result) {
        return result.hasRefused()
                ? Optional.of(QueryWire.decode(result.getRefused()))
                : Optional.empty();
    }

    /** See {@link Input.Release}. Returns false if the job had ended. */
    public boolean release(long job, Exit exit) {
        return call(
                        stub::release,
                        ReleaseCall.newBuilder().setJob(job).setExit(JobWire.encode(exit)).build())
                .getWasActive();
    }

    /** See {@link Input.Free}. Returns false if the job is unknown or had ended. */
    public boolean free(long job) {
        return call(stub::free, FreeCall.newBuilder().setJob(job).build()).getWasActive();
    }

    private static SignalCall.Builder signalCall(JobTarget target, OptionalInt step, int signal) {
        SignalCall.Builder call =
                SignalCall.newBuilder().setTarget(ConditionsWire.encode(target)).setSignal(signal);
        step.ifPresent(call::setStep);
        return call;
    }

    public JobListing jobs(JobQuery query) {
        return call(
                message ->
                        ClientCalls.blockingUnaryCall(
                                stub.getChannel(), ListJobs.METHOD, stub.getCallOptions(), message),
                QueryWire.encode(query));
    }

    public JobShelf browse(JobShelf.Query query) {
        return JobShelf.decode(call(stub::browseJobs, query.encode()));
    }

    public Optional<Job> job(long id) {
        return jobs(JobQuery.of(id, false)).jobs().stream()
                .filter(job -> job.id() == id)
                .findFirst();
    }

    /**
     * Waits until the step has started or can no longer. Lists its job, and the step if it ever
     * existed.
     */
    public JobListing awaitStart(StepId step) {
        return await(step, false);
    }

    /**
     * Like {@link #awaitStart}, until the step has ended; for a main step, until its job has. An
     * array's id waits for every element, and lists them.
     */
    public JobListing awaitEnd(StepId step) {
        return await(step, true);
    }

    private JobListing await(StepId step, boolean untilEnd) {
        return QueryWire.decode(
                call(
                        stub::await,
                        AwaitCall.newBuilder()
                                .setStep(StepWire.encode(step))
                                .setUntilEnd(untilEnd)
                                .build()));
    }

    /** The hosts, and what running jobs leave free on them. */
    public ClusterView cluster() {
        return cluster(List.of());
    }

    /** Only those of these hosts that are in the cluster; all if none is named. */
    public ClusterView cluster(List<String> hosts) {
        return QueryWire.decode(
                call(stub::showCluster, ShowClusterCall.newBuilder().addAllHosts(hosts).build()));
    }

    /** A view of no more hosts than these slots are on. */
    public ClusterView hostsOf(Stream<Slot> slots) {
        List<String> hosts =
                slots.flatMap(slot -> slot.whole().hostNames().stream()).distinct().toList();
        // Naming no host would bring them all.
        return cluster(hosts.isEmpty() ? List.of("") : hosts);
    }

    /** The cluster's partitions and settings, without its hosts. */
    public Cluster settings() {
        // No host has an empty name.
        return cluster(List.of("")).cluster();
    }

    /** Makes the call again for as long as the channel says that is safe. */
    static <C, R> R call(Function<C, R> method, C call) {
        while (true) {
            try {
                return method.apply(call);
            } catch (StatusRuntimeException failure) {
                Metadata trailers = failure.getTrailers();
                if (trailers == null
                        || !trailers.containsKey(LeaderChannel.REPEAT)
                        || Thread.currentThread().isInterrupted()) {
                    throw new ControllerException(failure);
                }
                LockSupport.parkNanos(BETWEEN_ATTEMPTS.toNanos());
            }
        }
    }
}
