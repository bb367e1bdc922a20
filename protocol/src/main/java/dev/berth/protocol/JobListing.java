package dev.berth.protocol;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import java.time.Instant;
import java.util.List;

/**
 * Jobs and their steps, each in order of id.
 *
 * @param now the controller's time, against which to work out how long they have run
 * @param cutShort whether older jobs were left out, past {@link #MAX_ENDED_JOBS}
 * @param firstWaiting the job at the head of the whole queue, listed or not; 0 if none waits
 * @param defaultPartition where a job that names none waits; empty if there is none
 */
public record JobListing(
        List<Job> jobs,
        List<Step> steps,
        Instant now,
        boolean cutShort,
        long firstWaiting,
        String defaultPartition) {
    public static final int MAX_ENDED_JOBS = 100_000;

    public JobListing {
        jobs = List.copyOf(jobs);
        steps = List.copyOf(steps);
    }
}
