package dev.berth.formats.slurm.report;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;

/**
 * What all the rows of a report on jobs share.
 *
 * @param defaultPartition where a job that names none waits
 * @param firstWaiting the id of the job at the head of the whole queue
 * @param throttled the arrays of which as many elements run as may
 */
public record ReportContext(
        Instant now,
        ZoneId zone,
        SizeUnits units,
        String defaultPartition,
        long firstWaiting,
        Set<Long> throttled,
        Outlook outlook) {
    /** The Slurm release whose output is followed. */
    public static final String VERSION = "22.05.8";

    public static final String CLUSTER = "berth";

    String time(Optional<Instant> time, String absent) {
        return time.isPresent() ? SlurmTimes.print(time.get(), zone) : absent;
    }
}
