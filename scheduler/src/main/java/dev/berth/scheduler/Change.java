package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Gathers the events and actions of one input, and shows the state that they lead to so far. */
final class Change {
    private final Instant now;
    private final List<Event> events = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();
    private final List<RuntimeException> faults = new ArrayList<>();
    private SchedulerState state;
    private boolean mayUnblock;

    Change(SchedulerState state, Instant now) {
        this.state = state;
        this.now = now;
    }

    SchedulerState state() {
        return state;
    }

    Instant now() {
        return now;
    }

    /** Whether a job has given up its hardware or its place in the queue, or a host has changed. */
    boolean mayUnblock() {
        return mayUnblock;
    }

    Job save(Job job) {
        mayUnblock |= job.state().isFinal();
        add(new Event.JobChanged(job));
        return job;
    }

    Step save(Step step) {
        add(new Event.StepChanged(step));
        return step;
    }

    void save(Event.OfHost event) {
        mayUnblock = true;
        add(event);
    }

    private void add(Event event) {
        events.add(event);
        state = state.apply(event);
    }

    void act(Action action) {
        actions.add(action);
    }

    void fault(RuntimeException fault) {
        faults.add(fault);
    }

    Transition finish(Reply reply) {
        return new Transition(state, events, actions, reply, faults);
    }
}
