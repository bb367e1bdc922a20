package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The jobs that have ended, and so have left the scheduler's state. Only dependencies and requeues
 * ask.
 */
public interface Past {
    /**
     * How long after its end a job can be requeued. Its script and environment are kept for that
     * long.
     */
    Duration REQUEUE_WINDOW = Duration.ofMinutes(5);

    Optional<Job> job(long id);

    /**
     * The array's ended records that did not complete, and hold an index from {@code first} to
     * {@code last}, or may.
     */
    List<Job> unsuccessful(long array, int first, int last);

    /**
     * The job, or the array's records, that ended at this time or later and whose script is still
     * there.
     */
    List<Job> repeatable(long family, Instant since);
}
