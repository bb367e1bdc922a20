package dev.berth.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

final class SpoolTest {
    @TempDir Path folder;

    @Test
    void anOlderEpochIsRefusedEvenAfterARestart() throws IOException {
        assertThat(new Spool(folder).admit(3)).isTrue();
        Spool restarted = new Spool(folder);
        assertThat(
                        List.of(
                                restarted.admit(2),
                                restarted.admit(3),
                                restarted.admit(4),
                                restarted.admit(3)))
                .containsExactly(false, true, true, false);
    }

    @Test
    void recordsAreFoundByNameWhateverTheHostIsCalled() throws IOException {
        StepPart part = new StepPart(new StepId(12, 1, StepId.BATCH), "../a b@c.script");
        Files.writeString(folder.resolve(part.name()), "");
        Spool spool = new Spool(folder);
        assertThat(spool.claimed()).containsExactly(part);

        spool.forget(part);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aWholeRecordTellsTheWorstExit() {
        Report report =
                StepRecord.parse(
                                "shepherd boot 7 99\n"
                                        + "task 0 0 0\n"
                                        + "task 1 3 0\n"
                                        + "task 2 0 9\n"
                                        + "usage 1500 64\n"
                                        + "end 1000\n")
                        .report()
                        .orElseThrow();
        assertThat(report.exit()).isEqualTo(new Exit(0, 9));
        assertThat(report.failures()).hasSize(2);
        assertThat(report.cpuTime()).isEqualTo(Duration.ofMillis(1500));
    }

    @Test
    void aRecordCutShortHasNoEndAndAReusedPidIsNotItsShepherd() {
        StepRecord record =
                StepRecord.parse(
                        "shepherd boot "
                                + ProcessHandle.current().pid()
                                + " 1\ntask 0 0 0\nend 10");
        assertThat(record.report()).isEmpty();
        assertThat(record.isShepherdAlive()).isFalse();
        assertThat(StepRecord.parse("").isShepherdAlive()).isFalse();
    }
}
