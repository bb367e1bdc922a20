package dev.berth.protocol;

import dev.berth.scheduler.policy.Account;

import java.time.Instant;
import java.util.Map;

/**
 * A stretch of time for which a job or a lease held GPUs.
 *
 * @param id the job's or the lease's
 * @param end now for a job that still runs, and the booked end for a lease
 * @param gpus cards by model
 */
public record GpuRun(
        long id, Account account, Instant start, Instant end, Map<String, Double> gpus) {
    public GpuRun {
        gpus = Map.copyOf(gpus);
    }
}
