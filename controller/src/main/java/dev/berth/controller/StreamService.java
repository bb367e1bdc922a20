package dev.berth.controller;

import static dev.berth.controller.Calls.answerLater;
import static dev.berth.controller.Calls.untilCancelled;

import dev.berth.protocol.wire.OrderMessage;
import dev.berth.protocol.wire.ReadOutputMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.protocol.wire.StreamsGrpc;
import dev.berth.protocol.wire.WriteInputMessage;

import io.grpc.stub.StreamObserver;

/** Relays a command's reads and writes to the host of its step. */
final class StreamService extends StreamsGrpc.StreamsImplBase {
    private final AgentService agents;

    StreamService(AgentService agents) {
        this.agents = agents;
    }

    @Override
    public void readOutput(ReadOutputMessage call, StreamObserver<RelayResult> answer) {
        relay(call.getPart(), OrderMessage.newBuilder().setReadOutput(call), answer);
    }

    @Override
    public void writeInput(WriteInputMessage call, StreamObserver<RelayResult> answer) {
        relay(call.getPart(), OrderMessage.newBuilder().setWriteInput(call), answer);
    }

    @Override
    public void measure(StepOnHostMessage call, StreamObserver<RelayResult> answer) {
        relay(call, OrderMessage.newBuilder().setMeasure(call), answer);
    }

    private void relay(
            StepOnHostMessage part,
            OrderMessage.Builder order,
            StreamObserver<RelayResult> answer) {
        answerLater(answer, () -> untilCancelled(answer, agents.relay(part, order)));
    }
}
