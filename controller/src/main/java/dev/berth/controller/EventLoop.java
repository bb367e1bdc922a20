package dev.berth.controller;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.controller.store.Content;
import dev.berth.controller.store.MeasuredUse;
import dev.berth.controller.store.Receipt;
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
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import io.grpc.Status;

import org.jspecify.annotations.Nullable;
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
import java.util.concurrent.atomic.AtomicLong;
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

    private record Work(
            Input input,
            List<Content> contents,
            String ticket,
            Runnable beforeActing,
            CompletableFuture<Reply> reply) {
        static Work timePassed() {
            return new Work(
                    new Input.TimePassed(), List.of(), "", () -> {}, new CompletableFuture<>());
        }
    }

    /** Where a turn gets its inputs: a thread waits for them, a simulation does not. */
    private interface Source {
        @Nullable Work next(Duration patience);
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

        Optional<Receipt> receipt() {
            return work.ticket().isEmpty()
                    ? Optional.empty()
                    : switch (transition.reply()) {
                        case Reply.JobAccepted(Job job) ->
                                Optional.of(new Receipt(work.ticket(), job.mainStep()));
                        case Reply.StepAccepted(Step step) ->
                                Optional.of(new Receipt(work.ticket(), step.id()));
                        default -> Optional.empty();
                    };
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
    private volatile SchedulerState acting;
    private final AtomicLong revision;

    /**
     * A commit that failed may have been made all the same. Null while the state is known to be the
     * store's.
     */
    private @Nullable List<Decided> inDoubt;

    private volatile boolean closed;

    EventLoop(Scheduler scheduler, Store store, ClusterView cluster, InstantSource clock) {
        this.scheduler = scheduler;
        this.store = store;

        this.clock = clock;
        committed = store.load(cluster);
        acting = committed;
        // So that no two controllers count through the same numbers.
        revision = new AtomicLong(clock.millis() << 12);
        meter = new UseMeter(store.loadUse(), now());
    }

    /** What is added to it is stored with the loop's commits. */
    UseMeter meter() {
        return meter;
    }

    /** All are called on the loop's thread, in order, with what has been committed. */
    void connect(Launcher launcher, Consumer<Event> listener, Consumer<Notice> herald) {
        this.herald = herald;
        this.launcher = launcher;
        this.listener = listener;
    }

    void start() {
        thread.start();
    }

    /**
     * In place of {@link #start}: takes one turn on the caller's thread, and returns whether more
     * input waits.
     */
    boolean turn() {
        var _ = turn(_ -> inbox.poll());
        return !inbox.isEmpty();
    }

    /** The last committed state, from just before its actions: what agents may already know of. */
    SchedulerState acting() {
        return acting;
    }

    /** Changes after the snapshot does. */
    long revision() {
        return revision.get();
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
        return send(input, List.of(), "");
    }

    /**
     * The contents are stored with the input's events, if it has any, and so is a receipt for a
     * ticket that is not empty. The reply comes on the loop's thread.
     */
    CompletableFuture<Reply> send(Input input, List<Content> contents, String ticket) {
        return send(new Work(input, contents, ticket, () -> {}, new CompletableFuture<>()));
    }

    /**
     * {@code beforeActing} runs once the input is committed, after the actions of earlier ones and
     * before its own.
     */
    void send(Input input, Runnable beforeActing, CompletableFuture<Reply> reply) {
        var _ = send(new Work(input, List.of(), "", beforeActing, reply));
    }

    private CompletableFuture<Reply> send(Work work) {
        inbox.add(work);
        if (closed) {
            refuseWaiting();
        }
        return work.reply();
    }

    private void refuseWaiting() {
        for (Work work = inbox.poll(); work != null; work = inbox.poll()) {
            work.reply()
                    .completeExceptionally(
                            Status.UNAVAILABLE
                                    .withDescription("the instance is stopping")
                                    .asRuntimeException());
        }
    }

    private void run() {
        while (!closed) {
            if (!turn(this::await) && !closed) {
                Uninterruptibles.sleepUninterruptibly(PAUSE_AFTER_FAILURE);
            }
        }
    }

    private @Nullable Work await(Duration patience) {
        try {
            return closed ? null : inbox.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            // Nothing but closing ends the loop.
            return null;
        }
    }

    private List<Work> take(Source source, Duration patience) {
        List<Work> group = new ArrayList<>();
        int size = 0;
        for (Work work = source.next(patience);
                work != null;
                work = size < MAX_GROUP ? inbox.poll() : null) {
            group.add(work);
            size += size(work.input());
        }
        return group;
    }

    /** Jobs that come together count singly, or a run of batches would hold up every launch. */
    private static int size(Input input) {
        return switch (input) {
            case Input.Restricted restricted -> size(restricted.input());
            case Input.SubmitTogether together -> together.specs().size();
            default -> 1;
        };
    }

    private List<Work> nextGroup(Source source) {
        Optional<Instant> deadline = committed.nextDeadline();
        List<Work> group =
                take(
                        source,
                        inDoubt != null
                                ? Duration.ZERO
                                : deadline.map(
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
    private boolean turn(Source source) {
        List<Work> group = nextGroup(source);
        try {
            settleDoubt();
        } catch (RuntimeException failure) {
            refuse(group, failure);
            return false;
        }
        List<Decided> decided = new ArrayList<>();
        RecentPast past = new RecentPast(store.past());
        boolean allDecided = decide(group, past, decided);
        if (!decided.isEmpty() && decided.stream().allMatch(Decided::canWait)) {
            allDecided &= decide(take(source, LINGER), past, decided);
        }
        List<Event> events = new ArrayList<>();
        List<Content> contents = new ArrayList<>();
        List<Receipt> receipts = new ArrayList<>();
        for (Decided each : decided) {
            each.receipt().ifPresent(receipts::add);
            events.addAll(each.transition().events());
            contents.addAll(
                    each.transition().events().isEmpty() ? List.of() : each.work().contents());
        }
        List<MeasuredUse> uses = meter.due(events, now());
        try {
            if (!events.isEmpty() || !uses.isEmpty()) {
                store.commit(events, contents, receipts, uses, now());
            }
        } catch (RuntimeException failure) {
            inDoubt = decided;
            refuse(decided.stream().map(Decided::work).toList(), failure);
            return false;
        }
        // Launches go first, so that whoever sees a step running can already reach it on its hosts.
        acting = stateAfter(decided);
        for (Decided each : decided) {
            each.work().beforeActing().run();
            each.transition().actions().forEach(this::perform);
        }
        committed = acting;
        revision.addAndGet(events.isEmpty() ? 0 : 1);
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

    /** Reads the state back, and does those of the refused group's actions that it calls for. */
    private void settleDoubt() {
        if (inDoubt == null) {
            return;
        }
        List<Decided> refused = inDoubt;
        acting = store.load(committed.described()).withNewsOf(committed);
        inDoubt = null;
        for (Decided each : refused) {
            each.transition().actions().stream().filter(this::isCalledFor).forEach(this::perform);
        }
        committed = acting;
        // Whoever waits for a job looks at the state itself, so needless news does no harm.
        refused.stream()
                .flatMap(each -> each.transition().events().stream())
                .filter(
                        event ->
                                !(event instanceof Event.MemberRemoved removed
                                        && committed.ledger().view().contains(removed.hostName())))
                .forEach(listener);
    }

    private boolean isCalledFor(Action action) {
        Optional<Step> step =
                acting.step(action.step().id())
                        .filter(found -> found.activeHosts().contains(action.host()));
        return switch (action) {
            case Action.Launch _ -> step.isPresent();
            case Action.Stop _ ->
                    step.isPresent()
                            ? step.get().state() == State.COMPLETING
                            : acting.step(action.step().id()).isEmpty()
                                    && committed.step(action.step().id()).isPresent();
            case Action.Signal _, Action.Say _ -> false;
        };
    }

    private void refuse(List<Work> group, RuntimeException failure) {
        RuntimeException refusal = Calls.unsaved(failure);
        group.forEach(work -> work.reply().completeExceptionally(refusal));
    }

    /** Lets the group in hand finish. */
    @Override
    public void close() {
        closed = true;
        // A sender that sees the loop closed empties the inbox, and may take the wake-up with it.
        while (thread.isAlive()) {
            inbox.add(Work.timePassed());
            Uninterruptibles.joinUninterruptibly(thread, LINGER);
        }
        refuseWaiting();
        List<MeasuredUse> uses = meter.totals(committed);
        try {
            if (!uses.isEmpty()) {
                store.commit(List.of(), List.of(), List.of(), uses, now());
            }
        } catch (RuntimeException failure) {
            LOG.error("Cannot save the measured use of GPUs", failure);
        }
    }
}
