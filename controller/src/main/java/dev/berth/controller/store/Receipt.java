package dev.berth.controller.store;

import dev.berth.scheduler.job.StepId;

import java.time.Duration;

/**
 * What a submission became, kept for a while so that it can be repeated after a failover without
 * becoming a second job.
 *
 * @param ticket starts with the time that it was made, in milliseconds, so the old sort first
 */
public record Receipt(String ticket, StepId step) {
    static final String KIND = "receipt";

    /** Longer than any caller goes on repeating. */
    static final Duration LIFE = Duration.ofDays(2);
}
