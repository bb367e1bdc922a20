package dev.berth.scheduler.job;

import java.time.Instant;
import java.util.Optional;

/**
 * What the scheduler has noted about one run of a job.
 *
 * @param warned whether it has had its warning signal
 * @param preempting whether others have been evicted for it
 * @param restored whether it is known from a backup, and so may have ended unseen
 * @param launched whether Kubernetes has had all of its pods
 */
public record Marks(
        boolean warned,
        boolean preempting,
        Optional<Eviction> eviction,
        boolean restored,
        boolean launched) {
    public static final Marks NONE = new Marks(false, false, Optional.empty(), false, false);

    /** It must give way to another job at this time. */
    public record Eviction(long by, Instant time) {}

    public Marks withWarned(boolean warned) {
        return new Marks(warned, preempting, eviction, restored, launched);
    }

    public Marks asPreempting() {
        return new Marks(warned, true, eviction, restored, launched);
    }

    public Marks evicted(Optional<Eviction> eviction) {
        return new Marks(warned, preempting, eviction, restored, launched);
    }

    public Marks asRestored() {
        return new Marks(warned, preempting, eviction, true, launched);
    }

    public Marks asLaunched() {
        return new Marks(warned, preempting, eviction, restored, true);
    }
}
