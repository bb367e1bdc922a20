package dev.berth.scheduler.ledger;

import dev.berth.scheduler.job.StepId;

/** Whoever a claim is for. */
public sealed interface Holder {
    /** A job that has started. */
    record OfJob(long job) implements Holder {}

    /** A step, within its job's claim. */
    record OfStep(StepId step) implements Holder {}

    /** A waiting job, for which hardware is kept as it comes free. */
    record OfPlan(long job) implements Holder {}

    /** An earlier request of a dry run. Such a claim is never committed. */
    record OfDryRun(int line) implements Holder {}
}
