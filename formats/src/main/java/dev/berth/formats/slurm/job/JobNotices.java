package dev.berth.formats.slurm.job;

import dev.berth.formats.text.Sizes;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;

/** The lines that Slurm's users, and their tools, look for in a job's output. */
public final class JobNotices {
    private JobNotices() {}

    /**
     * Such as {@code *** JOB 12 ON gpu01 CANCELLED AT 2026-01-05T10:00:00 DUE TO TIME LIMIT ***}.
     */
    public static String stopped(StepId step, String host, State cause, LocalDateTime time) {
        return "error: *** "
                + (step.number() == StepId.BATCH ? "JOB " + step.job() : "STEP " + step.label())
                + " ON "
                + host
                + " CANCELLED AT "
                + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.withNano(0))
                + switch (cause) {
                    case TIMEOUT -> " DUE TO TIME LIMIT";
                    case REQUEUED -> " DUE TO JOB REQUEUE";
                    case PREEMPTED -> " DUE TO PREEMPTION";
                    case HOST_FAILED -> " DUE TO NODE FAILURE";
                    case PENDING,
                            RUNNING,
                            COMPLETING,
                            COMPLETED,
                            FAILED,
                            CANCELLED,
                            DEADLINE,
                            OUT_OF_MEMORY ->
                            "";
                }
                + " ***";
    }

    /** Tools look for Slurm's "oom_kill event". */
    public static String outOfMemory(StepId step, String host, long bookedMib) {
        return "error: Detected oom_kill event in StepId="
                + step.label()
                + ": job "
                + step.job()
                + " ran out of the "
                + Sizes.printMib(bookedMib)
                + " of memory that it booked on "
                + host
                + ". Ask for more, such as --mem="
                + Sizes.printMib(2 * bookedMib);
    }
}
