package dev.berth.scheduler;

import dev.berth.scheduler.WaitingJobs.Line;
import dev.berth.scheduler.WaitingJobs.Payer;
import dev.berth.scheduler.WaitingJobs.Ticket;
import dev.berth.scheduler.job.Job;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePSet;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Function;

/**
 * The order of the queue at one moment. Priority is counted in minutes of waiting: a job's age,
 * plus a head start for its fair share and its quality of service, less its nice value. Age has no
 * cap, so nothing waits for ever. For one thread.
 */
public final class Priorities {
    private static final long MINUTE = 60_000;

    /** The parts of a job's priority, in minutes. */
    public record Priority(long age, long fairShare, long quality, long nice) {
        public long total() {
            return age + fairShare + quality - nice;
        }
    }

    private record Cursor(Ticket ticket, long headStart, Iterator<Ticket> rest) {}

    private final SchedulerState state;
    private final Instant now;
    private final Map<Payer, Long> headStarts = new HashMap<>();
    private @Nullable FairShare fairShare;

    public Priorities(SchedulerState state, Instant now) {
        this.state = state;
        this.now = now;
    }

    public Priority of(Job job) {
        Payer payer = Payer.of(job);
        return new Priority(
                age(job, now),
                fairShareMinutes(payer),
                state.policy().quality(payer.quality()).priority(),
                job.spec().conditions().nice());
    }

    /** The minutes for which it has waited, or did, since it could first have started. */
    public static long age(Job job, Instant now) {
        return job.eligible().isEmpty()
                ? 0
                : Math.max(
                        0,
                        (job.progress().started().orElse(now).toEpochMilli()
                                        - job.eligible().get().toEpochMilli())
                                / MINUTE);
    }

    /** The job at the head of the queue for the cluster's own hardware. */
    public Optional<Long> first() {
        Iterator<Long> heads = heads(state.waiting(""));
        return heads.hasNext() ? Optional.of(heads.next()) : Optional.empty();
    }

    /** The jobs that compete for the cluster's own hardware, best first. */
    public Iterator<Long> queue() {
        return all(state.waiting(""));
    }

    private long fairShareMinutes(Payer payer) {
        if (fairShare == null) {
            fairShare = new FairShare(state, now);
        }
        return Math.round(
                fairShare.factor(payer.account())
                        * Setting.FAIR_SHARE_WEIGHT.in(state.cluster()).toMinutes());
    }

    private long headStart(Payer payer) {
        return headStarts.computeIfAbsent(
                payer,
                _ ->
                        MINUTE
                                * (fairShareMinutes(payer)
                                        + state.policy().quality(payer.quality()).priority()));
    }

    /** The first of each group, best first. */
    Iterator<Long> heads(WaitingJobs waiting) {
        return ordered(waiting, Line::heads);
    }

    Iterator<Long> all(WaitingJobs waiting) {
        return ordered(waiting, Line::all);
    }

    /** Whether one job comes before another, which need not be in the queue. */
    boolean isAhead(Job one, Job other) {
        long lead =
                Payer.of(one).equals(Payer.of(other))
                        ? 0
                        : headStart(Payer.of(one)) - headStart(Payer.of(other));
        return Ticket.of(one).earlierBy(lead).compareTo(Ticket.of(other)) < 0;
    }

    private Iterator<Long> ordered(WaitingJobs waiting, Function<Line, TreePSet<Ticket>> tickets) {
        PriorityQueue<Cursor> cursors = new PriorityQueue<>(Comparator.comparing(Cursor::ticket));
        waiting.lines()
                .forEach(
                        (payer, line) ->
                                advance(
                                        cursors,
                                        waiting.lines().size() == 1 ? 0 : headStart(payer),
                                        tickets.apply(line).iterator()));
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !cursors.isEmpty();
            }

            @Override
            public Long next() {
                Cursor first = cursors.remove();
                advance(cursors, first.headStart(), first.rest());
                return first.ticket().id();
            }
        };
    }

    private static void advance(
            PriorityQueue<Cursor> cursors, long headStart, Iterator<Ticket> rest) {
        if (rest.hasNext()) {
            cursors.add(new Cursor(rest.next().earlierBy(headStart), headStart, rest));
        }
    }
}
