package dev.berth.bench;

import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.placement.view.HostView;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.AgentsGrpc;
import dev.berth.protocol.wire.HeartbeatMessage;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.ReportMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.protocol.wire.StepOnHostMessage;

import io.grpc.Channel;
import io.grpc.stub.StreamObserver;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Speaks for many hosts on one real stream. It runs nothing, and reports that each launch
 * succeeded.
 */
final class SimulatedAgent implements StreamObserver<OrderMessage> {
    private static final Duration TICK = Duration.ofMillis(10);

    private record Running(StepOnHostMessage part, Instant ends) {}

    private final List<HostView> hosts;
    private final Optional<Duration> runTime;
    private final Runnable whenEndIsCommitted;
    private final Queue<Running> running = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> greeted = new CompletableFuture<>();
    private final CompletableFuture<Void> welcomed = new CompletableFuture<>();
    private volatile boolean closed;

    /** With no run time, its jobs never end. */
    SimulatedAgent(
            Channel channel,
            List<HostView> hosts,
            Optional<Duration> runTime,
            Runnable whenEndIsCommitted) {
        this.hosts = hosts;
        this.runTime = runTime;
        this.whenEndIsCommitted = whenEndIsCommitted;
        Thread.ofPlatform().daemon().start(() -> speak(AgentsGrpc.newStub(channel).serve(this)));
    }

    CompletableFuture<Void> welcomed() {
        return welcomed;
    }

    private void speak(StreamObserver<AgentMessage> controller) {
        greeted.join();
        controller.onNext(
                AgentMessage.newBuilder()
                        .setHello(
                                HelloMessage.newBuilder()
                                        .addAllHosts(hosts.stream().map(HostView::name).toList())
                                        .setJoining(HostWire.encode(hosts))
                                        .setSpoolId("simulated")
                                        .setBootId("simulated"))
                        .build());
        for (long tick = 0; !closed; tick++) {
            Uninterruptibles.sleepUninterruptibly(TICK);
            if (tick % Duration.ofSeconds(1).dividedBy(TICK) == 0) {
                controller.onNext(
                        AgentMessage.newBuilder()
                                .setHeartbeat(HeartbeatMessage.getDefaultInstance())
                                .build());
            }
            Instant now = Instant.now();
            while (!running.isEmpty() && running.element().ends().isBefore(now)) {
                controller.onNext(
                        AgentMessage.newBuilder()
                                .setStepEnded(
                                        StepEndedMessage.newBuilder()
                                                .setPart(running.remove().part())
                                                .setReport(
                                                        ReportMessage.newBuilder()
                                                                .setEnded(now.toEpochMilli())))
                                .build());
            }
        }
    }

    @Override
    public void onNext(OrderMessage order) {
        if (order.hasLaunch() && runTime.isPresent()) {
            LaunchMessage launch = order.getLaunch();
            running.add(
                    new Running(
                            StepOnHostMessage.newBuilder()
                                    .setStep(launch.getStep().getId())
                                    .setHost(launch.getHost())
                                    .build(),
                            Instant.now().plus(runTime.get())));
        } else if (order.hasForget()) {
            whenEndIsCommitted.run();
        } else if (order.hasHeartbeat()) {
            greeted.complete(null);
        } else if (order.hasWelcome()) {
            welcomed.complete(null);
        }
    }

    @Override
    public void onError(Throwable cause) {
        closed = true;
        welcomed.completeExceptionally(cause);
    }

    @Override
    public void onCompleted() {
        closed = true;
    }
}
