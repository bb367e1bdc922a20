package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import dev.berth.protocol.wire.ProgramMessage;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Streams;

/** Maps what a step runs. */
final class ProgramWire {
    private ProgramWire() {}

    static ProgramMessage encode(Program program) {
        Streams streams = program.streams();
        return ProgramMessage.newBuilder()
                .addAllArguments(map(program.arguments(), NativeText::encode))
                .setScriptHash(program.scriptHash())
                .setEnvironmentHash(program.environmentHash())
                .setDirectory(NativeText.encode(program.directory()))
                .setUmask(program.umask())
                .setInput(NativeText.encode(streams.input()))
                .setOutput(NativeText.encode(streams.output()))
                .setError(NativeText.encode(streams.error()))
                .setAppend(streams.append())
                .setWholeLines(streams.wholeLines())
                .setStopOnFailure(program.stopOnFailure())
                .build();
    }

    static Program decode(ProgramMessage message) {
        return new Program(
                map(message.getArgumentsList(), NativeText::decode),
                message.getScriptHash(),
                message.getEnvironmentHash(),
                NativeText.decode(message.getDirectory()),
                message.getUmask(),
                new Streams(
                        NativeText.decode(message.getInput()),
                        NativeText.decode(message.getOutput()),
                        NativeText.decode(message.getError()),
                        message.getAppend(),
                        message.getWholeLines()),
                message.getStopOnFailure());
    }
}
