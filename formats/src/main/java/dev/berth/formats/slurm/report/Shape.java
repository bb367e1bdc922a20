package dev.berth.formats.slurm.report;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostView;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** A host's processors as Slurm counts them. */
record Shape(long sockets, long coresPerSocket, long threadsPerCore) {
    static Shape of(HostView host) {
        Hardware hardware = host.host().hardware();
        int cores = hardware.cores().size();
        long sockets =
                Math.max(1, hardware.cores().stream().mapToInt(Core::socket).distinct().count());
        return new Shape(sockets, cores / sockets, hardware.cpus().size() / Math.max(1, cores));
    }

    /** Slurm numbers CPUs by socket, then core, then thread, whatever the kernel calls them. */
    static IdSet renumbered(Hardware hardware, IdSet cpus) {
        List<Core> cores = new ArrayList<>(hardware.cores());
        cores.sort(Comparator.comparingInt(Core::socket));
        BitSet numbers = new BitSet();
        int number = 0;
        for (Core core : cores) {
            for (int cpu : core.cpus().toArray()) {
                numbers.set(number++, cpus.contains(cpu));
            }
        }
        return IdSet.copyOf(numbers);
    }
}
