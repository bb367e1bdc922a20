package dev.berth.controller.store;

import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/**
 * Prepares each write once for its connection: SQLite takes as long to compile one as to run it.
 * For one thread.
 */
final class KeptStatements extends DefaultStatementBuilder {
    private final Map<String, PreparedStatement> kept = new HashMap<>();

    @Override
    public PreparedStatement create(Connection connection, String text, StatementContext context)
            throws SQLException {
        PreparedStatement statement = kept.get(text);
        if (statement == null) {
            statement = super.create(connection, text, context);
            if (text.startsWith("INSERT")) {
                kept.put(text, statement);
            }
        }
        return statement;
    }

    @Override
    public void close(Connection connection, String text, Statement statement) throws SQLException {
        if (!kept.containsValue(statement)) {
            super.close(connection, text, statement);
        }
    }

    /** The driver discards a statement that fails, so after a failure all are prepared anew. */
    void forget() {
        for (PreparedStatement statement : kept.values()) {
            try {
                statement.close();
            } catch (SQLException _) {
                // It repeats the failure that has been reported.
            }
        }
        kept.clear();
    }
}
