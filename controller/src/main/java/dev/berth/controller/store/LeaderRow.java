package dev.berth.controller.store;

import com.google.common.util.concurrent.Uninterruptibles;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * One controller's hold on the row that says who leads a shared database. The row only settles when
 * a takeover may happen. What makes one safe is the fencing number, which {@link Writer} checks.
 */
final class LeaderRow {
    static final Duration LIFETIME = Duration.ofSeconds(3);
    private static final Duration RENEWAL = Duration.ofMillis(500);
    private static final String NOW =
            "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";

    private final String holder = "berth " + UUID.randomUUID();
    private final Link link;
    private final CountDownLatch released = new CountDownLatch(1);

    /** By this process's monotonic clock, the row is ours until then at least. */
    private volatile long heldUntil;

    private volatile String trouble = "this controller was held up for too long to keep the lead";

    LeaderRow(Dialect dialect) {
        link = new Link(dialect, Dialect.Purpose.COORDINATION, holder);
    }

    static Optional<String> liveAddress(Link link) {
        return link.read(
                handle ->
                        handle.select("SELECT address FROM leader WHERE expires > " + NOW)
                                .mapTo(String.class)
                                .findOne());
    }

    /** The label of this term's connections, by which a successor finds them. */
    String holder() {
        return holder;
    }

    /** Returns the new fencing number, unless another holds the row. */
    OptionalLong take(String address) {
        OptionalLong epoch = OptionalLong.empty();
        try {
            epoch =
                    link.read(
                            handle -> {
                                // No timeout ends a session whose client stopped halfway through a
                                // message.
                                handle.execute(
                                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity,"
                                            + " leader WHERE application_name = holder AND holder"
                                            + " <> '' AND usename = current_user AND pid <>"
                                            + " pg_backend_pid() AND expires <= "
                                                + NOW);
                                heldUntil = System.nanoTime() + LIFETIME.toNanos();
                                return handle.select(
                                                "WITH taken AS (UPDATE leader SET holder = ?,"
                                                        + " address = ?, expires = ? + "
                                                        + NOW
                                                        + " WHERE expires <= "
                                                        + NOW
                                                        + " RETURNING 1) UPDATE instance SET epoch"
                                                        + " = epoch + 1 WHERE EXISTS (SELECT 1 FROM"
                                                        + " taken) RETURNING epoch",
                                                holder,
                                                address,
                                                LIFETIME.toMillis())
                                        .mapTo(long.class)
                                        .findOne()
                                        .map(OptionalLong::of)
                                        .orElse(OptionalLong.empty());
                            });
            return epoch;
        } finally {
            if (epoch.isEmpty()) {
                link.close();
            }
        }
    }

    /** Renews the row until it is released, and says why if it is lost. */
    void keep(Consumer<String> lose) {
        // Not virtual threads, which a burst of commands could keep waiting. The second is needed
        // because the first can be stuck on a silent server.
        Thread.ofPlatform().name("leader-renewal").daemon().start(() -> renew(lose));
        Thread.ofPlatform().name("leader-expiry").daemon().start(() -> watch(lose));
    }

    private void renew(Consumer<String> lose) {
        while (!Uninterruptibles.awaitUninterruptibly(released, RENEWAL)) {
            long asked = System.nanoTime();
            try {
                // A renewal that a crash forgets does no harm, so it need not wait for the disk.
                int rows =
                        link.read(
                                handle ->
                                        handle.execute(
                                                "UPDATE leader SET expires = ? + "
                                                        + NOW
                                                        + " WHERE holder = ? AND expires > "
                                                        + NOW
                                                        + " AND set_config('synchronous_commit',"
                                                        + " 'off', true) = 'off'",
                                                LIFETIME.toMillis(),
                                                holder));
                if (rows == 0) {
                    lose.accept("this controller's lead ran out, and another may have taken over");
                    return;
                }
                heldUntil = asked + LIFETIME.toNanos();
            } catch (StoreException failure) {
                trouble = String.valueOf(failure.getMessage());
            }
        }
    }

    private void watch(Consumer<String> lose) {
        while (!Uninterruptibles.awaitUninterruptibly(
                released, heldUntil - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            if (heldUntil - System.nanoTime() <= 0) {
                lose.accept(trouble);
                return;
            }
        }
    }

    void stopRenewing() {
        released.countDown();
    }

    /** Gives the row up, if it may still be ours, so that a standby need not wait for it. */
    void resign() {
        stopRenewing();
        try (link) {
            if (heldUntil - System.nanoTime() > 0) {
                var _ =
                        link.read(
                                handle ->
                                        handle.execute(
                                                "UPDATE leader SET expires = 0 WHERE holder = ?",
                                                holder));
            } else {
                link.refuse(trouble);
            }
        } catch (StoreException _) {
            // It runs out by itself.
        }
    }
}
