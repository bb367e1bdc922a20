package dev.berth.formats.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.BadInputException;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;

/** Text on its way in from a file, and on its way out to a terminal. */
public final class Texts {
    private static final int MAX_QUOTED = 60;

    private Texts() {}

    /**
     * A file's text with plain line ends and no byte-order mark, however it was saved.
     *
     * @param name what to call the file in a message
     */
    public static String decode(byte[] bytes, String name, int maxBytes) {
        if (bytes.length > maxBytes) {
            String limit =
                    maxBytes >= 1 << 20 ? Sizes.printMib(maxBytes >> 20) : maxBytes + " bytes";
            throw new BadInputException(name + ": the file is too large; the limit is " + limit);
        }
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean failed =
                charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
        String text = decoded.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
        if (text.indexOf('\0') >= 0 || startsWith(bytes, 0x1f, 0x8b)) {
            throw new BadInputException(
                    name + ": this is a binary or compressed file; give the plain text");
        }
        if (failed) {
            long line = 1 + text.chars().filter(character -> character == '\n').count();
            throw new BadInputException(
                    name + ":" + line + ": this is not " + charset + " text; save it as UTF-8");
        }
        // Files joined with cat have a mark at the start of each.
        return text.replace("\ufeff", "");
    }

    /** The text on one line, with everything that could steer a terminal written as an escape. */
    public static String printable(String text) {
        int at = 0;
        while (at < text.length() && !steers(text.charAt(at))) {
            at++;
        }
        if (at == text.length()) {
            return text;
        }
        StringBuilder safe = new StringBuilder().append(text, 0, at);
        for (; at < text.length(); at++) {
            char next = text.charAt(at);
            if (!steers(next)) {
                safe.append(next);
            } else if (next == '\n' || next == '\t') {
                safe.append(next == '\n' ? "\\n" : "\\t");
            } else {
                safe.append(
                        next < 0x100
                                ? String.format("\\x%02x", (int) next)
                                : String.format("\\u%04x", (int) next));
            }
        }
        return safe.toString();
    }

    /** Someone's text for a message: printable, cut to a readable length, and in quotes. */
    public static String quote(String text) {
        return "'" + shorten(text) + "'";
    }

    /** Like {@link #quote}, without the quotes. */
    public static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_QUOTED
                ? printable(text)
                : printable(text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED))) + "...";
    }

    private static boolean steers(char character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202e)
                || (character >= 0x2066 && character <= 0x2069)
                || character == 0x200b
                || character == 0xfeff;
    }

    private static Charset charsetOf(byte[] bytes) {
        if (startsWith(bytes, 0xff, 0xfe, 0, 0)) {
            return UTF_32LE;
        }
        if (startsWith(bytes, 0, 0, 0xfe, 0xff)) {
            return UTF_32BE;
        }
        // Without a mark, UTF-16 shows in the zero halves of its first two letters.
        if (startsWith(bytes, 0xff, 0xfe) || (bytes.length > 3 && bytes[1] == 0 && bytes[3] == 0)) {
            return UTF_16LE;
        }
        if (startsWith(bytes, 0xfe, 0xff) || (bytes.length > 3 && bytes[0] == 0 && bytes[2] == 0)) {
            return UTF_16BE;
        }
        return UTF_8;
    }

    private static boolean startsWith(byte[] bytes, int... start) {
        for (int at = 0; at < start.length; at++) {
            if (at >= bytes.length || Byte.toUnsignedInt(bytes[at]) != start[at]) {
                return false;
            }
        }
        return true;
    }
}
