package dev.berth.controller;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Store;
import dev.berth.placement.cluster.Cluster;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.NoticeMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.protocol.wire.SignalMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.StopMessage;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.State;

/** The scheduler's actions, as agents take them. */
final class Orders {
    private Orders() {}

    /** On the event loop's thread, since a launch reads the store. */
    static OrderMessage.Builder of(Action action, Store store, Cluster cluster) {
        StepOnHostMessage part = StepWire.encode(action.step().id(), action.host());
        return switch (action) {
            case Action.Launch launch ->
                    OrderMessage.newBuilder().setLaunch(encode(launch, store, cluster));
            case Action.Stop stop ->
                    stop(
                            part,
                            stop.signal(),
                            stop.step().progress().outcome().orElseThrow().cause());
            case Action.Say say -> notice(part, "berth: " + say.text());
            case Action.Signal signal ->
                    OrderMessage.newBuilder()
                            .setSignal(
                                    SignalMessage.newBuilder()
                                            .setPart(part)
                                            .setSignal(signal.signal())
                                            .setToDescendants(signal.toDescendants()));
        };
    }

    private static LaunchMessage encode(Action.Launch launch, Store store, Cluster cluster) {
        Program program = launch.step().spec().program();
        return LaunchMessage.newBuilder()
                .setJob(JobWire.encode(launch.job()))
                .setStep(StepWire.encode(launch.step()))
                .setHost(launch.host())
                .setUnconfined(!Setting.CONFINEMENT.in(cluster))
                .setPayload(
                        PayloadMessage.newBuilder()
                                .setScript(
                                        program.isBatch()
                                                ? store.content(program.scriptHash())
                                                : ByteString.EMPTY)
                                .setEnvironment(store.content(program.environmentHash())))
                .build();
    }

    static OrderMessage.Builder stop(StepOnHostMessage part, int signal, State cause) {
        return OrderMessage.newBuilder()
                .setStop(
                        StopMessage.newBuilder()
                                .setPart(part)
                                .setSignal(signal)
                                .setCause(JobWire.encode(cause)));
    }

    static OrderMessage.Builder notice(StepOnHostMessage part, String text) {
        return OrderMessage.newBuilder()
                .setNotice(NoticeMessage.newBuilder().setPart(part).setText(text));
    }
}
