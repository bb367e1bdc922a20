package dev.berth.scheduler.job;

import java.util.Comparator;

/** Names one step of one run of a job. */
public record StepId(long job, int attempt, int number) implements Comparable<StepId> {
    /** The number of the step that runs a batch script. */
    public static final int BATCH = -1;

    /** Stands for a job that only holds hardware. No step has it. */
    public static final int HOLDING = -2;

    public static final int PROLOG = -3;
    public static final int EPILOG = -4;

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
        return job
                + "."
                + switch (number) {
                    case BATCH -> "batch";
                    case HOLDING -> "extern";
                    case PROLOG -> "prolog";
                    case EPILOG -> "epilog";
                    default -> Integer.toString(number);
                };
    }

    /** Whether it runs the site's prolog or epilog, which users neither see nor signal. */
    public boolean isSiteScript() {
        return number == PROLOG || number == EPILOG;
    }
}
