package dev.berth.controller.store;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One controller's time as the leader. Once it has ended, nothing can be read or written by it. */
public final class Term implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Term.class);

    private final Optional<LeaderRow> row;
    private final Link writing;
    private final Link reading;
    private final SqlStore store;
    private final History history;
    private final Registry registry;
    private final CompletableFuture<Void> lost = new CompletableFuture<>();
    private final AtomicBoolean ended = new AtomicBoolean();

    Term(Dialect dialect, long epoch, Optional<LeaderRow> row) {
        this.row = row;
        String label = row.map(LeaderRow::holder).orElse(Database.LABEL);
        writing = new Link(dialect, Dialect.Purpose.WORK, label);
        reading = new Link(dialect, Dialect.Purpose.WORK, label);
        Writer writer = new Writer(writing, epoch, this::lose);
        store = new SqlStore(writer);
        history = new History(reading);
        registry = new SqlRegistry(writing, Optional.of(writer));
        row.ifPresent(held -> held.keep(this::lose));
    }

    public Store store() {
        return store;
    }

    public History history() {
        return history;
    }

    public Registry registry() {
        return registry;
    }

    public boolean hasActiveJobsOrLeases() {
        return store.hasActiveJobsOrLeases();
    }

    /**
     * Completes, on a thread of its own, when another has taken over, the row could not be renewed
     * in time, or a commit's outcome is unknown. Closing does not complete it.
     */
    public CompletableFuture<Void> lost() {
        return lost;
    }

    void lose(String reason) {
        if (ended.compareAndSet(false, true)) {
            row.ifPresent(LeaderRow::stopRenewing);
            writing.refuse(reason);
            reading.refuse(reason);
            // Whoever listens may well wait for the thread that found out.
            Thread.ofPlatform()
                    .name("term-lost")
                    .daemon()
                    .start(
                            () -> {
                                LOG.warn("No longer leading: {}", reason);
                                lost.complete(null);
                            });
        }
    }

    /** Resigns. */
    @Override
    public void close() {
        try (writing;
                reading) {
            if (ended.compareAndSet(false, true)) {
                store.sweepAll();
            }
        } catch (StoreException failure) {
            LOG.warn("Cannot remove the scripts of ended jobs: {}", failure.getMessage());
        } finally {
            row.ifPresent(LeaderRow::resign);
        }
    }
}
