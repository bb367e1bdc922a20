package dev.berth.scheduler;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePSet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The moments at which the scheduler must act by itself. They follow from the jobs and steps.
 * Immutable.
 */
record Timers(TreePSet<Timer> set) {
    enum Kind {
        WARNING,
        TIME_LIMIT,
        EVICTION,
        BEGIN,
        TOO_LATE
    }

    /** A job's are filed under its main step. */
    record Timer(Instant time, Kind kind, StepId step) {}

    static final Timers NONE =
            new Timers(
                    TreePSet.empty(
                            Comparator.comparing(Timer::time)
                                    .thenComparing(Timer::kind)
                                    .thenComparing(Timer::step)));

    Optional<Timer> first() {
        return set.isEmpty() ? Optional.empty() : Optional.of(set.first());
    }

    Timers replace(@Nullable Job before, Job after) {
        List<Timer> old = before == null ? List.of() : of(before);
        List<Timer> due = of(after);
        return old.equals(due) ? this : new Timers(set.minusAll(old).plusAll(due));
    }

    Timers with(Step step) {
        return step.deadline()
                .map(time -> new Timer(time, Kind.TIME_LIMIT, step.id()))
                .map(
                        timer ->
                                new Timers(
                                        step.state() == State.RUNNING
                                                ? set.plus(timer)
                                                : set.minus(timer)))
                .orElse(this);
    }

    private static List<Timer> of(Job job) {
        List<Timer> timers = new ArrayList<>();
        Conditions conditions = job.spec().conditions();
        if (job.state() == State.RUNNING) {
            job.deadline()
                    .ifPresent(end -> timers.add(new Timer(end, Kind.TIME_LIMIT, job.mainStep())));
            job.marks()
                    .eviction()
                    .ifPresent(
                            eviction ->
                                    timers.add(
                                            new Timer(
                                                    eviction.time(),
                                                    Kind.EVICTION,
                                                    job.mainStep())));
            warning(job)
                    .filter(_ -> !job.marks().warned())
                    .ifPresent(time -> timers.add(new Timer(time, Kind.WARNING, job.mainStep())));
        } else if (job.state() == State.PENDING) {
            if (job.obstacle().equals(Optional.of(Obstacle.BEGIN_TIME))) {
                timers.add(
                        new Timer(
                                conditions.begin().orElse(job.progress().submitted()),
                                Kind.BEGIN,
                                job.mainStep()));
            }
            conditions
                    .deadline()
                    .ifPresent(
                            end ->
                                    timers.add(
                                            new Timer(
                                                    end.minus(
                                                            job.spec()
                                                                    .timeLimit()
                                                                    .orElse(Duration.ZERO)),
                                                    Kind.TOO_LATE,
                                                    job.mainStep())));
        }
        return timers;
    }

    /** When a running job's warning signal is due, whether or not it has had it. */
    static Optional<Instant> warning(Job job) {
        return job.spec()
                .conditions()
                .warning()
                .flatMap(warning -> job.end().map(end -> warningTime(job, end, warning.ahead())));
    }

    /**
     * A warning that is due before the job starts would kill it before it could set a handler.
     * Slurm's comes at its next check, within half a minute.
     */
    private static Instant warningTime(Job job, Instant end, Duration ahead) {
        Instant asked = end.minus(ahead);
        Instant started = job.progress().started().orElseThrow();
        Duration half = Duration.between(started, end).dividedBy(2);
        return asked.isAfter(started)
                ? asked
                : started.plus(Collections.min(List.of(half, Duration.ofSeconds(30))));
    }
}
