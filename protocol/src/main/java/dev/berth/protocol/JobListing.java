package dev.berth.protocol;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Jobs and their steps, each in order of id unless they are on a {@link JobShelf}.
 *
 * @param now the controller's time, against which to work out how long they have run
 * @param cutShort whether older jobs were left out, past {@link #MAX_ENDED_JOBS}
 * @param firstWaiting the job at the head of the whole queue, listed or not; 0 if none waits
 * @param defaultPartition where a job that names none waits; empty if there is none
 * @param throttled the listed arrays of which as many elements run as may
 */
public record JobListing(
        List<Job> jobs,
        List<Step> steps,
        Instant now,
        boolean cutShort,
        long firstWaiting,
        String defaultPartition,
        Set<Long> throttled) {
    public static final int MAX_ENDED_JOBS = 100_000;

    public JobListing {
        jobs = List.copyOf(jobs);
        steps = List.copyOf(steps);
        throttled = Set.copyOf(throttled);
    }

    /** What keeps a listed job from competing for hardware, its array's throttle included. */
    public Optional<Obstacle> obstacle(Job job) {
        boolean isThrottled = job.state() == State.PENDING && throttled.contains(job.family());
        return job.obstacle()
                .or(() -> isThrottled ? Optional.of(Obstacle.THROTTLE) : Optional.empty());
    }
}
