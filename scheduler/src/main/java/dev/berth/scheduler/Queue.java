package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;

import org.pcollections.TreePMap;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The jobs that have not ended, and the indexes that follow from them alone. Immutable. */
record Queue(
        TreePMap<Long, Job> jobs,
        WaitingJobs waiting,
        ActiveArrays arrays,
        Dependents dependents,
        long lastJobId) {
    static Queue after(long lastJobId) {
        return new Queue(
                TreePMap.empty(), WaitingJobs.NONE, ActiveArrays.NONE, Dependents.NONE, lastJobId);
    }

    Queue with(Job job) {
        Job before = jobs.get(job.id());
        TreePMap<Long, Job> all =
                job.state().isFinal() ? jobs.minus(job.id()) : jobs.plus(job.id(), job);
        ActiveArrays parts = arrays.with(job);
        boolean full = parts.of(job.family()).isFull();
        WaitingJobs line = before != null && competes(before) ? waiting.minus(before) : waiting;
        if (full != arrays.of(job.family()).isFull()) {
            for (long id : parts.of(job.family()).waiting()) {
                Job part = Objects.requireNonNull(all.get(id));
                line = full || !competes(part) ? line.minus(part) : line.plus(part);
            }
        }
        return new Queue(
                all,
                competes(job) && !full ? line.plus(job) : line,
                parts,
                dependents.replace(before, job),
                Math.max(lastJobId, job.id()));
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
