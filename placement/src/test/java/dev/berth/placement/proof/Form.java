package dev.berth.placement.proof;

/** How closely CPUs and GPUs are held together. The first three are the contract's forms. */
enum Form {
    ONE_SOCKET,
    BOUND,
    EXTRA_CPUS,
    FREE
}
