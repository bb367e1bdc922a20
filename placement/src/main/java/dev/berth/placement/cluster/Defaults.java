package dev.berth.placement.cluster;

import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;

import java.util.ArrayList;
import java.util.List;

/**
 * What a request gets where it is silent. A number is 0 when it is not set.
 *
 * @param added clauses added to every request that has none on the same subject
 * @param cpusPerGpu for a GPU job that names no CPUs
 * @param proportionalCpus failing that, such a job gets its cards' part of their local cores, as
 *     far as they are free
 * @param memoryPerGpuMib for a GPU job that names no memory
 * @param memoryPerCpuMib failing that, for any job that names no memory
 * @param memoryPerHostMib failing that
 * @param proportionalMemory failing that, a job gets the same part of the host's memory as it has
 *     of the cores, as far as it is free
 */
public record Defaults(
        Request added,
        int cpusPerGpu,
        boolean proportionalCpus,
        long memoryPerGpuMib,
        long memoryPerCpuMib,
        long memoryPerHostMib,
        boolean proportionalMemory) {
    public static final Defaults NONE = new Defaults(Request.EMPTY, 0, false, 0, 0, 0, false);

    public Defaults {
        if (cpusPerGpu < 0 || memoryPerGpuMib < 0 || memoryPerCpuMib < 0 || memoryPerHostMib < 0) {
            throw new IllegalArgumentException("a default cannot be negative");
        }
    }

    public Defaults withAdded(Request added) {
        return new Defaults(
                added,
                cpusPerGpu,
                proportionalCpus,
                memoryPerGpuMib,
                memoryPerCpuMib,
                memoryPerHostMib,
                proportionalMemory);
    }

    public Defaults withProportional(boolean cpus, boolean memory) {
        return new Defaults(
                added,
                cpusPerGpu,
                cpus,
                memoryPerGpuMib,
                memoryPerCpuMib,
                memoryPerHostMib,
                memory);
    }

    /** These defaults, with {@code general} for CPUs or for memory if these say nothing of them. */
    public Defaults over(Defaults general) {
        Defaults cpus = cpusPerGpu > 0 || proportionalCpus ? this : general;
        Defaults memory =
                memoryPerGpuMib > 0
                                || memoryPerCpuMib > 0
                                || memoryPerHostMib > 0
                                || proportionalMemory
                        ? this
                        : general;
        List<Clause> clauses = new ArrayList<>(general.added.clauses());
        clauses.addAll(added.clauses());
        return new Defaults(
                new Request(clauses),
                cpus.cpusPerGpu,
                cpus.proportionalCpus,
                memory.memoryPerGpuMib,
                memory.memoryPerCpuMib,
                memory.memoryPerHostMib,
                memory.proportionalMemory);
    }
}
