package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;

import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The jobs that have not ended, and the indexes that follow from them alone. Immutable.
 *
 * @param waiting for each lease, and under no name for the cluster itself
 * @param inLease the jobs that name each lease
 * @param backlogs by uid
 */
record Queue(
        TreePMap<Long, Job> jobs,
        TreePMap<String, WaitingJobs> waiting,
        PMap<String, TreePSet<Long>> inLease,
        ActiveArrays arrays,
        Dependents dependents,
        PMap<Long, Backlog> backlogs,
        long lastJobId) {
    static Queue after(long lastJobId) {
        return new Queue(
                TreePMap.empty(),
                TreePMap.empty(),
                HashTreePMap.empty(),
                ActiveArrays.NONE,
                Dependents.NONE,
                HashTreePMap.empty(),
                lastJobId);
    }

    /** Makes the queue that {@link #with} would, reading each job just once. */
    static final class Builder {
        private final List<Map.Entry<Long, Job>> jobs = new ArrayList<>();
        private final List<Job> elements = new ArrayList<>();
        private final Map<String, WaitingJobs.Builder> waiting = new HashMap<>();
        private final Map<Long, Backlog> backlogs = new HashMap<>();
        private PMap<String, TreePSet<Long>> inLease = HashTreePMap.empty();
        private Dependents dependents = Dependents.NONE;
        private long lastId = Long.MIN_VALUE;

        void add(Job job) {
            if (job.id() <= lastId || job.state().isFinal()) {
                throw new IllegalArgumentException(
                        "job " + job.id() + " is out of order, or has ended");
            }
            lastId = job.id();
            jobs.add(Map.entry(job.id(), job));
            if (job.part().isPresent()) {
                // Whether its array is throttled is known only at the end.
                elements.add(job);
            } else {
                line(job);
            }
            backlogs.compute(
                    job.user().uid(),
                    (_, backlog) -> (backlog == null ? Backlog.NONE : backlog).plus(job.spec()));
            inLease = fileInLease(inLease, job, true);
            dependents = dependents.replace(null, job);
        }

        private void line(Job job) {
            if (competes(job)) {
                waiting.computeIfAbsent(job.spec().lease(), _ -> new WaitingJobs.Builder())
                        .add(job);
            }
        }

        Queue build(long lastJobId) {
            ActiveArrays arrays = ActiveArrays.of(elements);
            for (Job job : elements) {
                if (!arrays.of(job.family()).isFull()) {
                    line(job);
                }
            }
            Map<String, WaitingJobs> lines = new HashMap<>();
            waiting.forEach((scope, builder) -> lines.put(scope, builder.build()));
            return new Queue(
                    Trees.map(jobs),
                    TreePMap.from(lines),
                    inLease,
                    arrays,
                    dependents,
                    HashTreePMap.from(backlogs),
                    Math.max(lastJobId, lastId));
        }
    }

    Queue with(Job job) {
        Job before = jobs.get(job.id());
        TreePMap<Long, Job> all =
                job.state().isFinal() ? jobs.minus(job.id()) : jobs.plus(job.id(), job);
        ActiveArrays parts = arrays.with(job);
        boolean full = parts.of(job.family()).isFull();
        TreePMap<String, WaitingJobs> lines =
                before != null && competes(before) ? file(waiting, before, false) : waiting;
        if (full != arrays.of(job.family()).isFull()) {
            for (long id : parts.of(job.family()).waiting()) {
                Job part = Objects.requireNonNull(all.get(id));
                lines = file(lines, part, !full && competes(part));
            }
        }
        return new Queue(
                all,
                competes(job) && !full ? file(lines, job, true) : lines,
                fileInLease(
                        before == null ? inLease : fileInLease(inLease, before, false),
                        job,
                        !job.state().isFinal()),
                parts,
                dependents.replace(before, job),
                backlogsWith(before, job),
                Math.max(lastJobId, job.id()));
    }

    private PMap<Long, Backlog> backlogsWith(@Nullable Job before, Job job) {
        long uid = job.user().uid();
        Backlog backlog = backlogs.getOrDefault(uid, Backlog.NONE);
        backlog = before == null ? backlog : backlog.minus(before.spec());
        backlog = job.state().isFinal() ? backlog : backlog.plus(job.spec());
        return backlog.records() == 0 ? backlogs.minus(uid) : backlogs.plus(uid, backlog);
    }

    private static TreePMap<String, WaitingJobs> file(
            TreePMap<String, WaitingJobs> lines, Job job, boolean add) {
        WaitingJobs before = lines.getOrDefault(job.spec().lease(), WaitingJobs.NONE);
        WaitingJobs after = add ? before.plus(job) : before.minus(job);
        return after.lines().isEmpty()
                ? lines.minus(job.spec().lease())
                : lines.plus(job.spec().lease(), after);
    }

    private static PMap<String, TreePSet<Long>> fileInLease(
            PMap<String, TreePSet<Long>> filed, Job job, boolean add) {
        String lease = job.spec().lease();
        if (lease.isEmpty()) {
            return filed;
        }
        TreePSet<Long> before = filed.getOrDefault(lease, TreePSet.empty());
        TreePSet<Long> after = add ? before.plus(job.id()) : before.minus(job.id());
        return after.isEmpty() ? filed.minus(lease) : filed.plus(lease, after);
    }

    private static boolean competes(Job job) {
        return job.state() == State.PENDING && job.obstacle().isEmpty();
    }

    /** Those that wait come first. */
    List<Job> jobs(JobTarget target) {
        ActiveArrays.Parts parts = arrays.of(target.id());
        Stream<Long> ids =
                target instanceof JobTarget.One || parts.isEmpty()
                        ? Stream.of(target.id())
                        : Stream.concat(parts.waiting().stream(), parts.started().stream());
        return ids.flatMap(id -> Stream.ofNullable(jobs.get(id))).filter(target::touches).toList();
    }
}
