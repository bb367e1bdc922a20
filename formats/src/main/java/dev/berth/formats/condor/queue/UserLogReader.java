package dev.berth.formats.condor.queue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows a user log, Berth's or HTCondor's, as it grows. */
public final class UserLogReader {
    private static final int CHUNK = 1 << 20;
    private static final Pattern HEADING =
            Pattern.compile("(?m)^(\\d{3}) \\((\\d{1,18})\\.(\\d{1,9})\\.\\d+\\) ");
    private static final Pattern END = Pattern.compile("\n\\.\\.\\.\r?\n");

    /** The file. */
    public interface Bytes {
        byte[] read(long offset, int limit) throws IOException;
    }

    /**
     * One whole event.
     *
     * @param event empty for a kind that Berth does not write
     * @param end the offset just after it
     */
    public record Entry(Optional<LogEvent> event, ProcId id, String text, long end) {}

    private final Bytes file;
    private long offset;

    public UserLogReader(Bytes file) {
        this.file = file;
    }

    /** Some more events; none if no more are whole yet. */
    public List<Entry> next() throws IOException {
        // One character for each byte, so that positions are offsets.
        String text = new String(file.read(offset, CHUNK), ISO_8859_1);
        List<Entry> entries = new ArrayList<>();
        Matcher end = END.matcher(text);
        Matcher heading = HEADING.matcher(text);
        int done = 0;
        while (end.find()) {
            if (heading.region(done, end.end()).find()) {
                entries.add(
                        new Entry(
                                LogEvent.numbered(Integer.parseInt(heading.group(1))),
                                new ProcId(
                                        Long.parseLong(heading.group(2)),
                                        Integer.parseInt(heading.group(3))),
                                new String(
                                        text.substring(heading.start(), end.end())
                                                .getBytes(ISO_8859_1),
                                        UTF_8),
                                offset + end.end()));
            }
            done = end.end();
        }
        boolean startsWrong = offset == 0 && text.strip().contains("\n") && !heading.reset().find();
        if (entries.isEmpty() && (text.length() == CHUNK || startsWrong)) {
            throw new IOException("this is not a user log in HTCondor's text format");
        }
        offset += done;
        return entries;
    }
}
