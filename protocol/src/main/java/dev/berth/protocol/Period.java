package dev.berth.protocol;

import java.time.Duration;
import java.time.Instant;

/** A stretch of time that others are cut to. */
public record Period(Instant since, Instant until) {
    static final Period ALWAYS = new Period(Instant.MIN, Instant.MAX);

    /** How much of the time from start to end lies in it. */
    public double hoursOf(Instant start, Instant end) {
        Instant from = start.isAfter(since) ? start : since;
        Instant to = end.isBefore(until) ? end : until;
        return from.isBefore(to) ? Duration.between(from, to).toMillis() / 3_600_000.0 : 0;
    }
}
