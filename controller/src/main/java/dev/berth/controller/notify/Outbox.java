package dev.berth.controller.notify;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.formats.text.Texts;
import dev.berth.scheduler.Notice;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Delivers to one receiver in order, on a thread that exists only while there is work. Adding never
 * waits. Thread-safe.
 */
final class Outbox implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final Duration IDLE = Duration.ofMinutes(1);

    /** One try at one message. */
    interface Delivery {
        void attempt() throws IOException, InterruptedException;
    }

    /** A failure that another try would not mend. */
    static final class Rejected extends IOException {
        Rejected(String reason) {
            super(reason);
        }
    }

    private final String name;
    private final Patience patience;
    private final ThreadPoolExecutor worker;
    private final AtomicLong dropped = new AtomicLong();

    /**
     * Those dropped for lack of room that the log has not heard of. The worker tells it, so that
     * whoever adds never writes.
     */
    private final AtomicLong overflow = new AtomicLong();

    Outbox(String name, Patience patience) {
        this.name = name;
        this.patience = patience;
        worker =
                new ThreadPoolExecutor(
                        1,
                        1,
                        IDLE.toSeconds(),
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(patience.waiting()),
                        Thread.ofPlatform().name(name).daemon().factory(),
                        (_, _) -> {
                            dropped.incrementAndGet();
                            overflow.incrementAndGet();
                        });
        worker.allowCoreThreadTimeOut(true);
    }

    void add(Notice about, Delivery delivery) {
        worker.execute(() -> deliver(about, delivery));
    }

    long dropped() {
        return dropped.get();
    }

    private void deliver(Notice about, Delivery delivery) {
        try {
            for (Duration pause : patience.pauses()) {
                try {
                    delivery.attempt();
                    return;
                } catch (Rejected rejection) {
                    throw rejection;
                } catch (IOException _) {
                    logOverflow();
                    Thread.sleep(pause);
                }
            }
            delivery.attempt();
        } catch (IOException | RuntimeException failure) {
            LOG.warn(
                    "The {} missed '{}' ({} dropped in all): {}",
                    name,
                    NoticeWords.headline(about),
                    dropped.incrementAndGet(),
                    Texts.printable(reason(failure)));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            logOverflow();
        }
    }

    private static String reason(Exception failure) {
        return failure instanceof Rejected
                ? String.valueOf(failure.getMessage())
                : Throwables.getRootCause(failure).toString();
    }

    private void logOverflow() {
        long count = overflow.getAndSet(0);
        if (count > 0) {
            LOG.warn(
                    "The {} missed {} events, because {} were already waiting for it ({} dropped in"
                            + " all)",
                    name,
                    count,
                    patience.waiting(),
                    dropped.get());
        }
    }

    @Override
    public void close() {
        worker.shutdown();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(worker, patience.atClose())) {
            int count = worker.getActiveCount() + worker.shutdownNow().size();
            LOG.warn(
                    "The {} missed {} events, because the instance stopped ({} dropped in all)",
                    name,
                    count,
                    dropped.addAndGet(count));
        }
    }
}
