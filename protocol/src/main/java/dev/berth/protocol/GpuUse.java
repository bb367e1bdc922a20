package dev.berth.protocol;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * One job's use of one card at the last check, or else that of a process of no job.
 *
 * @param job 0 for such a stray process
 * @param stray the stray's pid and command; empty for a job
 * @param loadPercent of the whole card
 * @param idle how long the job has held the card without using it
 */
public record GpuUse(
        String host,
        String device,
        long job,
        String stray,
        long allocatedMib,
        long usedMib,
        OptionalInt loadPercent,
        Duration idle) {
    public boolean isOverrun() {
        return job != 0 && allocatedMib > 0 && usedMib > allocatedMib;
    }

    public GpuUse idleFor(Duration time) {
        return new GpuUse(host, device, job, stray, allocatedMib, usedMib, loadPercent, time);
    }

    /** What is amiss; empty if nothing is. */
    public String note(Function<Duration, String> printer) {
        if (job == 0) {
            return "stray: " + stray;
        }
        if (isOverrun()) {
            return "over its share";
        }
        return idle.toSeconds() == 0
                ? ""
                : "idle for " + printer.apply(Duration.ofSeconds(idle.toSeconds()));
    }
}
