package dev.berth.placement.search;

import java.util.List;

/**
 * What a job needs from one host.
 *
 * @param devices how many for each of the demand's asks
 * @param cpus in all; if they do not divide evenly, some tasks get one more than the others
 * @param memoryMib 0 if none or all is wanted
 */
record Part(int tasks, List<Integer> devices, int gpus, long cpus, long memoryMib) {
    int cpusPerTask() {
        return (int) (cpus / tasks);
    }

    /** How many tasks get the one more CPU. */
    int largerTasks() {
        return (int) (cpus % tasks);
    }
}
