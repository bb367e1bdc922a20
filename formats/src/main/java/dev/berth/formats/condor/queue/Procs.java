package dev.berth.formats.condor.queue;

import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;

import java.util.Collection;
import java.util.stream.Stream;

/**
 * Some of the procs that one record stands for. A waiting array stays one of these, however long it
 * is.
 */
public record Procs(Job job, Indices indices) {
    public static Procs all(Job job) {
        return new Procs(job, ProcId.procs(job));
    }

    public JobStatus status() {
        return JobStatus.of(job);
    }

    public ProcId first() {
        return new ProcId(job.family(), indices.first());
    }

    public Stream<ProcId> ids() {
        return indices.stream().mapToObj(proc -> new ProcId(job.family(), proc));
    }

    /** No more than the first {@code count}, which is positive. */
    public Procs limit(int count) {
        if (count >= indices.size()) {
            return this;
        }
        int last = indices.stream().skip(count - 1).findFirst().orElseThrow();
        return new Procs(job, indices.intersection(Indices.range(0, last, 1)));
    }

    public static long count(Collection<Procs> some) {
        return some.stream().mapToLong(procs -> procs.indices().size()).sum();
    }
}
