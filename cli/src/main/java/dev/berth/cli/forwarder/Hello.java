package dev.berth.cli.forwarder;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Folders;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.Setup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the forwarder says first: the command line, and the state of the process that typed it. */
record Hello(
        List<String> commandLine,
        Map<String, String> environment,
        String directory,
        String hostName,
        Folders folders,
        int umask,
        int terminals,
        Setup.TerminalSize window,
        Map<Setup.Limit, Long> limits) {
    static final int PROTOCOL_VERSION = 2;

    /** The kernel itself allows arguments and environment no more than 6 MiB. */
    static final int MAX_BYTES = 8 << 20;

    /** Empty if the forwarder is of another version. */
    static Optional<Hello> read(ByteBuffer payload) throws IOException {
        try {
            return parse(payload);
        } catch (RuntimeException fault) {
            throw new IOException("this is no forwarder's greeting", fault);
        }
    }

    private static Optional<Hello> parse(ByteBuffer payload) {
        if (payload.getInt() != PROTOCOL_VERSION) {
            return Optional.empty();
        }
        int umask = payload.getInt();
        int terminals = payload.getInt();
        Setup.TerminalSize window = window(payload);
        Map<Setup.Limit, Long> limits = limits(payload);
        List<String> commandLine =
                NativeText.decodeAll(ByteString.copyFrom(payload, payload.getInt()));
        checkArgument(!commandLine.isEmpty());
        List<String> rest = NativeText.decodeAll(ByteString.copyFrom(payload));
        return Optional.of(
                new Hello(
                        commandLine,
                        Collections.unmodifiableMap(
                                NativeText.variables(rest.subList(5, rest.size()))),
                        rest.get(3),
                        rest.get(4),
                        new Folders(rest.get(0), rest.get(1), rest.get(2)),
                        umask,
                        terminals,
                        window,
                        limits));
    }

    static Setup.TerminalSize window(ByteBuffer payload) {
        return new Setup.TerminalSize(payload.getChar(), payload.getChar());
    }

    /** The forwarder sends every limit that the kernel has, in the kernel's order. */
    private static Map<Setup.Limit, Long> limits(ByteBuffer payload) {
        int count = payload.getInt();
        List<Long> values = new ArrayList<>();
        while (values.size() < count) {
            values.add(Math.max(Setup.UNLIMITED, payload.getLong()));
        }
        Map<Setup.Limit, Long> limits = new EnumMap<>(Setup.Limit.class);
        for (Setup.Limit limit : Setup.Limit.values()) {
            limits.put(limit, values.get(limit.number()));
        }
        return Collections.unmodifiableMap(limits);
    }

    boolean isTerminal(int descriptor) {
        return (terminals >> descriptor & 1) != 0;
    }
}
