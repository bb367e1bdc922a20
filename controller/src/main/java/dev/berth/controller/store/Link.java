package dev.berth.controller.store;

import com.google.common.base.Throwables;

import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * One connection, made when first needed and again after any failure. The database's failures leave
 * it as {@link StoreException}. Thread-safe: callers take turns.
 */
final class Link implements AutoCloseable {
    /** The open connection, for the length of one piece of work. */
    record Session(Handle handle, KeptStatements statements) {}

    interface Work<T> {
        T on(Session session) throws SQLException;
    }

    private final Dialect dialect;
    private final Jdbi connections;
    private final Lock turn = new ReentrantLock();
    private volatile @Nullable Session session;
    private volatile @Nullable String closedBecause;

    Link(Dialect dialect, Dialect.Purpose purpose, String label) {
        this.dialect = dialect;
        ConnectionFactory factory = () -> dialect.connect(purpose, label);
        connections = Jdbi.create(factory);
    }

    Dialect dialect() {
        return dialect;
    }

    <T> T read(Function<Handle, T> query) {
        return run(open -> query.apply(open.handle()));
    }

    /** All or nothing. The work may run twice, the first time to no effect. */
    <T> T transact(Work<T> work) {
        return run(
                open -> {
                    Connection connection = open.handle().getConnection();
                    connection.setAutoCommit(false);
                    T result = work.on(open);
                    try {
                        // This commits. After commit(), SQLite's driver would begin another
                        // transaction.
                        connection.setAutoCommit(true);
                    } catch (SQLException failure) {
                        if (dialect.isShared()) {
                            throw StoreException.unknownOutcome(dialect.explain(failure));
                        }
                        throw failure;
                    }
                    return result;
                });
    }

    /** A connection may have died while it was idle, so work that finds it dead gets a new one. */
    <T> T run(Work<T> work) {
        turn.lock();
        try {
            while (true) {
                boolean wasOpen = session != null;
                try {
                    return work.on(open());
                } catch (SQLException | RuntimeException failure) {
                    // Which also rolls back, whatever state the failure left the transaction in.
                    disconnect();
                    SQLException cause = sqlCause(failure);
                    if (!wasOpen || !dialect.isDisconnection(cause)) {
                        throw new StoreException(dialect.explain(cause));
                    }
                }
            }
        } finally {
            turn.unlock();
        }
    }

    /** Throws the failure itself if it is not the database's. */
    private static SQLException sqlCause(Exception failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof SQLException found) {
                return found;
            }
        }
        throw (RuntimeException) failure;
    }

    private Session open() {
        Session open = session;
        if (open == null && closedBecause == null) {
            Handle handle = connections.open();
            open = new Session(handle, new KeptStatements(handle.getConnection()));
            session = open;
        }
        if (open == null || closedBecause != null) {
            throw new StoreException(String.valueOf(closedBecause));
        }
        return open;
    }

    private void disconnect() {
        Session open = session;
        session = null;
        try {
            if (open != null) {
                open.handle().getConnection().close();
            }
        } catch (SQLException _) {
            // It has gone already.
        }
    }

    /** Refuses all further work with this reason, and cuts short any that waits for a server. */
    void refuse(String reason) {
        closedBecause = reason;
        Session open = session;
        try {
            if (open != null && dialect.isShared()) {
                open.handle().getConnection().abort(Runnable::run);
            }
        } catch (SQLException _) {
            // It has gone already.
        }
    }

    @Override
    public void close() {
        turn.lock();
        try {
            closedBecause = Objects.requireNonNullElse(closedBecause, "the instance is stopping");
            disconnect();
        } finally {
            turn.unlock();
        }
    }
}
