package dev.berth.cli.daemon;

/**
 * A daemon's place in its cluster. While it is open, it keeps the daemon's channel on the leader.
 */
interface Seat extends AutoCloseable {
    /** The daemon's own; none if it runs no jobs. */
    Hosts hosts();

    /** Whether it is the only controller there can be, so that its hosts need not join. */
    boolean isAlone();

    /** Such as "started a personal instance on 3 emulated hosts with 10 GPUs". */
    String summary();

    @Override
    void close();
}
