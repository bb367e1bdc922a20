package dev.berth.scheduler.policy;

import java.time.Duration;
import java.time.Instant;

/**
 * What an account's ended jobs and leases have used, in weighted CPU-seconds, as it stood at a
 * time.
 */
public record Charge(Account account, double amount, Instant time) {
    public double decayedTo(Instant now, Duration halfLife) {
        return halfLife.isZero() || !now.isAfter(time)
                ? amount
                : amount
                        * StrictMath.pow(
                                0.5,
                                (double) Duration.between(time, now).toMillis()
                                        / halfLife.toMillis());
    }
}
