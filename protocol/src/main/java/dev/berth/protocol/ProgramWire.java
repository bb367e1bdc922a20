package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import dev.berth.protocol.wire.ProgramMessage;
import dev.berth.protocol.wire.SetupMessage;
import dev.berth.protocol.wire.TerminalSizeMessage;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.Streams;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalInt;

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
                .setSetup(encode(program.setup()))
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
                message.getStopOnFailure(),
                decode(message.getSetup()));
    }

    private static SetupMessage encode(Setup setup) {
        SetupMessage.Builder message =
                SetupMessage.newBuilder()
                        .setImage(NativeText.encode(setup.image()))
                        .setServesPmi(setup.servesPmi())
                        .setReportsBinding(setup.reportsBinding());
        setup.limits().forEach((limit, value) -> message.putLimits(limit.number(), value));
        setup.terminal().ifPresent(size -> message.setTerminal(encode(size)));
        setup.inputRank().ifPresent(message::setInputRank);
        setup.waitAfterFirstExit()
                .ifPresent(wait -> message.setWaitAfterFirstExitMillis(wait.toMillis()));
        return message.build();
    }

    private static Setup decode(SetupMessage message) {
        Map<Setup.Limit, Long> limits = new EnumMap<>(Setup.Limit.class);
        for (Setup.Limit limit : Setup.Limit.values()) {
            if (message.containsLimits(limit.number())) {
                limits.put(limit, message.getLimitsOrThrow(limit.number()));
            }
        }
        TerminalSizeMessage size = message.getTerminal();
        return new Setup(
                limits,
                Wire.optional(
                        message.hasTerminal(),
                        new Setup.TerminalSize(size.getRows(), size.getColumns())),
                message.getServesPmi(),
                message.getReportsBinding(),
                message.hasInputRank()
                        ? OptionalInt.of(message.getInputRank())
                        : OptionalInt.empty(),
                Wire.optional(
                        message.hasWaitAfterFirstExitMillis(),
                        Duration.ofMillis(message.getWaitAfterFirstExitMillis())),
                NativeText.decode(message.getImage()));
    }

    static TerminalSizeMessage encode(Setup.TerminalSize size) {
        return TerminalSizeMessage.newBuilder()
                .setRows(size.rows())
                .setColumns(size.columns())
                .build();
    }
}
