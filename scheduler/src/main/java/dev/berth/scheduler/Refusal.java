package dev.berth.scheduler;

/** Why the scheduler declines an input that is well formed. */
public enum Refusal {
    /** The time limit is past the partition's. */
    TIME_LIMIT,
    /** The number of hosts is outside the partition's limits. */
    HOST_COUNT,
    /** The memory is past the partition's limit. */
    MEMORY_LIMIT,
    PARTITION_CLOSED,
    /** Pods cannot do what it asks. */
    NOT_FOR_KUBERNETES,
    /** A dependency names no known job, or would form a circle. */
    DEPENDENCY,
    /** It could not end by its deadline. */
    DEADLINE,
    /** The new request of an edit could never run. */
    UNPLACEABLE,
    /** No job or element has that id. */
    UNKNOWN_JOB,
    ALREADY_ENDED,
    /** The edit is for a job that waits, and this one has started. */
    NOT_WAITING,
    /** A job that waits has no run to repeat. */
    STILL_WAITING,
    /** Only a batch job can be requeued. */
    NOT_BATCH,
    /** It was submitted as not to be requeued. */
    NOT_REQUEUEABLE,
    /** The project is unknown, or not the user's. */
    PROJECT,
    /** The quality of service is unknown, or not the project's. */
    QUALITY,
    /** The project lacks a permission. */
    PERMISSION,
    /** A project's quota or a cap on one user. */
    QUOTA,
    UNKNOWN_LEASE,
    NOT_LEASE_USER,
    NAME_IN_USE,
    /** The hardware is not free for the time. */
    NO_SLOT,
    /** It is another's, or for an administrator to do. */
    ACCESS
}
