package dev.berth.controller.store;

import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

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

    void execute(String text, @Nullable Object... values) {
        try {
            PreparedStatement statement = kept.get(text);
            if (statement == null) {
                statement = connection.prepareStatement(text);
                kept.put(text, statement);
            }
            for (int position = 0; position < values.length; position++) {
                statement.setObject(position + 1, values[position]);
            }
            statement.executeUpdate();
        } catch (SQLException failure) {
            // The driver has discarded it.
            kept.remove(text);
            throw new UnableToExecuteStatementException(failure, null);
        }
    }
}
