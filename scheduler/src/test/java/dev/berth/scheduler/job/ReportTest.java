package dev.berth.scheduler.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** How the reports of a step's hosts add up. */
class ReportTest {
    private static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");

    @Test
    void theWorstExitCountsAndASignalIsWorseThanMostCodes() {
        Report both =
                exited(0, new Exit(3, 0))
                        .plus(exited(2, new Exit(0, 9)))
                        .plus(exited(1, new Exit(137, 0)));
        assertThat(both.failures()).extracting(Report.TaskFailure::rank).containsExactly(1, 2, 0);
        assertThat(both.outcome()).isEqualTo(new Outcome(State.FAILED, new Exit(137, 0), ""));
    }

    @Test
    void timeIsAddedAndMemoryAndTheEndAreTheGreatest() {
        Report early = new Report(List.of(), Duration.ofSeconds(2), 900, "", false, false, NOW);
        Report late =
                new Report(
                        List.of(),
                        Duration.ofSeconds(3),
                        100,
                        "",
                        false,
                        false,
                        NOW.plusSeconds(1));
        assertThat(List.of(early.plus(late), late.plus(early)))
                .containsOnly(
                        new Report(
                                List.of(),
                                Duration.ofSeconds(5),
                                900,
                                "",
                                false,
                                false,
                                NOW.plusSeconds(1)));
    }

    @Test
    void troubleOnAnyHostIsTheSteps() {
        Report starved = new Report(List.of(), Duration.ZERO, 0, "", false, false, true, NOW);
        Report unlaunched = Report.failedLaunch("the disk is full", NOW);
        assertThat(List.of(starved.plus(Report.NOTHING), Report.NOTHING.plus(starved)))
                .extracting(report -> report.outcome().state())
                .containsOnly(State.OUT_OF_MEMORY);
        assertThat(List.of(unlaunched.plus(Report.NOTHING), Report.NOTHING.plus(unlaunched)))
                .containsOnly(unlaunched);
        assertThat(unlaunched.plus(starved).outcome())
                .isEqualTo(new Outcome(State.HOST_FAILED, new Exit(1, 0), "the disk is full"));
    }

    private static Report exited(int rank, Exit exit) {
        return new Report(
                List.of(new Report.TaskFailure(rank, exit)),
                Duration.ZERO,
                0,
                "",
                false,
                false,
                NOW);
    }
}
