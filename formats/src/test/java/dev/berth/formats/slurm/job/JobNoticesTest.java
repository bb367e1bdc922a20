package dev.berth.formats.slurm.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.time.LocalDateTime;

class JobNoticesTest {
    private static String notice(Outcome outcome) {
        return JobNotices.stopped(
                new StepId(12, 1, StepId.BATCH),
                "n1",
                outcome.cause(),
                LocalDateTime.parse("2026-01-05T10:00:00"));
    }

    @Test
    void aKilledRunSaysWhyAsSlurmDoes() {
        assertThat(notice(Outcome.of(State.CANCELLED, "by 0")))
                .isEqualTo("error: *** JOB 12 ON n1 CANCELLED AT 2026-01-05T10:00:00 ***");
        assertThat(notice(Outcome.of(State.REQUEUED, ""))).endsWith(" DUE TO JOB REQUEUE ***");
        assertThat(notice(Outcome.preempted(13, true))).endsWith(" DUE TO PREEMPTION ***");
        assertThat(notice(Outcome.preempted(13, false))).endsWith(" DUE TO PREEMPTION ***");
    }
}
