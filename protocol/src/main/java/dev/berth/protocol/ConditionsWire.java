package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;
import static dev.berth.protocol.Wire.optional;

import dev.berth.protocol.wire.ConditionsMessage;
import dev.berth.protocol.wire.DependenciesMessage;
import dev.berth.protocol.wire.DependencyCode;
import dev.berth.protocol.wire.DependencyMessage;
import dev.berth.protocol.wire.IndicesMessage;
import dev.berth.protocol.wire.JobEditMessage;
import dev.berth.protocol.wire.JobTargetMessage;
import dev.berth.protocol.wire.WarningMessage;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Maps what says when a job starts, the indices of arrays, and edits and their targets. */
public final class ConditionsWire {
    private static final EnumWire<Dependency.Kind, DependencyCode> KINDS =
            new EnumWire<>(Dependency.Kind.class, DependencyCode.class);

    private ConditionsWire() {}

    static ConditionsMessage encode(Conditions conditions) {
        ConditionsMessage.Builder message =
                ConditionsMessage.newBuilder()
                        .setHeld(conditions.held())
                        .setHeldByAdministrator(conditions.heldByAdministrator())
                        .setDependencies(encode(conditions.dependencies()))
                        .setCancelIfNeverMet(conditions.cancelIfNeverMet())
                        .setNice(conditions.nice())
                        .setNoRequeue(!conditions.requeueable());
        conditions.begin().map(Instant::toEpochMilli).ifPresent(message::setBegin);
        conditions.deadline().map(Instant::toEpochMilli).ifPresent(message::setDeadline);
        conditions
                .warning()
                .ifPresent(
                        warning ->
                                message.getWarningBuilder()
                                        .setSignal(warning.signal())
                                        .setAheadMillis(warning.ahead().toMillis())
                                        .setToScript(warning.toScript()));
        return message.build();
    }

    static Conditions decode(ConditionsMessage message) {
        WarningMessage warning = message.getWarning();
        return new Conditions(
                message.getHeld(),
                JobWire.time(message.hasBegin(), message.getBegin()),
                JobWire.time(message.hasDeadline(), message.getDeadline()),
                decode(message.getDependencies()),
                message.getCancelIfNeverMet(),
                message.getNice(),
                message.hasWarning()
                        ? Optional.of(
                                new Conditions.Warning(
                                        warning.getSignal(),
                                        Duration.ofMillis(warning.getAheadMillis()),
                                        warning.getToScript()))
                        : Optional.empty(),
                !message.getNoRequeue(),
                message.getHeldByAdministrator());
    }

    private static DependenciesMessage encode(Dependencies dependencies) {
        DependenciesMessage.Builder message =
                DependenciesMessage.newBuilder().setAnyOne(dependencies.anyOne());
        for (Dependency term : dependencies.terms()) {
            DependencyMessage.Builder each =
                    message.addTermsBuilder()
                            .setKind(KINDS.encode(term.kind()))
                            .setJob(term.job())
                            .setDelayMillis(term.delay().toMillis())
                            .setFailed(term.failed());
            term.index().ifPresent(each::setIndex);
        }
        return message.build();
    }

    private static Dependencies decode(DependenciesMessage message) {
        return new Dependencies(
                map(
                        message.getTermsList(),
                        term ->
                                new Dependency(
                                        KINDS.decode(term.getKind()),
                                        term.getJob(),
                                        term.hasIndex()
                                                ? OptionalInt.of(term.getIndex())
                                                : OptionalInt.empty(),
                                        Duration.ofMillis(term.getDelayMillis()),
                                        term.getFailed())),
                message.getAnyOne());
    }

    static IndicesMessage encode(Indices indices) {
        IndicesMessage.Builder message = IndicesMessage.newBuilder();
        indices.runs()
                .forEach(
                        run ->
                                message.addRuns(run.first())
                                        .addRuns(run.last())
                                        .addRuns(run.step()));
        return message.build();
    }

    static Indices decode(IndicesMessage message) {
        List<Indices.Run> runs = new ArrayList<>();
        for (int at = 0; at + 2 < message.getRunsCount(); at += 3) {
            runs.add(
                    new Indices.Run(
                            message.getRuns(at), message.getRuns(at + 1), message.getRuns(at + 2)));
        }
        return new Indices(runs);
    }

    static JobTargetMessage encode(JobTarget target) {
        JobTargetMessage.Builder message = JobTargetMessage.newBuilder().setId(target.id());
        return switch (target) {
            case JobTarget.One _ -> message.build();
            case JobTarget.Whole _ -> message.setWhole(true).build();
            case JobTarget.Elements elements ->
                    message.setElements(encode(elements.indices())).build();
        };
    }

    public static JobTarget decode(JobTargetMessage message) {
        if (message.hasElements()) {
            return new JobTarget.Elements(message.getId(), decode(message.getElements()));
        }
        return message.getWhole()
                ? new JobTarget.Whole(message.getId())
                : new JobTarget.One(message.getId());
    }

    static JobEditMessage encode(JobEdit edit) {
        JobEditMessage.Builder message =
                JobEditMessage.newBuilder()
                        .setExtraMillis(edit.extraTime().toMillis())
                        .addAllLabels(JobWire.encode(edit.labels()));
        edit.name().ifPresent(message::setName);
        edit.timeLimit().map(Duration::toMillis).ifPresent(message::setTimeLimitMillis);
        edit.request().map(RequestWire::encode).ifPresent(message::setRequest);
        edit.held().ifPresent(message::setHeld);
        edit.begin().map(Instant::toEpochMilli).ifPresent(message::setBegin);
        edit.dependencies().map(ConditionsWire::encode).ifPresent(message::setDependencies);
        edit.nice().ifPresent(message::setNice);
        edit.requeueable().ifPresent(message::setRequeueable);
        edit.throttle().ifPresent(message::setThrottle);
        return message.build();
    }

    public static JobEdit decode(JobEditMessage message) {
        return new JobEdit(
                optional(message.hasName(), message.getName()),
                JobWire.duration(message.hasTimeLimitMillis(), message.getTimeLimitMillis()),
                Duration.ofMillis(message.getExtraMillis()),
                optional(message.hasRequest(), message.getRequest()).map(RequestWire::decode),
                JobWire.decode(message.getLabelsList()),
                optional(message.hasHeld(), message.getHeld()),
                JobWire.time(message.hasBegin(), message.getBegin()),
                optional(message.hasDependencies(), decode(message.getDependencies())),
                optional(message.hasNice(), message.getNice()),
                optional(message.hasRequeueable(), message.getRequeueable()),
                optional(message.hasThrottle(), message.getThrottle()));
    }
}
