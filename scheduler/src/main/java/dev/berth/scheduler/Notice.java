package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

/** Something that a user may want to hear of, once it is committed. */
public sealed interface Notice {
    /** What happened. */
    enum Kind {
        /** For an array, once for each record that it arrives as. */
        JOB_SUBMITTED,
        JOB_HELD,
        JOB_RELEASED,
        JOB_STARTED,
        JOB_ENDED,
        JOB_REQUEUED,
        LEASE_BOOKED,
        LEASE_STARTED,
        LEASE_ENDING,
        /** Also when it is released, or gives up waiting. */
        LEASE_ENDED,
        LEASE_MOVED,
        /** Some of its hardware cannot be used, and could not be replaced. */
        LEASE_IMPAIRED
    }

    Kind kind();

    /** {@code lastOfArray} is whether this end leaves nothing of its array. */
    record OfJob(Kind kind, Job job, boolean lastOfArray) implements Notice {}

    /** {@code detail} is the cause in words, and may be empty. */
    record OfLease(Kind kind, Lease lease, String detail) implements Notice {}
}
