package dev.berth.placement.search;

/** The limits on requests and on the work spent on them. */
final class Limits {
    /** The most tasks, CPUs or devices that a request may count. */
    static final int COUNT = 1_000_000;

    static final int CLAUSES = 256;

    /** The most kinds and types of device in one request. */
    static final int ASKS = 16;

    /** The most combinations of partitions and alternatives. */
    static final int CHOICES = 256;

    /** The most combinations of values that must be the same throughout a job. */
    static final int VARIANTS = 4096;

    /** The most parts of one feature expression. */
    static final int FEATURE_TERMS = 256;

    /** Steps for one host. */
    static final int HOST_STEPS = 5_000_000;

    /** Steps for splitting a job over hosts. */
    static final int SPLIT_STEPS = 5_000_000;

    /** How many sets of GPUs that tie on everything but harm are compared on one host. */
    static final int GPU_TIES = 72;

    /** How many classes of one kind of host that tie on everything but harm are compared. */
    static final int HOST_TIES = 16;

    private Limits() {}
}
