package dev.berth.placement.view;

import dev.berth.placement.hardware.IdSet;

import java.util.List;

/**
 * One process of a job.
 *
 * @param cpus the CPUs that are its own; empty if the host's cores are unsaid
 * @param affinity the CPUs to pin it to: its own, unless the request pins otherwise
 * @param devices the devices to steer it to, in the host's order
 * @param memoryNodes the NUMA nodes to hold its memory to; empty if the request did not ask
 */
public record Task(int rank, IdSet cpus, IdSet affinity, List<String> devices, IdSet memoryNodes) {
    public Task {
        devices = List.copyOf(devices);
    }
}
