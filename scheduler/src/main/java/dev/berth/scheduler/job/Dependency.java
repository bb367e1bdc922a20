package dev.berth.scheduler.job;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * Something that must happen to another job before this one starts. It is dropped once it has.
 *
 * @param job a job or a whole array; 0 for {@link Kind#SINGLETON}
 * @param index one element of that array
 * @param delay for {@link Kind#AFTER_START}, how much later
 * @param failed whether it can no longer happen
 */
public record Dependency(Kind kind, long job, OptionalInt index, Duration delay, boolean failed) {
    /** What must happen. */
    public enum Kind {
        /** It starts, or is cancelled. */
        AFTER_START,
        AFTER_END,
        AFTER_SUCCESS,
        /** It ends badly; for an array, all of it ends and some of it badly. */
        AFTER_FAILURE,
        /** Element by element, the one with the same index succeeds. */
        AFTER_CORRESPONDING,
        /** No other job of this user and name runs, or waits with a lower id. */
        SINGLETON
    }

    public static final Dependency SINGLETON = on(Kind.SINGLETON, 0);

    public static Dependency on(Kind kind, long job) {
        return new Dependency(kind, job, OptionalInt.empty(), Duration.ZERO, false);
    }

    public Dependency asFailed() {
        return new Dependency(kind, job, index, delay, true);
    }
}
