package dev.berth.formats.slurm.config;

import dev.berth.formats.host.Cores;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.IdSet;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Translates between the kernel's CPU numbers and Slurm's, which count cores from 0, socket by
 * socket and within a socket NUMA node by NUMA node.
 */
public final class CoreNumbers {
    private final List<Core> cores;

    public CoreNumbers(List<Core> cores) {
        this.cores = Cores.bySocketAndNode(cores);
    }

    public int count() {
        return cores.size();
    }

    /** Whether every one of these is the number of a core. */
    public boolean covers(IdSet numbers) {
        return numbers.next(cores.size()) < 0;
    }

    /** Slurm's numbers for the cores that hold any of the kernel's CPUs. */
    public IdSet coresOf(IdSet cpus) {
        return where(core -> core.cpus().intersects(cpus));
    }

    /** Slurm's numbers for every core of the sockets that these cores are on. */
    public IdSet wholeSockets(IdSet numbers) {
        IdSet sockets =
                IdSet.of(
                        numbers.stream()
                                .filter(number -> number < cores.size())
                                .map(number -> cores.get(number).socket())
                                .toArray());
        return where(core -> sockets.contains(core.socket()));
    }

    private IdSet where(Predicate<Core> test) {
        return IdSet.of(
                IntStream.range(0, cores.size()).filter(at -> test.test(cores.get(at))).toArray());
    }
}
