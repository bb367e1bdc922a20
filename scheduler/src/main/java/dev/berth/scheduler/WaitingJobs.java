package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.policy.Account;

import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The jobs that compete for hardware. Those of one account and quality of service form a line,
 * whose order time does not change. Within a line, jobs that ask alike form a group: if its first
 * cannot start, none of it can, so a pass costs one search a group however long the queue is.
 * Immutable.
 *
 * @param shapes how many groups ask for each
 */
record WaitingJobs(PMap<Payer, Line> lines, PMap<Request.Shape, Integer> shapes) {
    static final WaitingJobs NONE = new WaitingJobs(HashTreePMap.empty(), HashTreePMap.empty());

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
            if (since != other.since) {
                return Long.compare(since, other.since);
            }
            return family != other.family
                    ? Long.compare(family, other.family)
                    : Long.compare(id, other.id);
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

    /** For loading many jobs at once. */
    static final class Builder {
        private record Draft(List<Ticket> all, IdentityHashMap<Likeness, List<Ticket>> groups) {}

        private final Map<Payer, Draft> drafts = new HashMap<>();

        /** With one instance of each, the groups' keys need no comparing. */
        private final Map<Likeness, Likeness> likenesses = new HashMap<>();

        void add(Job job) {
            Ticket ticket = Ticket.of(job);
            Draft draft =
                    drafts.computeIfAbsent(
                            Payer.of(job),
                            _ -> new Draft(new ArrayList<>(), new IdentityHashMap<>()));
            draft.all().add(ticket);
            draft.groups()
                    .computeIfAbsent(
                            likenesses.computeIfAbsent(Likeness.of(job), first -> first),
                            _ -> new ArrayList<>())
                    .add(ticket);
        }

        WaitingJobs build() {
            Map<Payer, Line> lines = new HashMap<>();
            Map<Request.Shape, Integer> shapes = new HashMap<>();
            drafts.forEach(
                    (payer, draft) -> {
                        List<Ticket> heads = new ArrayList<>();
                        Map<Likeness, TreePSet<Ticket>> groups = new HashMap<>();
                        draft.groups()
                                .forEach(
                                        (likeness, tickets) -> {
                                            TreePSet<Ticket> group = Trees.set(tickets);
                                            groups.put(likeness, group);
                                            heads.add(group.first());
                                            shapes.merge(likeness.shape(), 1, Integer::sum);
                                        });
                        lines.put(
                                payer,
                                new Line(
                                        Trees.set(draft.all()),
                                        Trees.set(heads),
                                        HashTreePMap.from(groups)));
                    });
            return new WaitingJobs(HashTreePMap.from(lines), HashTreePMap.from(shapes));
        }
    }

    WaitingJobs plus(Job job) {
        Ticket ticket = Ticket.of(job);
        return change(job, tickets -> tickets.plus(ticket));
    }

    WaitingJobs minus(Job job) {
        Ticket ticket = Ticket.of(job);
        return change(job, tickets -> tickets.minus(ticket));
    }

    private WaitingJobs change(Job job, UnaryOperator<TreePSet<Ticket>> change) {
        Payer payer = Payer.of(job);
        Likeness likeness = Likeness.of(job);
        Line before = lines.getOrDefault(payer, Line.EMPTY);
        Line line = before.change(likeness, change);
        return new WaitingJobs(
                line.all().isEmpty() ? lines.minus(payer) : lines.plus(payer, line),
                counted(likeness.shape(), line.groups().size() - before.groups().size()));
    }

    private PMap<Request.Shape, Integer> counted(Request.Shape shape, int more) {
        if (more == 0) {
            return shapes;
        }
        int groups = shapes.getOrDefault(shape, 0) + more;
        return groups == 0 ? shapes.minus(shape) : shapes.plus(shape, groups);
    }
}
