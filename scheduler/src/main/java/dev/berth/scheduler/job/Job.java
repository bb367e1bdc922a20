package dev.berth.scheduler.job;

import dev.berth.placement.view.Placement;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A job, or some waiting elements of an array. It holds hardware from its start until all of its
 * steps have ended, and it ends when its main step does.
 *
 * @param attempt counts the job's runs from 0, and is part of every launch
 * @param stepCount how many numbered steps it has had
 * @param eligible since when its conditions have let it start
 */
public record Job(
        long id,
        User user,
        JobSpec spec,
        int attempt,
        Progress progress,
        Optional<Placement> placement,
        int stepCount,
        Optional<ArrayPart> part,
        Optional<Instant> eligible,
        Marks marks) {
    public static Job submitted(long id, User user, JobSpec spec, Instant time) {
        boolean runsCommand = !spec.program().isBatch() && !spec.program().isHolding();
        return new Job(
                id,
                user,
                spec,
                0,
                Progress.submittedAt(time),
                Optional.empty(),
                runsCommand ? 1 : 0,
                spec.array().map(array -> new ArrayPart(id, array.indices())),
                Optional.of(time),
                Marks.NONE);
    }

    public State state() {
        return progress.state();
    }

    /** Its array's id, or else its own. */
    public long family() {
        return part.isPresent() ? part.get().array() : id;
    }

    /**
     * What its own conditions hold against it. Its array's throttle depends on other jobs, and is
     * not here.
     */
    public Optional<Obstacle> obstacle() {
        Conditions conditions = spec.conditions();
        if (state() != State.PENDING) {
            return Optional.empty();
        } else if (conditions.held()) {
            return Optional.of(Obstacle.HELD);
        } else if (!conditions.dependencies().isEmpty()) {
            return Optional.of(
                    conditions.dependencies().canNeverBeMet()
                            ? Obstacle.DEPENDENCY_NEVER_MET
                            : Obstacle.DEPENDENCY);
        }
        return eligible.isEmpty() ? Optional.of(Obstacle.BEGIN_TIME) : Optional.empty();
    }

    public Optional<Instant> deadline() {
        return progress.deadline(spec.timeLimit());
    }

    /** When it will be stopped: at its time limit, or sooner to give way. */
    public Optional<Instant> end() {
        return Stream.concat(
                        deadline().stream(), marks.eviction().map(Marks.Eviction::time).stream())
                .min(Comparator.naturalOrder());
    }

    public StepId step(int number) {
        return new StepId(id, attempt, number);
    }

    /**
     * The step that runs the job's own program. A job that only holds hardware has the id, but no
     * such step.
     */
    public StepId mainStep() {
        Program program = spec.program();
        return step(program.isBatch() ? StepId.BATCH : program.isHolding() ? StepId.HOLDING : 0);
    }

    public Job with(Progress progress) {
        return new Job(
                id, user, spec, attempt, progress, placement, stepCount, part, eligible, marks);
    }

    public Job with(JobSpec spec) {
        return new Job(
                id, user, spec, attempt, progress, placement, stepCount, part, eligible, marks);
    }

    public Job with(Conditions conditions) {
        return with(spec.withConditions(conditions));
    }

    public Job withEligible(Optional<Instant> eligible) {
        return new Job(
                id, user, spec, attempt, progress, placement, stepCount, part, eligible, marks);
    }

    public Job withMarks(Marks marks) {
        return new Job(
                id, user, spec, attempt, progress, placement, stepCount, part, eligible, marks);
    }

    /** A record like this one, for these elements of its array. */
    public Job withElements(long id, Indices indices) {
        return new Job(
                id,
                user,
                spec,
                attempt,
                progress,
                placement,
                stepCount,
                Optional.of(new ArrayPart(family(), indices)),
                eligible,
                marks);
    }

    public Job start(Placement given, Instant time) {
        return new Job(
                id,
                user,
                spec,
                attempt,
                progress.start(time),
                Optional.of(given),
                stepCount,
                part,
                eligible,
                marks);
    }

    public Job withAnotherStep() {
        return new Job(
                id, user, spec, attempt, progress, placement, stepCount + 1, part, eligible, marks);
    }

    /** Waiting for its next run. As in Slurm, that counts as submitted now. */
    public Job again(Instant time) {
        return new Job(
                id,
                user,
                spec,
                attempt + 1,
                Progress.submittedAt(time),
                Optional.empty(),
                0,
                part,
                Optional.empty(),
                Marks.NONE);
    }
}
