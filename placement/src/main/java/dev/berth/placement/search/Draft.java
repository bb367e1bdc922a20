package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import java.util.BitSet;

/** A task that is being laid out. */
final class Draft {
    final BitSet cpus = new BitSet();

    /** The positions of the devices that are its own or are shared by all tasks. */
    final BitSet devices = new BitSet();

    /** The zones of its CPUs. */
    long zones;

    /** The socket of its first CPU. */
    int socket;

    void add(Topology topology, int zone, int cpu) {
        socket = zones == 0 ? topology.zone(zone).socket() : socket;
        zones |= 1L << zone;
        cpus.set(cpu);
    }
}
