package dev.berth.placement.search;

/** What is asked of a part's CPUs and GPUs. The last three are the forms of enforced binding. */
enum Binding {
    /** Bound if it can be. */
    PREFERRED,
    /** Bound, and each unit of one task on one socket. */
    ONE_SOCKET,
    BOUND,
    /** Bound, with the fewest extra CPUs that reach all of a unit's GPUs. */
    EXTRA_CPUS
}
