package dev.berth.scheduler.job;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How a step ended on one host, or on several together.
 *
 * @param failures the tasks that did not succeed, at most {@link #MAX_FAILURES} and worst first
 * @param problem why tasks could not be started or watched; empty if they could
 * @param lost whether the processes vanished without a record
 * @param launchFailed whether the host could not start them, through no fault of the job
 * @param outOfMemory whether the kernel killed one of its processes for want of memory
 */
public record Report(
        List<TaskFailure> failures,
        Duration cpuTime,
        long peakMemoryKib,
        String problem,
        boolean lost,
        boolean launchFailed,
        boolean outOfMemory,
        Instant ended) {
    public static final int MAX_FAILURES = 256;
    public static final Report NOTHING =
            new Report(List.of(), Duration.ZERO, 0, "", false, false, Instant.EPOCH);

    /** A task that ended badly. */
    public record TaskFailure(int rank, Exit exit) {}

    public Report {
        failures =
                failures.stream()
                        .sorted(
                                Comparator.<TaskFailure>comparingInt(
                                                failure -> -failure.exit().shellStatus())
                                        .thenComparingInt(TaskFailure::rank))
                        .limit(MAX_FAILURES)
                        .toList();
    }

    /** Of a step that had memory enough. */
    public Report(
            List<TaskFailure> failures,
            Duration cpuTime,
            long peakMemoryKib,
            String problem,
            boolean lost,
            boolean launchFailed,
            Instant ended) {
        this(failures, cpuTime, peakMemoryKib, problem, lost, launchFailed, false, ended);
    }

    public static Report lost(String problem, Instant time) {
        return new Report(List.of(), Duration.ZERO, 0, problem, true, false, time);
    }

    public static Report failedLaunch(String problem, Instant time) {
        return new Report(List.of(), Duration.ZERO, 0, problem, true, true, time);
    }

    /** The worst of the tasks' exits. A lost step counts as having failed. */
    public Exit exit() {
        return failures.isEmpty() ? new Exit(lost ? 1 : 0, 0) : failures.getFirst().exit();
    }

    public Report plus(Report other) {
        List<TaskFailure> all = new ArrayList<>(failures);
        all.addAll(other.failures);
        return new Report(
                all,
                cpuTime.plus(other.cpuTime),
                Math.max(peakMemoryKib, other.peakMemoryKib),
                problem.isEmpty() ? other.problem : problem,
                lost || other.lost,
                launchFailed || other.launchFailed,
                outOfMemory || other.outOfMemory,
                ended.isAfter(other.ended) ? ended : other.ended);
    }

    /** The outcome of a step that nobody stopped. */
    public Outcome outcome() {
        State state =
                outOfMemory
                        ? State.OUT_OF_MEMORY
                        : exit().isSuccess() ? State.COMPLETED : State.FAILED;
        return new Outcome(lost ? State.HOST_FAILED : state, exit(), problem);
    }
}
