package dev.berth.controller.store;

import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The writes that every job makes, each prepared once. Compiling one anew through JDBI costs
 * several times as much as running it. For one thread.
 */
final class KeptStatements {
    private final Connection connection;
    private final Map<String, PreparedStatement> kept = new HashMap<>();

    KeptStatements(Connection connection) {
        this.connection = connection;
    }

    /**
     * PostgreSQL's text cannot hold a NUL. A body keeps it; the column that repeats it does not.
     */
    static String storable(String text) {
        return text.replace('\0', '\uFFFD');
    }

    private static void bind(PreparedStatement statement, @Nullable Object... values)
            throws SQLException {
        for (int position = 0; position < values.length; position++) {
            Object value = values[position];
            statement.setObject(
                    position + 1, value instanceof String text ? storable(text) : value);
        }
    }

    /** Returns how many rows it changed. */
    int execute(String text, @Nullable Object... values) {
        try {
            return bound(text, values).executeUpdate();
        } catch (SQLException failure) {
            throw new UnableToExecuteStatementException(failure, null);
        }
    }

    /** Gathers a write for {@link #flush}. */
    void add(String text, @Nullable Object... values) {
        try {
            bound(text, values).addBatch();
        } catch (SQLException failure) {
            throw new UnableToExecuteStatementException(failure, null);
        }
    }

    void flush() {
        try {
            for (PreparedStatement statement : kept.values()) {
                statement.executeBatch();
            }
        } catch (SQLException failure) {
            // A batch's own message quotes the rows.
            throw new UnableToExecuteStatementException(
                    Objects.requireNonNullElse(failure.getNextException(), failure), null);
        }
    }

    boolean finds(String query, Object... values) throws SQLException {
        try (ResultSet rows = bound(query, values).executeQuery()) {
            return rows.next();
        }
    }

    private PreparedStatement bound(String text, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = kept.get(text);
        if (statement == null) {
            statement = connection.prepareStatement(text);
            kept.put(text, statement);
        }
        bind(statement, values);
        return statement;
    }
}
