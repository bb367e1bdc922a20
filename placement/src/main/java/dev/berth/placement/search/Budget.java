package dev.berth.placement.search;

/** A count of steps. A search that spends it all is unwound by {@link Spent}. */
final class Budget {
    /** Carries no stack trace: it is an outcome, not a fault. */
    static final class Spent extends RuntimeException {
        Spent() {
            super(null, null, false, false);
        }
    }

    private long left;

    Budget(long steps) {
        left = steps;
    }

    void step() {
        spend(1);
    }

    void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw new Spent();
        }
    }
}
