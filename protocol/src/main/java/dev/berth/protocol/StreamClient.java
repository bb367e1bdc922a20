package dev.berth.protocol;

import static dev.berth.protocol.ControllerClient.call;

import com.google.protobuf.ByteString;

import dev.berth.protocol.wire.ReadOutputMessage;
import dev.berth.protocol.wire.RelayResult;
import dev.berth.protocol.wire.StepUseMessage;
import dev.berth.protocol.wire.StreamsGrpc;
import dev.berth.protocol.wire.WriteInputMessage;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.StepId;

import io.grpc.Channel;

/** The calls that reach a running step on one of its hosts. */
public final class StreamClient {
    private final StreamsGrpc.StreamsBlockingStub stub;

    StreamClient(Channel channel) {
        stub = StreamsGrpc.newBlockingStub(channel);
    }

    /** Confirms the output before the offset, and waits for more. */
    public RelayResult readOutput(StepId step, String host, long offset) {
        return call(
                stub::readOutput,
                ReadOutputMessage.newBuilder()
                        .setPart(StepWire.encode(step, host))
                        .setOffset(offset)
                        .build());
    }

    /**
     * Gives the host's tasks input, or its end if there are no bytes. Returns false once they have
     * ended.
     */
    public boolean writeInput(StepId step, String host, long offset, ByteString data) {
        return !call(
                        stub::writeInput,
                        WriteInputMessage.newBuilder()
                                .setPart(StepWire.encode(step, host))
                                .setOffset(offset)
                                .setData(data)
                                .build())
                .getFinished();
    }

    /** What a step uses on the host now; no tasks if it has ended there. */
    public StepUseMessage measure(StepId step, String host) {
        return call(stub::measure, StepWire.encode(step, host)).getUse();
    }

    /** Resizes the terminal of a step whose task 0 is on the host. */
    public void resizeTerminal(StepId step, String host, Setup.TerminalSize size) {
        var _ =
                call(
                        stub::writeInput,
                        WriteInputMessage.newBuilder()
                                .setPart(StepWire.encode(step, host))
                                .setResize(ProgramWire.encode(size))
                                .build());
    }
}
