package dev.berth.kubernetes.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Takes the timestamps off one answer of a kubelet's, and drops what an earlier answer had. Lines
 * may be of any length and hold any bytes.
 */
final class LogCursor {
    private static final int MAX_STAMP = "2006-01-02T15:04:05.999999999+07:00 ".length();

    /**
     * A place in a log. Times repeat, and those of the two streams can be out of order, so it
     * counts the bytes of text from the first line that has the latest time.
     */
    record Position(Instant latest, long bytes) {
        static final Position START = new Position(Instant.EPOCH, 0);

        /**
         * From when to ask. Kubernetes takes whole seconds, and a later line may have an earlier
         * time.
         */
        Optional<Instant> since() {
            return latest.equals(Instant.EPOCH)
                    ? Optional.empty()
                    : Optional.of(latest.truncatedTo(ChronoUnit.SECONDS).minusSeconds(1));
        }
    }

    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final ByteArrayOutputStream stamp = new ByteArrayOutputStream();
    private boolean inStamp = true;
    private Instant latest;
    private long bytes;

    /** Whether the line from which {@link #bytes} counts has come. */
    private boolean reached;

    private long toSkip;

    LogCursor(Position from) {
        latest = from.latest();
        bytes = from.bytes();
        toSkip = from.bytes();
        reached = from.since().isEmpty();
    }

    void add(byte[] part) {
        int at = 0;
        while (at < part.length) {
            if (inStamp) {
                addToStamp(part[at++]);
            } else {
                int start = at;
                while (at < part.length && !inStamp) {
                    inStamp = part[at++] == '\n';
                }
                addText(part, start, at);
            }
        }
    }

    private void addToStamp(byte next) {
        stamp.write(next);
        if (next != ' ' && next != '\n' && stamp.size() < MAX_STAMP) {
            return;
        }
        Optional<Instant> time =
                next == ' ' ? time(stamp.toString(ISO_8859_1).strip()) : Optional.empty();
        if (time.isEmpty()) {
            addText(stamp.toByteArray(), 0, stamp.size());
        } else if (time.get().isAfter(latest)) {
            latest = time.get();
            bytes = 0;
            toSkip = 0;
            reached = true;
        } else {
            reached |= time.get().equals(latest);
        }
        stamp.reset();
        inStamp = next == '\n';
    }

    private static Optional<Instant> time(String text) {
        try {
            return Optional.of(Instant.parse(text));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    private void addText(byte[] part, int start, int end) {
        if (reached) {
            int skipped = (int) Math.min(toSkip, end - start);
            toSkip -= skipped;
            text.write(part, start + skipped, end - start - skipped);
            bytes += end - start - skipped;
        }
    }

    int waitingBytes() {
        return text.size();
    }

    /** The new text, which ends at {@link #position}. */
    byte[] take() {
        byte[] taken = text.toByteArray();
        text.reset();
        return taken;
    }

    Position position() {
        return new Position(latest, bytes);
    }
}
