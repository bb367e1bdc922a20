package dev.berth.controller;

import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.controller.store.Content;
import dev.berth.controller.store.Store;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;

import io.grpc.Status;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * The scheduler's one thread. It takes every input that is waiting, decides them in order, commits
 * their events as one group, and only then publishes the state, acts and replies. So nothing is
 * launched or acknowledged that a crash could forget. If a commit fails, the whole group is refused
 * and the state is read again from the store.
 */
final class EventLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);
    private static final int MAX_GROUP = 512;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

    /** The wall clock can be set or suspended, so a long wait for a deadline is taken in parts. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** Hears of each committed transition, in order and on the loop's thread. */
    interface Listener {
        void committed(Transition transition);
    }

    private record Work(Input input, List<Content> contents, CompletableFuture<Reply> reply) {
        static Work timePassed() {
            return new Work(new Input.TimePassed(), List.of(), new CompletableFuture<>());
        }
    }

    private record Decided(Work work, Transition transition) {}

    private final Scheduler scheduler;
    private final Store store;
    private final ClusterView cluster;
    private final InstantSource clock;
    private final List<Listener> listeners = new ArrayList<>();
    private final BlockingQueue<Work> inbox = new LinkedBlockingQueue<>();
    private final Thread thread =
            Thread.ofPlatform().name("scheduler").daemon().unstarted(this::run);
    private volatile SchedulerState committed;
    private volatile boolean closed;

    EventLoop(Scheduler scheduler, Store store, ClusterView cluster, InstantSource clock) {
        this.scheduler = scheduler;
        this.store = store;
        this.cluster = cluster;
        this.clock = clock;
        committed = store.load(cluster);
    }

    void start(List<Listener> toTell) {
        listeners.addAll(toTell);
        thread.start();
    }

    /** The last committed state, for any thread to query. */
    SchedulerState snapshot() {
        return committed;
    }

    /** To the millisecond, which is what the store keeps. */
    Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    CompletableFuture<Reply> send(Input input) {
        return send(input, List.of());
    }

    /**
     * The contents are stored with the input's events, if it has any. The reply comes on the loop's
     * thread.
     */
    CompletableFuture<Reply> send(Input input, List<Content> contents) {
        Work work = new Work(input, contents, new CompletableFuture<>());
        inbox.add(work);
        if (closed) {
            work.reply()
                    .completeExceptionally(
                            Status.UNAVAILABLE
                                    .withDescription("the instance is stopping")
                                    .asRuntimeException());
        }
        return work.reply();
    }

    private void run() {
        try {
            while (!closed) {
                if (!process(nextGroup())) {
                    Thread.sleep(PAUSE_AFTER_FAILURE);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private List<Work> nextGroup() throws InterruptedException {
        List<Work> group = new ArrayList<>();
        Optional<Instant> deadline = committed.nextDeadline();
        Work first =
                deadline.isEmpty()
                        ? inbox.take()
                        : inbox.poll(
                                Math.min(
                                        Duration.between(now(), deadline.get()).toMillis(),
                                        LONGEST_WAIT.toMillis()),
                                TimeUnit.MILLISECONDS);
        if (first != null) {
            group.add(first);
            inbox.drainTo(group, MAX_GROUP);
        }
        // Last, so that a job whose end is already reported does not count as having run out of
        // time.
        if (deadline.isPresent() && !deadline.get().isAfter(now())) {
            group.add(Work.timePassed());
        }
        return group;
    }

    /** Returns false if anything failed. */
    private boolean process(List<Work> group) {
        SchedulerState state = committed;
        List<Decided> decided = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        List<Content> contents = new ArrayList<>();
        for (Work work : group) {
            try {
                Transition transition = scheduler.decide(state, work.input(), now());
                state = transition.state();
                decided.add(new Decided(work, transition));
                events.addAll(transition.events());
                contents.addAll(transition.events().isEmpty() ? List.of() : work.contents());
            } catch (RuntimeException fault) {
                LOG.error("Cannot decide on {}", work.input().getClass().getSimpleName(), fault);
                work.reply().completeExceptionally(fault);
            }
        }
        try {
            if (!events.isEmpty()) {
                store.commit(events, contents);
            }
        } catch (RuntimeException failure) {
            refuse(decided, failure);
            return false;
        }
        committed = state;
        decided.forEach(this::act);
        return decided.size() == group.size();
    }

    private void act(Decided decided) {
        decided.transition().faults().forEach(fault -> LOG.error("The search failed", fault));
        for (Listener listener : listeners) {
            try {
                listener.committed(decided.transition());
            } catch (RuntimeException fault) {
                LOG.error("Cannot act on a committed change", fault);
            }
        }
        decided.work().reply().complete(decided.transition().reply());
    }

    private void refuse(List<Decided> decided, RuntimeException failure) {
        LOG.error("Cannot commit", failure);
        RuntimeException refusal =
                Status.UNAVAILABLE
                        .withDescription(
                                "Berth cannot save its state, so nothing was changed. Is its disk"
                                        + " full? See daemon.log")
                        .asRuntimeException();
        decided.forEach(each -> each.work().reply().completeExceptionally(refusal));
        try {
            committed = store.load(cluster);
        } catch (RuntimeException again) {
            LOG.error("Cannot read the state back; keeping the last that was committed", again);
        }
    }

    /** Lets the group in hand finish. */
    @Override
    public void close() {
        closed = true;
        inbox.add(Work.timePassed());
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
