package dev.berth.formats.condor.queue;

import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;

import java.util.Locale;

/** HTCondor's name for one job: an array's id and an index, or a job's id and 0. */
public record ProcId(long cluster, int proc) {
    /** The procs that a record stands for. */
    public static Indices procs(Job job) {
        return job.part().map(ArrayPart::indices).orElseGet(() -> Indices.of(0));
    }

    public String label() {
        return cluster + "." + proc;
    }

    /** As the log and the analysis write it: {@code 012.003}. */
    public String padded() {
        return String.format(Locale.ROOT, "%03d.%03d", cluster, proc);
    }
}
