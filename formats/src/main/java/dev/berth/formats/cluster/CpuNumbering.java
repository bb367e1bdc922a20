package dev.berth.formats.cluster;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The common ways in which firmware numbers CPUs. */
enum CpuNumbering {
    /** Every core's first thread, socket by socket, and then every core's second. */
    THREADS_LAST,
    /** A core's threads are neighbours, as on POWER and in many virtual machines. */
    THREADS_ADJACENT,
    /** As the first, but neighbouring numbers are on different sockets. */
    SOCKETS_ALTERNATE;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The cores by their lowest CPU, with a NUMA node to each socket. */
    List<Core> cores(int sockets, int coresPerSocket, int threads) {
        int count = sockets * coresPerSocket;
        List<Core> cores = new ArrayList<>();
        for (int core = 0; core < count; core++) {
            int socket = core / coresPerSocket;
            int[] cpus = new int[threads];
            for (int thread = 0; thread < threads; thread++) {
                cpus[thread] =
                        switch (this) {
                            case THREADS_LAST -> core + thread * count;
                            case THREADS_ADJACENT -> core * threads + thread;
                            case SOCKETS_ALTERNATE ->
                                    (core % coresPerSocket) * sockets + socket + thread * count;
                        };
            }
            cores.add(new Core(socket, socket, IdSet.of(cpus)));
        }
        cores.sort(Comparator.comparingInt(core -> core.cpus().first()));
        return cores;
    }
}
