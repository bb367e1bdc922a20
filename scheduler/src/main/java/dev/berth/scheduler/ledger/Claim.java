package dev.berth.scheduler.ledger;

import dev.berth.placement.view.Placement;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Exact resources for an interval.
 *
 * @param end when it will have been given up, with the time to clear it; empty if it has no limit.
 *     Only a release frees it
 * @param parent the claim that it is carved from; empty if it is carved from the cluster
 */
public record Claim(
        Holder holder,
        Placement placement,
        Instant start,
        Optional<Instant> end,
        Optional<Holder> parent) {
    /**
     * What the calendar allows after a time limit, for processes to be stopped and their end
     * reported.
     */
    public static final Duration CLEARING = Duration.ofSeconds(15);

    /**
     * Past every real time. Claims with no limit are laid out after it, oldest first, so that
     * hardware can be kept for a job that waits for them without any dated claim counting on their
     * end.
     */
    public static final Instant UNDATED = Instant.parse("9000-01-01T00:00:00Z");

    /** False for a plan that waits for a job with no time limit. */
    public boolean isDated() {
        return start.isBefore(UNDATED);
    }

    /** Its place in the order of ends. */
    long endMillis() {
        return end.isPresent()
                ? end.get().toEpochMilli()
                : UNDATED.toEpochMilli() + start.toEpochMilli();
    }
}
