package dev.berth.scheduler.job;

/** The signals that Berth itself sends or acts on, by their numbers on Linux. */
public final class Signals {
    public static final int HANG_UP = 1;
    public static final int INTERRUPT = 2;
    public static final int KILL = 9;
    public static final int TERMINATE = 15;
    public static final int MAX = 64;

    private Signals() {}
}
