package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import com.google.common.base.Equivalence;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;

import dev.berth.protocol.wire.ProgramMessage;
import dev.berth.protocol.wire.SetupMessage;
import dev.berth.protocol.wire.TerminalSizeMessage;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Maps what a step runs. */
final class ProgramWire {
    private static final int ARGUMENT_TAG =
            ProgramMessage.ARGUMENTS_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
    private static final int MOST_REMEMBERED_BYTES = 1024;

    /** A run of jobs mostly differs only in its arguments, and so shares all that follows them. */
    private static final Memo<ByteString, Program> RECENT_RESTS =
            new Memo<>(
                    Equivalence.equals(),
                    bytes -> decode(Wire.parse(ProgramMessage.parser(), bytes, "a job's program")),
                    (bytes, _) -> bytes.size() <= MOST_REMEMBERED_BYTES);

    private static final Memo<Program, ByteString> RECENTLY_ENCODED =
            new Memo<>(
                    Equivalence.identity(),
                    program -> message(program).toByteString(),
                    (_, bytes) -> bytes.size() <= MOST_REMEMBERED_BYTES);

    private ProgramWire() {}

    static ByteString encode(Program program) {
        return RECENTLY_ENCODED.get(program);
    }

    private static ProgramMessage message(Program program) {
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

    static Program decode(ByteString bytes) {
        List<String> arguments = new ArrayList<>();
        CodedInputStream input = bytes.newCodedInput();
        int read = 0;
        try {
            while (input.readTag() == ARGUMENT_TAG) {
                arguments.add(NativeText.decode(input.readBytes()));
                read = input.getTotalBytesRead();
            }
        } catch (IOException damage) {
            throw new IllegalArgumentException("a job's program is damaged", damage);
        }
        // Copied, or the memo would hold on to the arguments too.
        Program rest =
                RECENT_RESTS.get(ByteString.copyFrom(bytes.substring(read).asReadOnlyByteBuffer()));
        // Fields may come in any order.
        if (!rest.arguments().isEmpty()) {
            arguments.addAll(rest.arguments());
        }
        return new Program(
                arguments,
                rest.scriptHash(),
                rest.environmentHash(),
                rest.directory(),
                rest.umask(),
                rest.streams(),
                rest.stopOnFailure(),
                rest.setup());
    }

    private static Program decode(ProgramMessage message) {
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
