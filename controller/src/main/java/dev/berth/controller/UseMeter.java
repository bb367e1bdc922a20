package dev.berth.controller;

import dev.berth.controller.store.MeasuredUse;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds up the measured load of running jobs. A total is stored with the commit that ends its job,
 * and all are stored now and then, so measuring adds next to no syncs. Thread-safe.
 */
final class UseMeter {
    /** The most that a crash loses. */
    static final Duration SAVE_INTERVAL = Duration.ofMinutes(5);

    private final Map<Long, MeasuredUse> totals = new HashMap<>();
    private Instant lastSaved;

    UseMeter(List<MeasuredUse> stored, Instant now) {
        stored.forEach(use -> totals.put(use.job(), use));
        lastSaved = now;
    }

    synchronized void add(Job job, double gpuSeconds) {
        MeasuredUse before = totals.get(job.id());
        double earlier =
                before != null && before.attempt() == job.attempt() ? before.gpuSeconds() : 0;
        totals.put(job.id(), new MeasuredUse(job.id(), job.attempt(), earlier + gpuSeconds));
    }

    /** Those of the runs that go on in this state. */
    synchronized List<MeasuredUse> totals(SchedulerState state) {
        return totals.values().stream().filter(use -> goesOn(use, state)).toList();
    }

    private static boolean goesOn(MeasuredUse use, SchedulerState state) {
        return state.job(use.job()).filter(job -> job.attempt() == use.attempt()).isPresent();
    }

    /** What to store with these events. */
    synchronized List<MeasuredUse> due(List<Event> events, Instant now) {
        if (totals.isEmpty()) {
            return List.of();
        }
        if (Duration.between(lastSaved, now).abs().compareTo(SAVE_INTERVAL) >= 0) {
            lastSaved = now;
            return List.copyOf(totals.values());
        }
        List<MeasuredUse> due = new ArrayList<>();
        for (Event event : events) {
            if (event instanceof Event.JobChanged(Job job)
                    && job.state().isFinal()
                    && totals.containsKey(job.id())) {
                due.add(totals.get(job.id()));
            }
        }
        return due;
    }

    /** Of those that have just been stored, drops the ones whose runs are over. */
    synchronized void forgetEnded(List<MeasuredUse> stored, SchedulerState state) {
        for (MeasuredUse use : stored) {
            if (!goesOn(use, state)) {
                totals.remove(use.job(), use);
            }
        }
    }
}
