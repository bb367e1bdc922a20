package dev.berth.formats.condor.queue;

import dev.berth.scheduler.job.Job;

import java.util.Arrays;
import java.util.Optional;

/** The events that Berth writes to a user log, with HTCondor's numbers. */
public enum LogEvent {
    SUBMITTED(0),
    EXECUTING(1),
    EVICTED(4),
    TERMINATED(5),
    ABORTED(9),
    HELD(12),
    RELEASED(13);

    private final int number;

    LogEvent(int number) {
        this.number = number;
    }

    int number() {
        return number;
    }

    static Optional<LogEvent> numbered(int number) {
        return Arrays.stream(values()).filter(event -> event.number == number).findFirst();
    }

    /** The event that a job's end is written as. */
    public static LogEvent endOf(Job job) {
        return JobStatus.of(job) == JobStatus.COMPLETED ? TERMINATED : ABORTED;
    }

    public boolean isEnd() {
        return this == TERMINATED || this == ABORTED;
    }
}
