package dev.berth.controller.store;

/** Load times time, summed over the cards of one run of a job so far. */
public record MeasuredUse(long job, int attempt, double gpuSeconds) {}
