package dev.berth.scheduler.job;

/** Where a job or a step is in its life. */
public enum State {
    PENDING,
    RUNNING,
    /** Its outcome is settled, and its processes are being stopped. It still holds its hardware. */
    COMPLETING,
    COMPLETED,
    FAILED,
    CANCELLED,
    TIMEOUT,
    /** Its processes vanished without a record, as when their host restarts. */
    HOST_FAILED,
    /** It could no longer have ended by its deadline. */
    DEADLINE,
    /** Stopped so that its job can run again. Only a step ends so; the job goes back to waiting. */
    REQUEUED,
    /** Evicted for another job, and not to be run again. */
    PREEMPTED,
    /** The kernel killed one of its processes at the limit of the memory that it booked. */
    OUT_OF_MEMORY;

    public boolean isFinal() {
        return switch (this) {
            case PENDING, RUNNING, COMPLETING -> false;
            case COMPLETED,
                    FAILED,
                    CANCELLED,
                    TIMEOUT,
                    HOST_FAILED,
                    DEADLINE,
                    REQUEUED,
                    PREEMPTED,
                    OUT_OF_MEMORY ->
                    true;
        };
    }
}
