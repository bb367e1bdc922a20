package dev.berth.formats.slurm.report;

import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.time.Duration;

/** A step and the job that it is part of. */
public record StepRow(JobRow parent, Step step) {
    Duration elapsed() {
        return step.progress().elapsed(parent.context().now());
    }

    Amounts amounts() {
        return step.placement().map(Amounts::of).orElseGet(() -> Amounts.of(step.spec().request()));
    }

    String name() {
        return step.spec().name();
    }

    /** What follows the dot in its id. */
    String number() {
        return step.id().number() == StepId.BATCH ? "batch" : Integer.toString(step.id().number());
    }

    String id() {
        return parent.id() + "." + number();
    }
}
