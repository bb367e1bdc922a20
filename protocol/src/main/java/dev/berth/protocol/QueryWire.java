package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.protocol.wire.AssessmentMessage;
import dev.berth.protocol.wire.ClaimMessage;
import dev.berth.protocol.wire.ClusterViewMessage;
import dev.berth.protocol.wire.GpuUseMessage;
import dev.berth.protocol.wire.JobListingMessage;
import dev.berth.protocol.wire.JobQueryMessage;
import dev.berth.protocol.wire.ReachCode;
import dev.berth.protocol.wire.RefusalCode;
import dev.berth.protocol.wire.RefusalMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Maps the controller's queries and their results. */
public final class QueryWire {
    private static final EnumWire<Input.Reach, ReachCode> REACHES =
            new EnumWire<>(Input.Reach.class, ReachCode.class);

    private static final EnumWire<Refusal, RefusalCode> REFUSALS =
            new EnumWire<>(Refusal.class, RefusalCode.class);

    private QueryWire() {}

    public static RefusalMessage encode(Reply.Refused refused) {
        return RefusalMessage.newBuilder()
                .setReason(REFUSALS.encode(refused.reason()))
                .setDetail(refused.detail())
                .build();
    }

    static Reply.Refused decode(RefusalMessage message) {
        return new Reply.Refused(REFUSALS.decode(message.getReason()), message.getDetail());
    }

    public static ReachCode encode(Input.Reach reach) {
        return REACHES.encode(reach);
    }

    public static Input.Reach decode(ReachCode code) {
        return REACHES.decode(code);
    }

    public static JobQueryMessage encode(JobQuery query) {
        JobQueryMessage.Builder message =
                JobQueryMessage.newBuilder()
                        .addAllIds(query.ids())
                        .addAllUsers(query.users())
                        .addAllNames(query.names())
                        .setWithSteps(query.withSteps());
        query.endedSince().map(Instant::toEpochMilli).ifPresent(message::setEndedSince);
        return message.build();
    }

    public static JobQuery decode(JobQueryMessage message) {
        return new JobQuery(
                Set.copyOf(message.getIdsList()),
                Set.copyOf(message.getUsersList()),
                Set.copyOf(message.getNamesList()),
                JobWire.time(message.hasEndedSince(), message.getEndedSince()),
                message.getWithSteps());
    }

    public static JobListingMessage encode(JobListing listing) {
        return JobListingMessage.newBuilder()
                .addAllJobs(map(listing.jobs(), JobWire::encode))
                .addAllSteps(map(listing.steps(), StepWire::encode))
                .setNow(listing.now().toEpochMilli())
                .setCutShort(listing.cutShort())
                .setFirstWaiting(listing.firstWaiting())
                .setDefaultPartition(listing.defaultPartition())
                .addAllThrottled(listing.throttled())
                .build();
    }

    public static JobListing decode(JobListingMessage message) {
        return new JobListing(
                map(message.getJobsList(), JobWire::decode),
                map(message.getStepsList(), StepWire::decode),
                Instant.ofEpochMilli(message.getNow()),
                message.getCutShort(),
                message.getFirstWaiting(),
                message.getDefaultPartition(),
                Set.copyOf(message.getThrottledList()));
    }

    public static ClusterViewMessage encode(ClusterView view) {
        return encode(view, view.hosts());
    }

    /**
     * Only some of the view's hosts. The webhook's address, which is often a secret, is left out.
     */
    public static ClusterViewMessage encode(ClusterView view, List<HostView> hosts) {
        ClusterViewMessage.Builder message = encodeWithSecrets(view, hosts).toBuilder();
        message.getSiteBuilder().getSettingsBuilder().removeCarried(Setting.WEBHOOK.name());
        return message.build();
    }

    public static ClusterViewMessage encodeWithSecrets(ClusterView view, List<HostView> hosts) {
        return ClusterViewMessage.newBuilder()
                .setNested(view.isNested())
                .setSite(ClusterWire.encode(view.cluster().withHosts(List.of())))
                .setHosts(HostWire.encode(hosts))
                .build();
    }

    /** The view is for showing, not for placing: it lacks what the packing policy has learnt. */
    public static ClusterView decode(ClusterViewMessage message) {
        List<HostView> hosts = HostWire.decode(message.getHosts());
        ClusterView view =
                ClusterView.empty(
                        ClusterWire.decode(message.getSite())
                                .withHosts(map(hosts, HostView::host)));
        if (message.getNested()) {
            view =
                    view.within(
                            new Placement(
                                    map(
                                            hosts,
                                            host ->
                                                    new HostPlacement(
                                                            host.name(),
                                                            host.capacity(),
                                                            List.of())),
                                    ""));
        }
        for (HostView host : hosts) {
            view = view.with(host);
        }
        return view;
    }

    /**
     * Of the view, only the hosts that the answer places on, wants or gives as examples are sent.
     */
    public static AssessmentMessage encode(Allocator.Assessment assessment) {
        Answer answer = assessment.answer();
        Set<String> hosts = new LinkedHashSet<>();
        answer.placement().ifPresent(placement -> hosts.addAll(placement.hostNames()));
        answer.explanation().ifPresent(explanation -> hosts.addAll(explanation.wanted().keySet()));
        answer.explanation()
                .ifPresent(
                        explanation ->
                                explanation
                                        .groups()
                                        .forEach(group -> hosts.addAll(group.examples())));
        AssessmentMessage.Builder message = AssessmentMessage.newBuilder();
        assessment
                .plan()
                .ifPresent(
                        plan -> {
                            hosts.addAll(plan.placement().hostNames());
                            message.setPlan(encode(plan));
                        });
        assessment.barrier().map(QueryWire::encode).ifPresent(message::setBarrier);
        assessment.time().map(Instant::toEpochMilli).ifPresent(message::setTime);
        return message.setRequest(RequestWire.encode(assessment.request()))
                .setAnswer(AnswerWire.encode(answer))
                .setView(encode(assessment.view(), map(hosts, assessment.view()::host)))
                .addAllHolders(map(assessment.holders(), QueryWire::encode))
                .build();
    }

    public static Allocator.Assessment decode(AssessmentMessage message) {
        return new Allocator.Assessment(
                decode(message.getView()),
                RequestWire.decode(message.getRequest()),
                AnswerWire.decode(message.getAnswer()),
                map(message.getHoldersList(), QueryWire::decode),
                JobWire.time(message.hasTime(), message.getTime()),
                Wire.optional(message.hasPlan(), message.getPlan()).map(QueryWire::decode),
                Wire.optional(message.hasBarrier(), message.getBarrier()).map(QueryWire::decode));
    }

    public static ClaimMessage encode(Claim claim) {
        ClaimMessage.Builder message =
                switch (claim.holder()) {
                    case Holder.OfJob(long job) -> ClaimMessage.newBuilder().setJob(job);
                    case Holder.OfStep(StepId step) ->
                            ClaimMessage.newBuilder().setStep(StepWire.encode(step));
                    case Holder.OfLease(String name) -> ClaimMessage.newBuilder().setLease(name);
                    case Holder.OfPlan(long job) -> ClaimMessage.newBuilder().setPlannedJob(job);
                    case Holder.OfDryRun(int line) -> ClaimMessage.newBuilder().setDryRunLine(line);
                };
        claim.end().map(Instant::toEpochMilli).ifPresent(message::setEnd);
        return message.setPlacement(PlacementWire.encode(claim.placement()))
                .setStart(claim.start().toEpochMilli())
                .build();
    }

    static Claim decode(ClaimMessage message) {
        Holder holder =
                switch (message.getHolderCase()) {
                    case JOB -> new Holder.OfJob(message.getJob());
                    case STEP -> new Holder.OfStep(StepWire.decode(message.getStep()));
                    case LEASE -> new Holder.OfLease(message.getLease());
                    case PLANNED_JOB -> new Holder.OfPlan(message.getPlannedJob());
                    case DRY_RUN_LINE -> new Holder.OfDryRun(message.getDryRunLine());
                    case HOLDER_NOT_SET -> throw Wire.unknown("holder");
                };
        return new Claim(
                holder,
                PlacementWire.decode(message.getPlacement()),
                Instant.ofEpochMilli(message.getStart()),
                JobWire.time(message.hasEnd(), message.getEnd()),
                message.hasStep()
                        ? Optional.of(new Holder.OfJob(message.getStep().getJob()))
                        : Optional.empty());
    }

    public static GpuUseMessage encode(GpuUse use) {
        GpuUseMessage.Builder message =
                GpuUseMessage.newBuilder()
                        .setHost(use.host())
                        .setDevice(use.device())
                        .setJob(use.job())
                        .setStray(use.stray())
                        .setAllocatedMib(use.allocatedMib())
                        .setUsedMib(use.usedMib())
                        .setIdleMillis(use.idle().toMillis());
        use.loadPercent().ifPresent(message::setLoadPercent);
        return message.build();
    }

    static GpuUse decode(GpuUseMessage message) {
        return new GpuUse(
                message.getHost(),
                message.getDevice(),
                message.getJob(),
                message.getStray(),
                message.getAllocatedMib(),
                message.getUsedMib(),
                message.hasLoadPercent()
                        ? OptionalInt.of(message.getLoadPercent())
                        : OptionalInt.empty(),
                Duration.ofMillis(message.getIdleMillis()));
    }
}
