package dev.berth.controller.store;

/** The database could not do what was asked. The message is a sentence for users. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean outcomeUnknown;

    StoreException(String message) {
        this(message, false);
    }

    private StoreException(String message, boolean outcomeUnknown) {
        super(message);
        this.outcomeUnknown = outcomeUnknown;
    }

    static StoreException unknownOutcome(String message) {
        return new StoreException(message, true);
    }

    /** Whether a write may have been saved after all, so that repeating it could do it twice. */
    public boolean isOutcomeUnknown() {
        return outcomeUnknown;
    }
}
