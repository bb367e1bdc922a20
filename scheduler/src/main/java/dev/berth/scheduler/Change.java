package dev.berth.scheduler;

import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Gathers the events and actions of one input, and shows the state that they lead to so far. */
final class Change {
    private final Instant now;
    private final List<Event> events = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();
    private final List<RuntimeException> faults = new ArrayList<>();
    private final Deque<Job> moved = new ArrayDeque<>();
    private final RecentPast past;
    private SchedulerState state;
    private boolean mayUnblock;

    Change(SchedulerState state, Past past, Instant now) {
        this.state = state;
        this.past = new RecentPast(past);
        this.now = now;
    }

    SchedulerState state() {
        return state;
    }

    Instant now() {
        return now;
    }

    Past past() {
        return past;
    }

    /** Asks for a pass over the queue. A job's end and a change to a host ask by themselves. */
    void unblock() {
        mayUnblock = true;
    }

    boolean takeUnblocked() {
        boolean was = mayUnblock;
        mayUnblock = false;
        return was;
    }

    /** The next job that has started or ended, and whose dependents have not heard of it. */
    @Nullable Job nextMoved() {
        return moved.poll();
    }

    Job save(Job job) {
        boolean waited =
                state.job(job.id()).filter(before -> before.state() != State.PENDING).isEmpty();
        if (job.state().isFinal() || (waited && job.state() != State.PENDING)) {
            moved.add(job);
        }
        mayUnblock |= job.state().isFinal();
        add(new Event.JobChanged(job));
        return job;
    }

    /** The record's share of the target, as {@link #part(Job, Indices)} gives it. */
    Job part(Job record, JobTarget target) {
        return target instanceof JobTarget.Elements elements
                ? part(
                        record,
                        record.part().orElseThrow().indices().intersection(elements.indices()))
                : record;
    }

    /**
     * Takes some of a record's elements out into a new one, which the caller must save before it
     * parts any other.
     */
    Job part(Job record, Indices indices) {
        Indices rest = record.part().orElseThrow().indices().minus(indices);
        if (rest.isEmpty()) {
            return record;
        }
        save(record.withElements(record.id(), rest));
        return record.withElements(state.nextJobId(), indices);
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
        past.hear(event);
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
