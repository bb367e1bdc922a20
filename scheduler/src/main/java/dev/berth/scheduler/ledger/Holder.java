package dev.berth.scheduler.ledger;

import dev.berth.scheduler.job.StepId;

/** Whoever a claim is for. */
public sealed interface Holder {
    /** A job that has started. */
    record OfJob(long job) implements Holder {}

    /** A step, within its job's claim. */
    record OfStep(StepId step) implements Holder {}

    record OfLease(String name) implements Holder {}

    /** A waiting job, for which hardware is kept as it comes free. */
    record OfPlan(long job) implements Holder {}

    /** An earlier request of a dry run. Such a claim is never committed. */
    record OfDryRun(int line) implements Holder {}

    /** In words: "job 12". */
    default String label() {
        return switch (this) {
            case OfJob(long job) -> "job " + job;
            case OfStep(StepId step) -> "step " + step.label();
            case OfLease(String name) -> "lease " + name;
            case OfPlan(long job) -> "waiting job " + job;
            case OfDryRun(int line) -> "line " + line;
        };
    }
}
