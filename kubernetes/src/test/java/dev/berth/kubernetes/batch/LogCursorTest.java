package dev.berth.kubernetes.batch;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.berth.kubernetes.batch.LogCursor.Position;

import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

class LogCursorTest {
    private static final List<String> LINES =
            List.of(
                    "2026-03-01T10:00:00.100000000Z one\n",
                    "2026-03-01T10:00:05.000000001Z \377\000 2026-03-01T10:00:09Z\r\n",
                    "2026-03-01T10:00:05.000000001Z \n",
                    "2026-03-01T10:00:04.999999999Z out of order\n",
                    "2026-03-01T11:00:06.000000000+01:00 unfinished");

    private static String answer(Position position) {
        return LINES.stream()
                .filter(
                        line ->
                                !Instant.parse(line.split(" ", 2)[0])
                                        .isBefore(position.since().orElse(Instant.EPOCH)))
                .collect(Collectors.joining());
    }

    private static String read(LogCursor cursor, String answer) {
        cursor.add(answer.getBytes(ISO_8859_1));
        return new String(cursor.take(), ISO_8859_1);
    }

    @Test
    void anAnswerCutAnywhereIsResumedExactly() {
        String whole = answer(Position.START);
        String text =
                LINES.stream().map(line -> line.split(" ", 2)[1]).collect(Collectors.joining());
        for (int cut = 0; cut <= whole.length(); cut++) {
            LogCursor first = new LogCursor(Position.START);
            String head = read(first, whole.substring(0, cut));
            Position position = first.position();
            assertThat(head + read(new LogCursor(position), answer(position))).isEqualTo(text);
            assertThat(head + read(first, whole.substring(cut))).isEqualTo(text);
        }
    }

    @Test
    void nothingIsSkippedAfterTheLogHasRotated() {
        assertThat(
                        read(
                                new LogCursor(new Position(BatchJobs.START, 500)),
                                "2026-03-01T10:00:00.5Z new\n"))
                .isEqualTo("new\n");
    }

    @Test
    void textWithoutTimesIsCopiedOnce() {
        LogCursor first = new LogCursor(Position.START);
        assertThat(read(first, "no time\n")).isEqualTo("no time\n");
        assertThat(read(new LogCursor(first.position()), "no time\nmore\n")).isEqualTo("more\n");
    }
}
