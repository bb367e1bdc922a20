package dev.berth.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Arguments, variables and paths are bytes to the kernel and need not be UTF-8. This carries them
 * in strings without loss: each stray byte becomes a lone surrogate, which no valid text has.
 */
public final class NativeText {
    private static final char STRAY_BYTES = 0xDC00;

    private NativeText() {}

    public static String decode(ByteString bytes) {
        if (bytes.isValidUtf8()) {
            return bytes.toStringUtf8();
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer source = bytes.asReadOnlyByteBuffer();
        CharBuffer text = CharBuffer.allocate(bytes.size());
        while (decoder.decode(source, text, true).isError()) {
            text.put((char) (STRAY_BYTES | (source.get() & 0xFF)));
        }
        return text.flip().toString();
    }

    public static ByteString encode(String text) {
        ByteString bytes = ByteString.EMPTY;
        int start = 0;
        for (int at = 0; at < text.length(); at++) {
            char unit = text.charAt(at);
            if ((unit & 0xFF00) == STRAY_BYTES
                    && (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1)))) {
                bytes =
                        bytes.concat(ByteString.copyFromUtf8(text.substring(start, at)))
                                .concat(ByteString.copyFrom(new byte[] {(byte) unit}));
                start = at + 1;
            }
        }
        return bytes.concat(ByteString.copyFromUtf8(text.substring(start)));
    }

    /** Reads strings that are each followed by a NUL. */
    public static List<String> decodeAll(ByteString bytes) {
        String text = decode(bytes);
        List<String> all = new ArrayList<>();
        for (int start = 0, end = text.indexOf(0);
                end >= 0;
                start = end + 1, end = text.indexOf(0, start)) {
            all.add(text.substring(start, end));
        }
        return all;
    }

    /** Writes strings with a NUL after each. */
    public static ByteString encodeAll(List<String> all) {
        StringBuilder text = new StringBuilder();
        for (String one : all) {
            if (one.indexOf(0) >= 0) {
                throw new IllegalArgumentException(
                        "an argument, a variable or a path cannot hold a NUL");
            }
            text.append(one).append('\0');
        }
        return encode(text.toString());
    }

    /** Reads NAME=value entries. As for getenv, the first of a name counts. */
    public static Map<String, String> variables(List<String> entries) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return variables;
    }

    public static List<String> entries(Map<String, String> variables) {
        List<String> entries = new ArrayList<>(variables.size());
        variables.forEach((name, value) -> entries.add(name + "=" + value));
        return entries;
    }
}
