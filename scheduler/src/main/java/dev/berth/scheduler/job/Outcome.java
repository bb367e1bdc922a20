package dev.berth.scheduler.job;

/**
 * How a job or a step ends.
 *
 * @param note what the state and the exit do not tell, such as a file that could not be opened
 */
public record Outcome(State state, Exit exit, String note) {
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
}
