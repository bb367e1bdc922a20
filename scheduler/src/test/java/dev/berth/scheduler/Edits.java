package dev.berth.scheduler;

import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Edits that each change one thing. */
final class Edits {
    private Optional<String> name = Optional.empty();
    private Optional<Duration> timeLimit = Optional.empty();
    private Duration extraTime = Duration.ZERO;
    private Map<JobSpec.Label, String> labels = Map.of();
    private Optional<Instant> begin = Optional.empty();
    private Optional<Dependencies> dependencies = Optional.empty();
    private Optional<Integer> nice = Optional.empty();
    private Optional<Boolean> requeueable = Optional.empty();
    private Optional<Integer> throttle = Optional.empty();

    private Edits() {}

    static JobEdit name(String name) {
        return of(edit -> edit.name = Optional.of(name));
    }

    /** No minutes is no limit. */
    static JobEdit timeLimit(int minutes) {
        return of(edit -> edit.timeLimit = Optional.of(Duration.ofMinutes(minutes)));
    }

    static JobEdit extraTime(int minutes) {
        return of(edit -> edit.extraTime = Duration.ofMinutes(minutes));
    }

    static JobEdit label(JobSpec.Label label, String text) {
        return of(edit -> edit.labels = Map.of(label, text));
    }

    static JobEdit begin(Instant time) {
        return of(edit -> edit.begin = Optional.of(time));
    }

    static JobEdit dependencies(Dependency... terms) {
        return of(edit -> edit.dependencies = Optional.of(new Dependencies(List.of(terms), false)));
    }

    static JobEdit nice(int value) {
        return of(edit -> edit.nice = Optional.of(value));
    }

    static JobEdit requeueable(boolean may) {
        return of(edit -> edit.requeueable = Optional.of(may));
    }

    static JobEdit throttle(int most) {
        return of(edit -> edit.throttle = Optional.of(most));
    }

    private static JobEdit of(Consumer<Edits> change) {
        Edits edit = new Edits();
        change.accept(edit);
        return new JobEdit(
                edit.name,
                edit.timeLimit,
                edit.extraTime,
                Optional.empty(),
                edit.labels,
                Optional.empty(),
                edit.begin,
                edit.dependencies,
                edit.nice,
                edit.requeueable,
                edit.throttle);
    }
}
