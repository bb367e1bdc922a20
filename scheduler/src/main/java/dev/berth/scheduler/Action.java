package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

/** Something for a host to do once the events that call for it are committed. */
public sealed interface Action {
    Step step();

    String host();

    /** Start the step's tasks on the host. Safe to repeat: a host runs a step once. */
    record Launch(Job job, Step step, String host) implements Action {}

    /**
     * Signal every process of a step whose outcome is settled, then kill what is left after a grace
     * period.
     */
    record Stop(Step step, String host, int signal) implements Action {}

    /** Pass a signal on, to the tasks alone or to all of their descendants too. */
    record Signal(Step step, String host, int signal, boolean toDescendants) implements Action {}

    /** Write a line to the step's error stream. */
    record Say(Step step, String host, String text) implements Action {}
}
