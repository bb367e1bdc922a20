package dev.berth.scheduler.job;

import java.util.Comparator;

/** Names one step of one run of a job. */
public record StepId(long job, int attempt, int number) implements Comparable<StepId> {
    /** The number of the step that runs a batch script. */
    public static final int BATCH = -1;

    private static final Comparator<StepId> ORDER =
            Comparator.comparingLong(StepId::job)
                    .thenComparingInt(StepId::attempt)
                    .thenComparingInt(StepId::number);

    @Override
    public int compareTo(StepId other) {
        return ORDER.compare(this, other);
    }

    /** As users write it: {@code 12.0} or {@code 12.batch}. */
    public String label() {
        return job + "." + (number == BATCH ? "batch" : Integer.toString(number));
    }
}
