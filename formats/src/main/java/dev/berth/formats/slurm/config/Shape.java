package dev.berth.formats.slurm.config;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A node's processors, as Slurm is told of them.
 *
 * @param cpus what Slurm schedules: the threads, or only the cores
 * @param isLaidOut whether sockets or cores were given, and not only a number of CPUs
 */
public record Shape(int sockets, int coresPerSocket, int threads, int cpus, boolean isLaidOut) {
    /** Empty if the line says nothing of processors. A report's Sockets= covers all boards. */
    static Optional<Shape> of(Statement line, boolean isReport) {
        int most = Hardware.MAX_CPUS;
        int cpus = line.number(most, "CPUs", "Procs", "CPUTot");
        int boards = isReport ? 1 : Math.max(1, line.number(most, "Boards"));
        int sockets = boards * line.number(most, "SocketsPerBoard", "Sockets");
        int cores = line.number(most, "CoresPerSocket");
        int threads = Math.max(1, line.number(most, "ThreadsPerCore"));
        boolean isLaidOut = sockets > 0 || cores > 0;
        if (!isLaidOut && cpus == 0) {
            return Optional.empty();
        }
        if (sockets == 0) {
            sockets = cores == 0 ? boards : Math.max(boards, cpus / (cores * threads));
        }
        if (cores == 0) {
            cores = Math.max(1, cpus / sockets / threads);
        }
        long all = (long) sockets * cores * threads;
        if (all > most) {
            throw line.fault("a host may have at most " + most + " CPUs, not " + all);
        }
        return Optional.of(
                new Shape(sockets, cores, threads, cpus == 0 ? (int) all : cpus, isLaidOut));
    }

    /** The shape of real cores. Slurm cannot describe uneven ones, so they become one socket. */
    public static Shape of(List<Core> cores) {
        Map<Integer, Long> sizes =
                cores.stream().collect(Collectors.groupingBy(Core::socket, Collectors.counting()));
        int sockets = Set.copyOf(sizes.values()).size() == 1 ? sizes.size() : 1;
        int threads = cores.stream().mapToInt(core -> core.cpus().size()).min().orElse(1);
        return new Shape(sockets, cores.size() / sockets, threads, cores.size() * threads, true);
    }

    public int cores() {
        return sockets * coresPerSocket;
    }

    /** Whether CPUs= is one of the totals that Slurm allows. */
    public boolean addsUp() {
        return cpus == cores() * threads || cpus == cores() || cpus == sockets;
    }

    /** How many of Slurm's CPUs a core is. */
    int cpusPerCore() {
        return cpus == cores() ? 1 : threads;
    }

    /** Slurm's numbers for the cores of these sockets. */
    IdSet coresOf(IdSet someSockets) {
        return IdSet.of(
                IntStream.range(0, cores())
                        .filter(core -> someSockets.contains(core / coresPerSocket))
                        .toArray());
    }

    /** The cores in the kernel's usual numbering. */
    public List<Core> usualCores() {
        return Hardware.builder().cores(sockets, coresPerSocket, threads).build().cores();
    }
}
