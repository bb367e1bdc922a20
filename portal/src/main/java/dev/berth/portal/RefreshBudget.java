package dev.berth.portal;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Keeps open pages from slowing the scheduler. Their refreshes, all together, get a small share of
 * one core; past that they are told that nothing has changed, and ask again. Thread-safe.
 */
final class RefreshBudget {
    /**
     * Sent by a page that is refreshing itself: the revision that it shows, or nothing if it is
     * old.
     */
    static final String HEADER = "Berth-Revision";

    private static final long SHARE_OF_A_CORE = 30;
    private static final long MOST_SAVED = Duration.ofMillis(500).toNanos();

    private final LongSupplier nanos;
    private long saved = MOST_SAVED;
    private long counted;

    RefreshBudget(LongSupplier nanos) {
        this.nanos = nanos;
        counted = nanos.getAsLong();
    }

    /** Returns whether the work was done. */
    boolean spendOn(Runnable work) {
        if (add(0) <= 0) {
            return false;
        }
        long began = nanos.getAsLong();
        try {
            work.run();
            return true;
        } finally {
            var _ = add(began - nanos.getAsLong());
        }
    }

    private synchronized long add(long amount) {
        long now = nanos.getAsLong();
        saved = Math.min(MOST_SAVED, saved + (now - counted) / SHARE_OF_A_CORE) + amount;
        counted = now;
        return saved;
    }
}
