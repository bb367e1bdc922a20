package dev.berth.formats.condor.classad;

/** The work that one evaluation may do. It counts steps, so every machine gives the same answer. */
final class Budget {
    static final int MAX_STEPS = 1_000_000;

    private static final int CHARACTERS_PER_STEP = 8;

    /** Ends the whole evaluation, so that isError() cannot turn a limit into an answer. */
    static final class SpentException extends RuntimeException {
        private static final long serialVersionUID = 1;

        SpentException() {
            super(null, null, false, false);
        }
    }

    private long left;

    Budget(int steps) {
        left = Math.min(steps, MAX_STEPS);
    }

    void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new SpentException();
        }
    }

    void spendOnText(long characters) {
        spend(characters / CHARACTERS_PER_STEP);
    }
}
