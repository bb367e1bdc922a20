package dev.berth.placement.search;

import dev.berth.placement.index.Topology;
import dev.berth.placement.index.Zone;
import dev.berth.placement.request.Quantity;

/**
 * How a host's cores are cut up for a job. A <i>slot</i> is the least that a task can take: one
 * CPU, unless tasks per core are limited.
 *
 * @param cpus in one slot
 * @param threads the most that may be used of a core
 * @param perCore the most slots in a core
 */
record Slots(int cpus, int threads, int perCore) {
    static Slots of(Topology topology, Clauses clauses) {
        int limit = clauses.count(Quantity.THREADS_PER_CORE);
        int threads = limit > 0 ? limit : Integer.MAX_VALUE;
        int tasks = clauses.count(Quantity.TASKS_PER_CORE);
        if (tasks == 0) {
            return new Slots(1, threads, Integer.MAX_VALUE);
        }
        int fewest = threads;
        for (int zone = 0; zone < topology.zoneCount(); zone++) {
            fewest = Math.min(fewest, topology.zone(zone).threads());
        }
        return new Slots(Math.max(1, fewest / tasks), threads, tasks);
    }

    int inCoreOf(Zone zone) {
        return Math.min(perCore, Math.min(threads, zone.threads()) / cpus);
    }

    int neededFor(int taskCpus) {
        return Math.ceilDiv(taskCpus, cpus);
    }
}
