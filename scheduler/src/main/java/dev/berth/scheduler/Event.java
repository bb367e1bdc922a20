package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

/** A row that changed. Events are what the store commits, and the only way that state changes. */
public sealed interface Event {
    record JobChanged(Job job) implements Event {}

    record StepChanged(Step step) implements Event {}
}
