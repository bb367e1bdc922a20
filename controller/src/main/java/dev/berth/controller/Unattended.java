package dev.berth.controller;

import dev.berth.scheduler.Input;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A foreground command cancels its step when it dies, unless it died while the controller was away.
 * So the steps that a controller inherits are cancelled if no command comes back for them.
 */
final class Unattended {
    private static final long LEAST_SECONDS = 60;

    private final EventLoop loop;
    private final Waiters waiters;
    private final Map<StepId, User> owners = new HashMap<>();
    private long secondsLeft;

    /** A command on another host has as long to come back as its host has. */
    Unattended(EventLoop loop, Waiters waiters, boolean multiUser) {
        this.loop = loop;
        this.waiters = waiters;
        SchedulerState inherited = loop.snapshot();
        for (Job job : inherited.jobs()) {
            if (!job.spec().program().isBatch()) {
                owners.put(job.mainStep(), job.user());
            }
        }
        for (Step step : inherited.steps()) {
            owners.put(step.id(), inherited.job(step.id().job()).orElseThrow().user());
        }
        owners.keySet().removeIf(step -> step.number() < 0);
        boolean isSpread =
                multiUser
                        || inherited.members().stream()
                                .anyMatch(member -> member.joined().isPresent());
        secondsLeft =
                Math.max(
                        LEAST_SECONDS,
                        isSpread ? Setting.HOST_TIMEOUT.in(inherited.cluster()).toSeconds() : 0);
    }

    /** To be called once a second, by one thread. */
    void tick() {
        owners.keySet().removeIf(waiters::isAwaited);
        if (--secondsLeft > 0) {
            return;
        }
        owners.forEach(
                (step, owner) -> {
                    if (loop.snapshot()
                            .job(step.job())
                            .filter(job -> job.attempt() == step.attempt())
                            .isPresent()) {
                        var _ =
                                loop.send(
                                        new Input.Cancel(
                                                owner,
                                                new JobTarget.One(step.job()),
                                                OptionalInt.of(step.number()),
                                                Signals.TERMINATE));
                    }
                });
        owners.clear();
    }
}
