package dev.berth.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The end of a program's output as plain lines, for somewhere that is no terminal. */
public final class LogText {
    /** Colours and cursor moves, then titles and links, then choices of character set. */
    private static final Pattern ESCAPE =
            Pattern.compile(
                    "\\e\\[[0-?]*+[ -/]*+[@-~]|\\e\\][^\\a\\e\\n"
                            + "]*+(?:\\a|\\e\\\\)|\\e[()][0-9A-B]");

    private LogText() {}

    /**
     * If {@code isCut}, the bytes start in the middle of the file, and the broken line is dropped.
     */
    public static String plain(byte[] bytes, boolean isCut) {
        String text =
                ESCAPE.matcher(new String(bytes, UTF_8)).replaceAll("").replaceAll("\0++", "\0");
        int second = text.indexOf('\n') + 1;
        return Stream.of(text.substring(isCut && second < text.length() ? second : 0).split("\n"))
                .map(LogText::line)
                .collect(Collectors.joining("\n"));
    }

    /** A progress bar draws itself again after each carriage return, and only the last counts. */
    private static String line(String raw) {
        String last =
                Stream.of(raw.split("\r", -1))
                        .reduce("", (earlier, later) -> later.isEmpty() ? earlier : later);
        return Stream.of(last.split("\t", -1))
                .map(Texts::printable)
                .collect(Collectors.joining("\t"));
    }
}
