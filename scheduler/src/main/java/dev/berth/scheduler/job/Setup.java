package dev.berth.scheduler.job;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * What a host prepares around a step's tasks.
 *
 * @param limits the submitter's soft limits in the kernel's units, or {@link #UNLIMITED}
 * @param terminal the first size of a terminal that is task 0's three streams; the other tasks'
 *     relayed streams are then /dev/null
 * @param servesPmi whether the tasks can find each other through PMI
 * @param reportsBinding whether each task says which CPUs it is bound to
 * @param inputRank the only task that is given the input; empty for all
 * @param waitAfterFirstExit how long the other tasks may run once one has exited
 * @param image the container image that the tasks run in; empty for none
 */
public record Setup(
        Map<Limit, Long> limits,
        Optional<TerminalSize> terminal,
        boolean servesPmi,
        boolean reportsBinding,
        OptionalInt inputRank,
        Optional<Duration> waitAfterFirstExit,
        String image) {
    public static final long UNLIMITED = -1;
    public static final Setup NONE = ofLimits(Map.of());

    /** The resource limits that follow a job, by Slurm's names for them. */
    public enum Limit {
        CPU(0),
        FSIZE(1),
        DATA(2),
        STACK(3),
        CORE(4),
        RSS(5),
        NPROC(6),
        NOFILE(7),
        MEMLOCK(8),
        AS(9);

        private final int number;

        Limit(int number) {
            this.number = number;
        }

        /** Linux's RLIMIT_ constant. */
        public int number() {
            return number;
        }
    }

    /** In characters; zero where the caller's terminal does not know. */
    public record TerminalSize(int rows, int columns) {
        private static final int MAX = 0xffff;

        public TerminalSize {
            if (rows < 0 || columns < 0 || rows > MAX || columns > MAX) {
                throw new IllegalArgumentException("no terminal is " + rows + " by " + columns);
            }
        }
    }

    public Setup {
        limits = Collections.unmodifiableMap(new TreeMap<>(limits));
        if (inputRank.orElse(0) < 0) {
            throw new IllegalArgumentException("a task's rank cannot be negative");
        }
    }

    /** With nothing else prepared. */
    public static Setup ofLimits(Map<Limit, Long> limits) {
        return new Setup(
                limits, Optional.empty(), false, false, OptionalInt.empty(), Optional.empty(), "");
    }

    public Setup in(String image) {
        return new Setup(
                limits, terminal, servesPmi, reportsBinding, inputRank, waitAfterFirstExit, image);
    }
}
