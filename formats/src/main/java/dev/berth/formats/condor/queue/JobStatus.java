package dev.berth.formats.condor.queue;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;

/** Where a job stands, in the order of HTCondor's numbers. */
public enum JobStatus {
    IDLE('I'),
    RUNNING('R'),
    REMOVED('X'),
    COMPLETED('C'),
    HELD('H');

    /** Berth keeps no reason with a hold, and only people ask for one. */
    public static final String HOLD_REASON = "held at a user's request";

    static final int HOLD_CODE = 1;

    private final char letter;

    JobStatus(char letter) {
        this.letter = letter;
    }

    public static JobStatus of(Job job) {
        Outcome outcome = job.progress().outcome().orElse(null);
        if (outcome == null || outcome.state() == State.REQUEUED) {
            return job.spec().conditions().held()
                    ? HELD
                    : job.state() == State.PENDING ? IDLE : RUNNING;
        }
        // A failure with a note is not the program's own: it could not be started or watched.
        boolean exited =
                outcome.state() == State.COMPLETED
                        || (outcome.state() == State.FAILED && outcome.note().isEmpty());
        return !exited ? REMOVED : job.state().isFinal() ? COMPLETED : RUNNING;
    }

    /** Why a job that is {@link #REMOVED} did not run to its own end. */
    static String removeReason(Job job) {
        Outcome outcome = job.progress().outcome().orElseThrow();
        if (outcome.note().equals("by " + job.user().uid())) {
            return "removed by user " + job.user().name();
        }
        String cause =
                switch (outcome.state()) {
                    case TIMEOUT -> "it reached its time limit";
                    case DEADLINE -> "it could no longer end by its deadline";
                    case HOST_FAILED -> "its host failed";
                    case OUT_OF_MEMORY -> "it used more memory than its request_memory";
                    case PREEMPTED -> "it was preempted";
                    case FAILED -> "it failed";
                    case CANCELLED, PENDING, RUNNING, COMPLETING, COMPLETED, REQUEUED -> "removed";
                };
        return outcome.note().isEmpty() ? cause : cause + " (" + outcome.note() + ")";
    }

    int number() {
        return switch (this) {
            case IDLE -> 1;
            case RUNNING -> 2;
            case REMOVED -> 3;
            case COMPLETED -> 4;
            case HELD -> 5;
        };
    }

    char letter() {
        return letter;
    }
}
