package dev.berth.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.function.LongSupplier;

/** The time that some work took on this thread. */
record Figure(long count, long wallNanos, long cpuNanos) {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** Repeats the work for so many seconds of this thread's CPU. It returns how much it did. */
    static Figure of(double seconds, LongSupplier work) {
        long wall = System.nanoTime();
        long cpu = THREADS.getCurrentThreadCpuTime();
        long count = 0;
        do {
            count += work.getAsLong();
        } while (THREADS.getCurrentThreadCpuTime() - cpu < seconds * 1e9);
        return new Figure(count, System.nanoTime() - wall, THREADS.getCurrentThreadCpuTime() - cpu);
    }

    double perSecond() {
        return count * 1e9 / wallNanos;
    }

    double microseconds() {
        return wallNanos / 1e3 / count;
    }

    double cpuMicroseconds() {
        return cpuNanos / 1e3 / count;
    }
}
