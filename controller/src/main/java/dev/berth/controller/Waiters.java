package dev.berth.controller;

import dev.berth.scheduler.Event;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The calls that wait for a step to start or to end. Thread-safe. */
final class Waiters {
    private record Waiter(StepId step, boolean untilEnd, CompletableFuture<Void> done) {
        boolean isSatisfiedBy(SchedulerState state) {
            Job job = state.job(step.job()).orElse(null);
            if (job == null) {
                return true;
            }
            if (step.equals(job.mainStep())) {
                return !untilEnd && job.state() != State.PENDING;
            }
            return state.step(step)
                    .map(found -> !untilEnd && found.state() != State.PENDING)
                    .orElse(true);
        }
    }

    private final EventLoop loop;
    private final Map<StepId, Set<Waiter>> byStep = new HashMap<>();

    Waiters(EventLoop loop) {
        this.loop = loop;
    }

    /** Cancelling the future gives up the wait. */
    CompletableFuture<Void> await(StepId step, boolean untilEnd) {
        Waiter waiter = new Waiter(step, untilEnd, new CompletableFuture<>());
        synchronized (this) {
            byStep.computeIfAbsent(step, _ -> new HashSet<>()).add(waiter);
        }
        var _ = waiter.done().whenComplete((_, _) -> remove(waiter));
        wake(step);
        return waiter.done();
    }

    synchronized boolean isAwaited(StepId step) {
        return byStep.containsKey(step);
    }

    private synchronized void remove(Waiter waiter) {
        byStep.computeIfPresent(
                waiter.step(),
                (_, waiters) -> waiters.remove(waiter) && waiters.isEmpty() ? null : waiters);
    }

    void committed(Event event) {
        switch (event) {
            case Event.JobChanged(Job job) -> wake(job.mainStep());
            case Event.StepChanged(Step step) -> wake(step.id());
            case Event.OfHost _ -> {}
        }
    }

    private void wake(StepId step) {
        List<Waiter> waiters;
        synchronized (this) {
            waiters = List.copyOf(byStep.getOrDefault(step, Set.of()));
        }
        for (Waiter waiter : waiters) {
            if (waiter.isSatisfiedBy(loop.snapshot())) {
                waiter.done().complete(null);
            }
        }
    }
}
