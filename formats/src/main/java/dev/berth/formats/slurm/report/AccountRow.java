package dev.berth.formats.slurm.report;

import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.State;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One of sacct's lines: a job, or one of its steps.
 *
 * @param cpuTime what its processes used; for a job, what its listed steps did
 */
public record AccountRow(JobRow parent, Optional<StepRow> step, Duration cpuTime) {
    public static AccountRow ofJob(JobRow job, List<StepRow> steps) {
        Duration used = Duration.ZERO;
        for (StepRow row : steps) {
            used = used.plus(row.step().report().cpuTime());
        }
        return new AccountRow(job, Optional.empty(), used);
    }

    public static AccountRow ofStep(StepRow row) {
        return new AccountRow(row.parent(), Optional.of(row), row.step().report().cpuTime());
    }

    Progress progress() {
        return step.map(row -> row.step().progress()).orElse(parent.job().progress());
    }

    Duration elapsed() {
        return progress().elapsed(parent.context().now());
    }

    Amounts amounts() {
        return step.map(StepRow::amounts).orElseGet(parent::amounts);
    }

    Optional<Placement> placement() {
        return step.isPresent() ? step.get().step().placement() : parent.job().placement();
    }

    String state() {
        Progress progress = progress();
        String note = progress.outcome().map(Outcome::note).orElse("");
        return switch (progress.state()) {
            // Accounting has no such state, and clients take one they do not know for an end.
            case COMPLETING -> "RUNNING";
            case CANCELLED ->
                    step.isEmpty() && note.startsWith("by ") ? "CANCELLED " + note : "CANCELLED";
            case TIMEOUT -> step.isPresent() && jobTimedOut() ? "CANCELLED" : "TIMEOUT";
            case PENDING,
                    RUNNING,
                    COMPLETED,
                    FAILED,
                    HOST_FAILED,
                    DEADLINE,
                    REQUEUED,
                    PREEMPTED,
                    OUT_OF_MEMORY ->
                    SlurmState.of(progress.state()).name();
        };
    }

    private boolean jobTimedOut() {
        return parent.job()
                .progress()
                .outcome()
                .map(Outcome::state)
                .equals(Optional.of(State.TIMEOUT));
    }

    String exitCode() {
        Exit exit = step.isPresent() ? progress().exit() : parent.exit();
        return exit.code() + ":" + exit.signal();
    }
}
