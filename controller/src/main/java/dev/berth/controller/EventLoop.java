package dev.berth.controller;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.controller.store.Content;
import dev.berth.controller.store.MeasuredUse;
import dev.berth.controller.store.Store;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;
import dev.berth.scheduler.job.StepId;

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
import java.util.function.Consumer;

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

    private static final Duration IDLE_WAIT = Duration.ofDays(1);

    /** How long a change that holds up nothing waits for another to share its sync. */
    private static final Duration LINGER = Duration.ofMillis(10);

    private record Work(Input input, List<Content> contents, CompletableFuture<Reply> reply) {
        static Work timePassed() {
            return new Work(new Input.TimePassed(), List.of(), new CompletableFuture<>());
        }
    }

    private record Decided(Work work, Transition transition) {
        /**
         * The end of a batch job that lets nothing else start. Its shepherd's record keeps it
         * meanwhile.
         */
        boolean canWait() {
            return work.input() instanceof Input.StepEnded ended
                    && ended.step().number() == StepId.BATCH
                    && transition.actions().isEmpty();
        }
    }

    private final Scheduler scheduler;
    private final Store store;

    private final InstantSource clock;
    private final UseMeter meter;

    private final BlockingQueue<Work> inbox = new LinkedBlockingQueue<>();
    private final Thread thread =
            Thread.ofPlatform().name("scheduler").daemon().unstarted(this::run);
    private Launcher launcher = _ -> {};
    private Consumer<Event> listener = _ -> {};
    private Consumer<Notice> herald = _ -> {};
    private volatile SchedulerState committed;
    private volatile boolean closed;

    EventLoop(Scheduler scheduler, Store store, ClusterView cluster, InstantSource clock) {
        this.scheduler = scheduler;
        this.store = store;

        this.clock = clock;
        committed = store.load(cluster);
        meter = new UseMeter(store.loadUse(), now());
    }

    /** What is added to it is stored with the loop's commits. */
    UseMeter meter() {
        return meter;
    }

    /** All are called on the loop's thread, in order, with what has been committed. */
    void start(Launcher launcher, Consumer<Event> listener, Consumer<Notice> herald) {
        this.herald = herald;
        this.launcher = launcher;
        this.listener = listener;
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

    private List<Work> take(Duration patience) throws InterruptedException {
        List<Work> group = new ArrayList<>();
        Work first = inbox.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        if (first != null) {
            group.add(first);
            inbox.drainTo(group, MAX_GROUP);
        }
        return group;
    }

    private List<Work> nextGroup() throws InterruptedException {
        Optional<Instant> deadline = committed.nextDeadline();
        List<Work> group =
                take(
                        deadline.map(
                                        time ->
                                                Comparators.min(
                                                        Duration.between(now(), time),
                                                        LONGEST_WAIT))
                                .orElse(IDLE_WAIT));
        // Last, so that a job whose end is already reported does not count as having run out of
        // time.
        if (deadline.isPresent() && !deadline.get().isAfter(now())) {
            group.add(Work.timePassed());
        }
        return group;
    }

    /** Returns false if anything failed. */
    private boolean process(List<Work> group) throws InterruptedException {
        List<Decided> decided = new ArrayList<>();
        RecentPast past = new RecentPast(store.past());
        boolean allDecided = decide(group, past, decided);
        if (!decided.isEmpty() && decided.stream().allMatch(Decided::canWait)) {
            allDecided &= decide(take(LINGER), past, decided);
        }
        List<Event> events = new ArrayList<>();
        List<Content> contents = new ArrayList<>();
        for (Decided each : decided) {
            events.addAll(each.transition().events());
            contents.addAll(
                    each.transition().events().isEmpty() ? List.of() : each.work().contents());
        }
        List<MeasuredUse> uses = meter.due(events, now());
        try {
            if (!events.isEmpty() || !uses.isEmpty()) {
                store.commit(events, contents, uses, now());
            }
        } catch (RuntimeException failure) {
            refuse(decided, failure);
            return false;
        }
        // Launches go first, so that whoever sees a step running can already reach it on its hosts.
        decided.forEach(each -> each.transition().actions().forEach(this::perform));
        committed = stateAfter(decided);
        meter.forgetEnded(uses, committed);
        for (Decided each : decided) {
            each.transition().faults().forEach(fault -> LOG.error("The search failed", fault));
            each.transition().events().forEach(listener);
            each.transition().notices().forEach(herald);
            each.work().reply().complete(each.transition().reply());
        }
        return allDecided;
    }

    private SchedulerState stateAfter(List<Decided> decided) {
        return decided.isEmpty() ? committed : decided.getLast().transition().state();
    }

    private boolean decide(List<Work> group, RecentPast past, List<Decided> decided) {
        boolean allDecided = true;
        for (Work work : group) {
            try {
                Transition transition =
                        scheduler.decide(stateAfter(decided), past, work.input(), now());
                transition.events().forEach(past::hear);
                decided.add(new Decided(work, transition));
            } catch (RuntimeException fault) {
                LOG.error("Cannot decide on {}", work.input().getClass().getSimpleName(), fault);
                work.reply().completeExceptionally(fault);
                allDecided = false;
            }
        }
        return allDecided;
    }

    private void perform(Action action) {
        try {
            launcher.perform(action);
        } catch (RuntimeException fault) {
            LOG.error(
                    "Cannot act on step {} on {}",
                    action.step().id().label(),
                    action.host(),
                    fault);
        }
    }

    private void refuse(List<Decided> decided, RuntimeException failure) {
        RuntimeException refusal = Calls.unsaved(failure);
        decided.forEach(each -> each.work().reply().completeExceptionally(refusal));
        try {
            committed = store.load(committed.described());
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
        List<MeasuredUse> uses = meter.totals(committed);
        try {
            if (!uses.isEmpty()) {
                store.commit(List.of(), List.of(), uses, now());
            }
        } catch (RuntimeException failure) {
            LOG.error("Cannot save the measured use of GPUs", failure);
        }
    }
}
