package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import dev.berth.protocol.wire.ReportMessage;
import dev.berth.protocol.wire.SharingCode;
import dev.berth.protocol.wire.StepIdMessage;
import dev.berth.protocol.wire.StepMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.StepSpecMessage;
import dev.berth.protocol.wire.TaskFailureMessage;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;

/** Maps steps and the reports of their ends. */
public final class StepWire {
    private static final EnumWire<StepSpec.Sharing, SharingCode> SHARINGS =
            new EnumWire<>(StepSpec.Sharing.class, SharingCode.class);

    private StepWire() {}

    public static StepMessage encode(Step step) {
        StepMessage.Builder message =
                StepMessage.newBuilder()
                        .setId(encode(step.id()))
                        .setSpec(encode(step.spec()))
                        .setProgress(JobWire.encode(step.progress()))
                        .addAllActiveHosts(step.activeHosts())
                        .setReport(encode(step.report()));
        step.placement().map(PlacementWire::toBytes).ifPresent(message::setPlacement);
        return message.build();
    }

    public static Step decode(StepMessage message) {
        return new Step(
                decode(message.getId()),
                decode(message.getSpec()),
                JobWire.decode(message.getProgress()),
                message.hasPlacement()
                        ? Optional.of(PlacementWire.fromBytes(message.getPlacement()))
                        : Optional.empty(),
                new LinkedHashSet<>(message.getActiveHostsList()),
                decode(message.getReport()));
    }

    public static StepIdMessage encode(StepId id) {
        return StepIdMessage.newBuilder()
                .setJob(id.job())
                .setAttempt(id.attempt())
                .setNumber(id.number())
                .build();
    }

    public static StepId decode(StepIdMessage message) {
        return new StepId(message.getJob(), message.getAttempt(), message.getNumber());
    }

    public static StepOnHostMessage encode(StepId id, String host) {
        return StepOnHostMessage.newBuilder().setStep(encode(id)).setHost(host).build();
    }

    public static StepSpecMessage encode(StepSpec spec) {
        StepSpecMessage.Builder message =
                StepSpecMessage.newBuilder()
                        .setName(spec.name())
                        .setRequest(RequestBytes.encode(spec.request()))
                        .setProgram(ProgramWire.encode(spec.program()))
                        .setSharing(SHARINGS.encode(spec.sharing()));
        spec.timeLimit().map(Duration::toMillis).ifPresent(message::setTimeLimitMillis);
        return message.build();
    }

    public static StepSpec decode(StepSpecMessage message) {
        return new StepSpec(
                message.getName(),
                RequestBytes.decode(message.getRequest()),
                JobWire.duration(message.hasTimeLimitMillis(), message.getTimeLimitMillis()),
                ProgramWire.decode(message.getProgram()),
                SHARINGS.decode(message.getSharing()));
    }

    public static ReportMessage encode(Report report) {
        return ReportMessage.newBuilder()
                .addAllFailures(
                        map(
                                report.failures(),
                                failure ->
                                        TaskFailureMessage.newBuilder()
                                                .setRank(failure.rank())
                                                .setExit(JobWire.encode(failure.exit()))
                                                .build()))
                .setCpuMillis(report.cpuTime().toMillis())
                .setPeakMemoryKib(report.peakMemoryKib())
                .setProblem(report.problem())
                .setLost(report.lost())
                .setLaunchFailed(report.launchFailed())
                .setOutOfMemory(report.outOfMemory())
                .setEnded(report.ended().toEpochMilli())
                .build();
    }

    public static Report decode(ReportMessage message) {
        return new Report(
                map(
                        message.getFailuresList(),
                        failure ->
                                new Report.TaskFailure(
                                        failure.getRank(), JobWire.decode(failure.getExit()))),
                Duration.ofMillis(message.getCpuMillis()),
                message.getPeakMemoryKib(),
                message.getProblem(),
                message.getLost(),
                message.getLaunchFailed(),
                message.getOutOfMemory(),
                Instant.ofEpochMilli(message.getEnded()));
    }
}
