package dev.berth.controller;

import dev.berth.scheduler.Event;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;

import io.grpc.Status;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The calls that wait for a step to start or to end. Thread-safe. */
final class Waiters {
    private record Waiter(StepId step, boolean untilEnd, User user, CompletableFuture<Void> done) {
        boolean isSatisfiedBy(SchedulerState state) {
            if (untilEnd && step.number() == StepId.BATCH && state.isActiveArray(step.job())) {
                return false;
            }
            Job job = state.job(step.job()).orElse(null);
            if (job == null) {
                return true;
            }
            // Whichever run it is, since a requeued job has not ended.
            if (step.number() == job.mainStep().number()) {
                return !untilEnd
                        && job.state() != State.PENDING
                        && state.step(job.step(StepId.PROLOG)).isEmpty();
            }
            return state.step(step)
                    .map(found -> !untilEnd && found.state() != State.PENDING)
                    .orElse(true);
        }
    }

    private record Key(long job, int number) {
        static Key of(StepId step) {
            return new Key(step.job(), step.number());
        }
    }

    private final EventLoop loop;
    private final Map<Key, Set<Waiter>> byStep = new HashMap<>();

    private volatile boolean closed;

    Waiters(EventLoop loop) {
        this.loop = loop;
    }

    /** Cancelling the future gives up the wait. */
    CompletableFuture<Void> await(StepId step, boolean untilEnd, User user) {
        Waiter waiter = new Waiter(step, untilEnd, user, new CompletableFuture<>());
        synchronized (this) {
            byStep.computeIfAbsent(Key.of(step), _ -> new HashSet<>()).add(waiter);
        }
        var _ = waiter.done().whenComplete((_, _) -> remove(waiter));
        wake(step);
        if (closed) {
            close();
        }
        return waiter.done();
    }

    /** Fails every wait, so that its command looks for the next controller. */
    void close() {
        closed = true;
        List<Waiter> waiters;
        synchronized (this) {
            waiters = byStep.values().stream().flatMap(Set::stream).toList();
        }
        waiters.forEach(
                waiter ->
                        waiter.done()
                                .completeExceptionally(
                                        Status.UNAVAILABLE
                                                .withDescription("the instance is stopping")
                                                .asRuntimeException()));
    }

    /** Whether its owner waits for it. Anyone else is only watching. */
    synchronized boolean isAwaited(StepId step) {
        long owner = loop.snapshot().job(step.job()).map(job -> job.user().uid()).orElse(-1L);
        return byStep.getOrDefault(Key.of(step), Set.of()).stream()
                .anyMatch(waiter -> waiter.user().uid() == owner);
    }

    private synchronized void remove(Waiter waiter) {
        byStep.computeIfPresent(
                Key.of(waiter.step()),
                (_, waiters) -> waiters.remove(waiter) && waiters.isEmpty() ? null : waiters);
    }

    void committed(Event event) {
        switch (event) {
            case Event.JobChanged(Job job) -> {
                wake(job.mainStep());
                job.part().ifPresent(part -> wake(new StepId(part.array(), 0, StepId.BATCH)));
            }
            case Event.StepChanged(Step step) ->
                    wake(
                            step.id().number() == StepId.PROLOG
                                    ? loop.snapshot()
                                            .job(step.id().job())
                                            .map(Job::mainStep)
                                            .orElse(step.id())
                                    : step.id());
            case Event.OfHost _, Event.LeaseChanged _, Event.OfPolicy _ -> {}
        }
    }

    private void wake(StepId step) {
        List<Waiter> waiters;
        synchronized (this) {
            waiters = List.copyOf(byStep.getOrDefault(Key.of(step), Set.of()));
        }
        for (Waiter waiter : waiters) {
            if (waiter.isSatisfiedBy(loop.snapshot())) {
                waiter.done().complete(null);
            }
        }
    }
}
