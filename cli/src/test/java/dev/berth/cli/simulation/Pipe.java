package dev.berth.cli.simulation;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;

import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.StepMessage;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * One direction of a stream. As over TCP, messages come in order and nothing follows a lost one. A
 * repeat is worse than TCP allows: it may come long after what followed the original.
 */
final class Pipe<T extends Message> implements StreamObserver<T> {
    private final World world;
    private final Actor from;
    private final Actor to;
    private final BooleanSupplier isCut;
    private final Supplier<StreamObserver<T>> receiver;
    private final Deque<Runnable> inFlight = new ArrayDeque<>();
    private boolean swallows;
    private boolean ended;

    Pipe(
            World world,
            Actor from,
            Actor to,
            BooleanSupplier isCut,
            Supplier<StreamObserver<T>> receiver) {
        this.world = world;
        this.from = from;
        this.to = to;
        this.isCut = isCut;
        this.receiver = receiver;
    }

    @Override
    public void onNext(T message) {
        swallows = swallows || world.strikes(Fault.LOST_MESSAGE, 150, this);
        Runnable delivery =
                () -> {
                    world.note(() -> this + " " + describe(message));
                    receiver.get().onNext(message);
                };
        carry(delivery);
        if (world.strikes(Fault.REPEATED_MESSAGE, 15, this)) {
            world.after(world.below(10_000), () -> carry(delivery));
        }
        if (world.strikes(Fault.BROKEN_STREAM, 150, this)) {
            onError(Status.UNAVAILABLE.asRuntimeException());
        }
    }

    @Override
    public void onError(Throwable cause) {
        carry(
                () -> {
                    world.note(() -> this + " " + cause.getMessage());
                    receiver.get().onError(cause);
                });
        ended = true;
    }

    @Override
    public void onCompleted() {
        carry(() -> receiver.get().onCompleted());
        ended = true;
    }

    void carry(Runnable delivery) {
        if (!swallows && !ended) {
            inFlight.add(delivery);
            if (inFlight.size() == 1) {
                deliverLater();
            }
        }
    }

    private void deliverLater() {
        world.after(
                world.strikes(Fault.LATE_MESSAGE, 40, this) ? world.below(25_000) : world.below(10),
                this::deliver);
    }

    private void deliver() {
        if (to.isDead()) {
            swallows = true;
        } else if (from.isPaused() || to.isPaused() || isCut.getAsBoolean()) {
            world.after(world.below(500), this::deliver);
        } else {
            inFlight.element().run();
            inFlight.remove();
            if (!inFlight.isEmpty()) {
                deliverLater();
            }
        }
    }

    private static String describe(Message message) {
        String text =
                TextFormat.printer()
                        .emittingSingleLine(true)
                        .printToString(
                                message instanceof OrderMessage order && order.hasLaunch()
                                        ? order.toBuilder()
                                                .setLaunch(
                                                        LaunchMessage.newBuilder()
                                                                .setStep(
                                                                        StepMessage.newBuilder()
                                                                                .setId(
                                                                                        order.getLaunch()
                                                                                                .getStep()
                                                                                                .getId())))
                                                .build()
                                        : message instanceof AgentMessage said && said.hasHello()
                                                ? said.getHello().toBuilder().clearJoining().build()
                                                : message);
        return text.strip();
    }

    @Override
    public String toString() {
        return from + " > " + to;
    }
}
