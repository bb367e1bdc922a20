package dev.berth.kubernetes;

import io.fabric8.kubernetes.client.KubernetesClientException;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Work that is done when asked for and now and then besides, and again if it fails. */
final class Chore {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(1);

    interface Work {
        void run() throws InterruptedException;
    }

    private final String purpose;
    private final Duration leastPause;
    private final Duration longestPause;
    private final Semaphore wanted = new Semaphore(0);

    /** {@code purpose} completes "Cannot". Requests within the least pause are served together. */
    Chore(String purpose, Duration leastPause, Duration longestPause) {
        this.purpose = purpose;
        this.leastPause = leastPause;
        this.longestPause = longestPause;
    }

    void ask() {
        wanted.release();
    }

    /** Until the thread is interrupted. */
    void repeat(Work work) throws InterruptedException {
        String lastTrouble = "";
        while (true) {
            wanted.drainPermits();
            try {
                work.run();
                lastTrouble = "";
                Thread.sleep(leastPause);
                var _ = wanted.tryAcquire(longestPause.toMillis(), TimeUnit.MILLISECONDS);
            } catch (RuntimeException failure) {
                if (!Thread.currentThread().isInterrupted()
                        && !Failures.words(failure).equals(lastTrouble)) {
                    lastTrouble = Failures.words(failure);
                    LOG.warn(
                            "Cannot {}: {}",
                            purpose,
                            lastTrouble,
                            failure instanceof KubernetesClientException ? null : failure);
                }
                Thread.sleep(AFTER_A_FAILURE);
            }
        }
    }
}
