package dev.berth.controller.notify;

import java.time.Duration;
import java.util.List;

/**
 * How much a receiver is put up with.
 *
 * @param waiting the most messages that wait for it
 * @param timeout for one answer
 * @param pauses before each further try of one message
 * @param atClose for what still waits when the instance stops
 */
record Patience(int waiting, Duration timeout, List<Duration> pauses, Duration atClose) {
    static final Patience USUAL =
            new Patience(
                    10_000,
                    Duration.ofSeconds(10),
                    List.of(Duration.ofSeconds(1), Duration.ofSeconds(5), Duration.ofSeconds(25)),
                    Duration.ofSeconds(2));
}
