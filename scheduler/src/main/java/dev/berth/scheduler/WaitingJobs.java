package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.policy.Account;

import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The jobs that compete for hardware. Those of one account and quality of service form a line,
 * whose order time does not change. Within a line, jobs that ask alike form a group: if its first
 * cannot start, none of it can, so a pass costs one search a group however long the queue is.
 * Immutable.
 */
record WaitingJobs(PMap<Payer, Line> lines) {
    static final WaitingJobs NONE = new WaitingJobs(HashTreePMap.empty());

    record Payer(Account account, String quality) {
        static Payer of(Job job) {
            return new Payer(Account.of(job), job.spec().label(JobSpec.Label.QOS));
        }
    }

    record Likeness(Request.Shape shape, Optional<Duration> timeLimit) {
        static Likeness of(Job job) {
            return new Likeness(job.spec().request().shape(), job.spec().timeLimit());
        }
    }

    /** A place in a line: the lower, the sooner. {@code since} is in milliseconds. */
    record Ticket(long since, long family, long id) implements Comparable<Ticket> {
        private static final Comparator<Ticket> ORDER =
                Comparator.comparingLong(Ticket::since)
                        .thenComparingLong(Ticket::family)
                        .thenComparingLong(Ticket::id);

        /** Before all others, so that what is cleared for a job goes to it. */
        private static final long FRONT = Long.MIN_VALUE / 2;

        static Ticket of(Job job) {
            long since =
                    job.eligible().orElse(job.progress().submitted()).toEpochMilli()
                            + Duration.ofMinutes(job.spec().conditions().nice()).toMillis();
            return new Ticket(job.marks().preempting() ? FRONT : since, job.family(), job.id());
        }

        Ticket earlierBy(long millis) {
            return new Ticket(since - millis, family, id);
        }

        @Override
        public int compareTo(Ticket other) {
            return ORDER.compare(this, other);
        }
    }

    /** {@code heads} has the first of each group. */
    record Line(
            TreePSet<Ticket> all, TreePSet<Ticket> heads, PMap<Likeness, TreePSet<Ticket>> groups) {
        static final Line EMPTY =
                new Line(TreePSet.empty(), TreePSet.empty(), HashTreePMap.empty());

        Line change(Likeness likeness, UnaryOperator<TreePSet<Ticket>> change) {
            TreePSet<Ticket> before = groups.getOrDefault(likeness, TreePSet.empty());
            TreePSet<Ticket> after = change.apply(before);
            TreePSet<Ticket> others = before.isEmpty() ? heads : heads.minus(before.first());
            return after.isEmpty()
                    ? new Line(change.apply(all), others, groups.minus(likeness))
                    : new Line(
                            change.apply(all),
                            others.plus(after.first()),
                            groups.plus(likeness, after));
        }
    }

    WaitingJobs plus(Job job) {
        return change(job, tickets -> tickets.plus(Ticket.of(job)));
    }

    WaitingJobs minus(Job job) {
        return change(job, tickets -> tickets.minus(Ticket.of(job)));
    }

    private WaitingJobs change(Job job, UnaryOperator<TreePSet<Ticket>> change) {
        Payer payer = Payer.of(job);
        Line line = lines.getOrDefault(payer, Line.EMPTY).change(Likeness.of(job), change);
        return new WaitingJobs(line.all().isEmpty() ? lines.minus(payer) : lines.plus(payer, line));
    }
}
