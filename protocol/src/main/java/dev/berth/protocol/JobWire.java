package dev.berth.protocol;

import dev.berth.protocol.wire.ExitMessage;
import dev.berth.protocol.wire.HostNamesMessage;
import dev.berth.protocol.wire.JobMessage;
import dev.berth.protocol.wire.JobSpecMessage;
import dev.berth.protocol.wire.LabelCode;
import dev.berth.protocol.wire.LabelMessage;
import dev.berth.protocol.wire.OutcomeMessage;
import dev.berth.protocol.wire.ProgressMessage;
import dev.berth.protocol.wire.StateCode;
import dev.berth.protocol.wire.UserMessage;
import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Marks;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.User;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Maps jobs and the parts that they share with steps. */
public final class JobWire {
    private static final EnumWire<State, StateCode> STATES =
            new EnumWire<>(State.class, StateCode.class);
    private static final EnumWire<JobSpec.Label, LabelCode> LABELS =
            new EnumWire<>(JobSpec.Label.class, LabelCode.class);

    private JobWire() {}

    public static JobMessage encode(Job job) {
        JobMessage.Builder message =
                JobMessage.newBuilder()
                        .setId(job.id())
                        .setUser(encode(job.user()))
                        .setSpec(encode(job.spec()))
                        .setAttempt(job.attempt())
                        .setProgress(encode(job.progress()))
                        .setStepCount(job.stepCount())
                        .setWarned(job.marks().warned())
                        .setPreempting(job.marks().preempting())
                        .setLaunched(job.marks().launched())
                        .setRestored(job.marks().restored());
        job.marks()
                .eviction()
                .ifPresent(
                        eviction ->
                                message.setEvictedBy(eviction.by())
                                        .setEvictedAt(eviction.time().toEpochMilli()));
        job.part()
                .ifPresent(
                        part ->
                                message.setArray(part.array())
                                        .setIndices(ConditionsWire.encode(part.indices())));
        job.eligible()
                .map(Instant::toEpochMilli)
                .ifPresentOrElse(message::setEligible, () -> message.setNotEligible(true));
        job.placement().map(PlacementWire::toBytes).ifPresent(message::setPlacement);
        return message.build();
    }

    public static Job decode(JobMessage message) {
        return new Job(
                message.getId(),
                decode(message.getUser()),
                decode(message.getSpec()),
                message.getAttempt(),
                decode(message.getProgress()),
                message.hasPlacement()
                        ? Optional.of(PlacementWire.fromBytes(message.getPlacement()))
                        : Optional.empty(),
                message.getStepCount(),
                message.hasIndices()
                        ? Optional.of(
                                new ArrayPart(
                                        message.getArray(),
                                        ConditionsWire.decode(message.getIndices())))
                        : Optional.empty(),
                time(
                        !message.getNotEligible(),
                        message.hasEligible()
                                ? message.getEligible()
                                : message.getProgress().getSubmitted()),
                new Marks(
                        message.getWarned(),
                        message.getPreempting(),
                        Wire.optional(
                                message.hasEvictedAt(),
                                new Marks.Eviction(
                                        message.getEvictedBy(),
                                        Instant.ofEpochMilli(message.getEvictedAt()))),
                        message.getRestored(),
                        message.getLaunched()));
    }

    public static UserMessage encode(User user) {
        return UserMessage.newBuilder()
                .setUid(user.uid())
                .setGid(user.gid())
                .setName(user.name())
                .build();
    }

    public static User decode(UserMessage message) {
        return new User(message.getUid(), message.getGid(), message.getName());
    }

    public static JobSpecMessage encode(JobSpec spec) {
        JobSpecMessage.Builder message =
                JobSpecMessage.newBuilder()
                        .setName(spec.name())
                        .setRequest(RequestBytes.encode(spec.request()))
                        .setProgram(ProgramWire.encode(spec.program()));
        spec.timeLimit().map(Duration::toMillis).ifPresent(message::setTimeLimitMillis);
        if (!spec.conditions().equals(Conditions.NONE)) {
            message.setConditions(ConditionsWire.encode(spec.conditions()));
        }
        spec.array()
                .ifPresent(
                        array ->
                                message.setArray(ConditionsWire.encode(array.indices()))
                                        .setThrottle(array.throttle()));
        spec.preferredHosts()
                .forEach(hosts -> message.addPreferredHostsBuilder().addAllNames(hosts));
        return message.addAllLabels(encode(spec.labels())).build();
    }

    public static JobSpec decode(JobSpecMessage message) {
        return new JobSpec(
                message.getName(),
                RequestBytes.decode(message.getRequest()),
                duration(message.hasTimeLimitMillis(), message.getTimeLimitMillis()),
                ProgramWire.decode(message.getProgram()),
                decode(message.getLabelsList()),
                message.hasConditions()
                        ? ConditionsWire.decode(message.getConditions())
                        : Conditions.NONE,
                message.hasArray()
                        ? Optional.of(
                                new JobArray(
                                        ConditionsWire.decode(message.getArray()),
                                        message.getThrottle()))
                        : Optional.empty(),
                Wire.map(message.getPreferredHostsList(), HostNamesMessage::getNamesList));
    }

    static List<LabelMessage> encode(Map<JobSpec.Label, String> labels) {
        return Wire.map(
                labels.entrySet(),
                label ->
                        LabelMessage.newBuilder()
                                .setLabel(LABELS.encode(label.getKey()))
                                .setText(label.getValue())
                                .build());
    }

    static Map<JobSpec.Label, String> decode(List<LabelMessage> messages) {
        if (messages.isEmpty()) {
            return Map.of();
        }
        Map<JobSpec.Label, String> labels = new EnumMap<>(JobSpec.Label.class);
        messages.forEach(label -> labels.put(LABELS.decode(label.getLabel()), label.getText()));
        return labels;
    }

    public static StateCode encode(State state) {
        return STATES.encode(state);
    }

    public static State decode(StateCode code) {
        return STATES.decode(code);
    }

    static ProgressMessage encode(Progress progress) {
        ProgressMessage.Builder message =
                ProgressMessage.newBuilder().setSubmitted(progress.submitted().toEpochMilli());
        progress.started().map(Instant::toEpochMilli).ifPresent(message::setStarted);
        progress.outcome().map(JobWire::encode).ifPresent(message::setOutcome);
        progress.ended().map(Instant::toEpochMilli).ifPresent(message::setEnded);
        return message.build();
    }

    static Progress decode(ProgressMessage message) {
        return new Progress(
                Instant.ofEpochMilli(message.getSubmitted()),
                time(message.hasStarted(), message.getStarted()),
                message.hasOutcome() ? Optional.of(decode(message.getOutcome())) : Optional.empty(),
                time(message.hasEnded(), message.getEnded()));
    }

    private static OutcomeMessage encode(Outcome outcome) {
        return OutcomeMessage.newBuilder()
                .setState(encode(outcome.state()))
                .setExit(encode(outcome.exit()))
                .setNote(outcome.note())
                .build();
    }

    private static Outcome decode(OutcomeMessage message) {
        return new Outcome(
                decode(message.getState()), decode(message.getExit()), message.getNote());
    }

    static ExitMessage encode(Exit exit) {
        return ExitMessage.newBuilder().setCode(exit.code()).setSignal(exit.signal()).build();
    }

    public static Exit decode(ExitMessage message) {
        return new Exit(message.getCode(), message.getSignal());
    }

    static Optional<Instant> time(boolean present, long millis) {
        return present ? Optional.of(Instant.ofEpochMilli(millis)) : Optional.empty();
    }

    static Optional<Duration> duration(boolean present, long millis) {
        return present ? Optional.of(Duration.ofMillis(millis)) : Optional.empty();
    }
}
