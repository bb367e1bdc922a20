package dev.berth.scheduler;

import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.ledger.Holder;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gathers the events and actions of one input, and shows the state that they lead to so far. */
final class Change {
    private final Instant now;
    private final List<Event> events = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();
    private final List<RuntimeException> faults = new ArrayList<>();
    private final Deque<Job> moved = new ArrayDeque<>();
    private final List<Notice> notices = new ArrayList<>();
    private final Set<String> changedHosts = new LinkedHashSet<>();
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
        Optional<Job> before = state.job(job.id());
        boolean ran = before.filter(earlier -> earlier.state() != State.PENDING).isPresent();
        boolean starts = !ran && job.state() == State.RUNNING;
        mayUnblock |= job.state().isFinal();
        addCharging(
                new Holder.OfJob(job.id()),
                new Event.JobChanged(job),
                job.progress().ended().orElse(now));
        if (job.state().isFinal() || starts) {
            moved.add(job);
            notices.add(
                    new Notice.OfJob(
                            starts ? Notice.Kind.JOB_STARTED : Notice.Kind.JOB_ENDED,
                            job,
                            job.part().isPresent() && !state.isActiveArray(job.family())));
        } else if (ran && job.state() == State.PENDING) {
            notices.add(new Notice.OfJob(Notice.Kind.JOB_REQUEUED, job, false));
        }
        boolean wasHeld =
                before.filter(earlier -> earlier.obstacle().equals(Optional.of(Obstacle.HELD)))
                        .isPresent();
        if (before.isPresent()
                && job.state() == State.PENDING
                && job.spec().conditions().held() != wasHeld) {
            notices.add(
                    new Notice.OfJob(
                            wasHeld ? Notice.Kind.JOB_RELEASED : Notice.Kind.JOB_HELD, job, false));
        }
        state.lease(job.spec().lease())
                .filter(lease -> lease.phase() == Lease.Phase.ACTIVE)
                .ifPresent(this::noteUse);
        return job;
    }

    private void noteUse(Lease lease) {
        boolean idle = state.ledger().children(new Holder.OfLease(lease.name())).isEmpty();
        if (idle != lease.idleSince().isPresent()) {
            save(lease.withIdleSince(idle ? Optional.of(now) : Optional.empty()));
        }
    }

    Lease save(Lease lease) {
        addCharging(new Holder.OfLease(lease.name()), new Event.LeaseChanged(lease), now);
        return lease;
    }

    /** If the event ends the holder's hold, its account is charged for it. */
    private void addCharging(Holder holder, Event event, Instant end) {
        Policy.Hold hold = state.policy().holds().get(holder);
        add(event);
        if (hold != null && !state.policy().holds().containsKey(holder)) {
            add(new Event.Charged(FairShare.charge(state, hold, end, now)));
        }
    }

    void save(Event.OfPolicy event) {
        add(event);
    }

    void tellSubmitted(Job job) {
        notices.add(new Notice.OfJob(Notice.Kind.JOB_SUBMITTED, job, false));
    }

    void tell(Notice.Kind kind, Lease lease, String detail) {
        notices.add(new Notice.OfLease(kind, lease, detail));
    }

    /** Writes a line where the job's user will see it. */
    void say(Job job, String text) {
        state.steps(job.id()).stream()
                .filter(step -> !step.id().isSiteScript() && !step.activeHosts().isEmpty())
                .findFirst()
                .ifPresent(
                        step ->
                                act(
                                        new Action.Say(
                                                step, step.activeHosts().iterator().next(), text)));
    }

    /** The hosts whose hardware or health has changed since this was last asked. */
    List<String> takeChangedHosts() {
        List<String> hosts = List.copyOf(changedHosts);
        changedHosts.clear();
        return hosts;
    }

    /**
     * The next job of a record: itself, or its first element as {@link #part(Job, Indices)} gives
     * it.
     */
    Job firstOf(Job record) {
        return record.part()
                .map(part -> part(record, Indices.of(part.indices().first())))
                .orElse(record);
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
        changedHosts.addAll(event.hostNames());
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
        return new Transition(state, events, actions, notices, reply, faults);
    }
}
