package dev.berth.scheduler.job;

import dev.berth.placement.view.Placement;

import java.time.Instant;
import java.util.Optional;

/**
 * A job. It holds hardware from its start until all of its steps have ended, and it ends when its
 * main step does.
 *
 * @param attempt counts the job's runs from 0, and is part of every launch
 * @param stepCount how many numbered steps it has had
 */
public record Job(
        long id,
        User user,
        JobSpec spec,
        int attempt,
        Progress progress,
        Optional<Placement> placement,
        int stepCount) {

    public static Job submitted(long id, User user, JobSpec spec, Instant time) {
        return new Job(
                id,
                user,
                spec,
                0,
                Progress.submittedAt(time),
                Optional.empty(),
                spec.program().isBatch() ? 0 : 1);
    }

    public State state() {
        return progress.state();
    }

    public Optional<Instant> deadline() {
        return progress.deadline(spec.timeLimit());
    }

    public StepId step(int number) {
        return new StepId(id, attempt, number);
    }

    /** The step that runs the job's own program. */
    public StepId mainStep() {
        return step(spec.program().isBatch() ? StepId.BATCH : 0);
    }

    public Job with(Progress progress) {
        return new Job(id, user, spec, attempt, progress, placement, stepCount);
    }

    public Job with(JobSpec spec) {
        return new Job(id, user, spec, attempt, progress, placement, stepCount);
    }

    public Job start(Placement given, Instant time) {
        return new Job(
                id, user, spec, attempt, progress.start(time), Optional.of(given), stepCount);
    }

    public Job withAnotherStep() {
        return new Job(id, user, spec, attempt, progress, placement, stepCount + 1);
    }
}
