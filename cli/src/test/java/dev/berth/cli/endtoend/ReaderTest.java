package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class ReaderTest {
    @Test
    void aTranscriptMayDifferOnlyInTimesIdsAndWhatItLeavesOut() {
        String shown = "Submitted batch job 12 at 09:30\n...\nGPUs  10\n";
        assertThat(Reader.shows(shown, "Submitted batch job 7 at 22:05\nmore\nGPUs 10\n")).isTrue();
        assertThat(Reader.shows(shown, "Submitted batch job 7 at 22:05\nGPUs 14\n")).isFalse();
        assertThat(Reader.shows(shown, shown + "more\n")).isFalse();
    }
}
