package dev.berth.scheduler.job;

/**
 * How a job or a step ends.
 *
 * @param note what the state and the exit do not tell, such as a file that could not be opened
 */
public record Outcome(State state, Exit exit, String note) {
    private static final String PREEMPTED_FOR = "for job ";

    public Outcome {
        if (!state.isFinal()) {
            throw new IllegalArgumentException(state + " is not an outcome");
        }
    }

    public static Outcome of(State state, String note) {
        return new Outcome(state, Exit.SUCCESS, note);
    }

    public Outcome withExit(Exit exit) {
        return new Outcome(state, exit, note);
    }

    /** Of a job that gives way to another. */
    public static Outcome preempted(long winner, boolean runsAgain) {
        return of(runsAgain ? State.REQUEUED : State.PREEMPTED, PREEMPTED_FOR + winner);
    }

    /** Why it was stopped: the state, but a preemption is one even if the job runs again. */
    public State cause() {
        return state == State.REQUEUED && note.startsWith(PREEMPTED_FOR) ? State.PREEMPTED : state;
    }
}
