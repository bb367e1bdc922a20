package dev.berth.scheduler.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The life of a job or a step so far. The outcome is settled before the end when it is stopped. */
public record Progress(
        Instant submitted,
        Optional<Instant> started,
        Optional<Outcome> outcome,
        Optional<Instant> ended) {
    public Progress {
        if (ended.isPresent() && outcome.isEmpty()) {
            throw new IllegalArgumentException("what has ended has an outcome");
        }
    }

    public static Progress submittedAt(Instant time) {
        return new Progress(time, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public State state() {
        if (outcome.isPresent()) {
            return ended.isPresent() ? outcome.get().state() : State.COMPLETING;
        }
        return started.isPresent() ? State.RUNNING : State.PENDING;
    }

    public Exit exit() {
        return outcome.map(Outcome::exit).orElse(Exit.SUCCESS);
    }

    public Duration elapsed(Instant now) {
        Duration elapsed =
                started.map(start -> Duration.between(start, ended.orElse(now)))
                        .orElse(Duration.ZERO);
        return elapsed.isNegative() ? Duration.ZERO : elapsed;
    }

    /** When a time limit runs out, once started. */
    public Optional<Instant> deadline(Optional<Duration> limit) {
        return started.flatMap(start -> limit.map(start::plus));
    }

    public Progress start(Instant time) {
        return new Progress(submitted, Optional.of(time), outcome, ended);
    }

    public Progress settle(Outcome settled) {
        return new Progress(submitted, started, Optional.of(settled), ended);
    }

    public Progress end(Outcome settled, Instant time) {
        return new Progress(submitted, started, Optional.of(settled), Optional.of(time));
    }
}
