package dev.berth.scheduler.lease;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * When a lease is wanted.
 *
 * @param earliest empty for now
 * @param latestEnd with this it takes the earliest slot that ends in time; without, it starts at
 *     {@code earliest} or not at all
 */
public record Timing(Duration length, Optional<Instant> earliest, Optional<Instant> latestEnd) {
    /** How far ahead the calendar goes. */
    public static final Duration HORIZON = Duration.ofDays(3 * 366);

    public Timing {
        if (!length.isPositive() || length.compareTo(HORIZON) > 0) {
            throw new IllegalArgumentException("a lease lasts from a moment to three years");
        }
    }

    public static Timing now(Duration length) {
        return new Timing(length, Optional.empty(), Optional.empty());
    }

    public Instant firstStart(Instant now) {
        return earliest.filter(now::isBefore).orElse(now);
    }

    /** Empty if it is to start now, whenever that is. */
    public Optional<Instant> lastStart() {
        return latestEnd.map(end -> end.minus(length)).or(() -> earliest);
    }
}
