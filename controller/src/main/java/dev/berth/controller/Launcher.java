package dev.berth.controller;

import dev.berth.scheduler.Action;

/**
 * Whatever runs steps on hosts. An action for a host that is away is dropped, and made up for when
 * it reconnects.
 */
public interface Launcher {
    /**
     * Called on the scheduler's thread once the action's events are committed, so it must not wait.
     */
    void perform(Action action);
}
