package dev.berth.scheduler.policy;

import java.time.Duration;
import java.util.Optional;

/**
 * A quality of service, or QOS.
 *
 * @param priority its head start, in minutes of waiting; may be negative
 * @param preemptible whether its jobs give way to those of a higher priority, where the site allows
 *     preemption
 */
public record Quality(String name, int priority, boolean preemptible, Optional<Duration> maxTime) {
    /** That of a job which names none. It exists without being defined. */
    public static final String NORMAL = "normal";

    public static Quality plain(String name) {
        return new Quality(name, 0, false, Optional.empty());
    }
}
