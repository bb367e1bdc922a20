package dev.berth.controller.users;

import com.google.common.cache.CacheBuilder;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Lets each user call in a burst, then slows them to a steady rate, then refuses. Thread-safe. */
public final class CallRate {
    /** A user who has been quiet may make this long's calls at once. */
    private static final Duration BURST = Duration.ofSeconds(10);

    private static final Duration LONGEST_DELAY = Duration.ofSeconds(1);
    private static final Duration MOST_AHEAD = BURST.plus(LONGEST_DELAY);
    private static final int USERS_REMEMBERED = 100_000;

    /** When each user's calls so far would have been made, at the steady rate. */
    private final Map<Long, Instant> paidUntil =
            CacheBuilder.newBuilder().maximumSize(USERS_REMEMBERED).<Long, Instant>build().asMap();

    /** How long this call must wait; empty if it is refused. A rate of 0 is no limit. */
    public synchronized Optional<Duration> admit(long uid, long perSecond, Instant now) {
        if (perSecond == 0) {
            return Optional.of(Duration.ZERO);
        }
        Duration ahead = Duration.between(now, paidUntil.getOrDefault(uid, now));
        // Only a clock that was set back puts a user that far ahead.
        if (ahead.isNegative() || ahead.compareTo(MOST_AHEAD.multipliedBy(2)) > 0) {
            ahead = Duration.ZERO;
        }
        ahead = ahead.plusNanos(Duration.ofSeconds(1).toNanos() / perSecond);
        if (ahead.compareTo(MOST_AHEAD) > 0) {
            return Optional.empty();
        }
        paidUntil.put(uid, now.plus(ahead));
        return Optional.of(ahead.compareTo(BURST) > 0 ? ahead.minus(BURST) : Duration.ZERO);
    }
}
