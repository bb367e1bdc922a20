package dev.berth.controller.store;

import com.google.common.base.Throwables;

import org.jdbi.v3.core.Handle;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;

/** A database on a PostgreSQL server. The driver is not loaded until the first connection. */
record PostgresDialect(PostgresUrl url) implements Dialect {
    /** "berth" in ASCII. */
    private static final long SCHEMA_LOCK = 0x6265727468L;

    /** In seconds; 0 is no limit. */
    private record Timeouts(int lock, int statement, int idleInTransaction, int socket) {}

    @Override
    public Connection connect(Purpose purpose, String label) throws SQLException {
        Timeouts timeouts =
                switch (purpose) {
                    case COORDINATION -> new Timeouts(1, 2, 3, 3);
                    case WORK -> new Timeouts(5, 30, 3, 35);
                    case BULK -> new Timeouts(60, 0, 30, 600);
                };
        Properties properties = url.properties();
        properties.setProperty("ApplicationName", label);
        properties.setProperty("connectTimeout", "2");
        properties.setProperty("socketTimeout", Integer.toString(timeouts.socket()));
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("reWriteBatchedInserts", "true");
        // The server's details quote rows, which may hold secrets.
        properties.setProperty("logServerErrorDetail", "false");
        if (url.jdbc().contains(",")) {
            properties.setProperty("targetServerType", "primary");
        }
        Connection connection = DriverManager.getConnection(url.jdbc(), properties);
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    """
                    SET lock_timeout = '%ss'; SET statement_timeout = '%ss';
                    SET idle_in_transaction_session_timeout = '%ss';
                    SET default_transaction_isolation = 'read committed';
                    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
                    """
                            .formatted(
                                    timeouts.lock(),
                                    timeouts.statement(),
                                    timeouts.idleInTransaction()));
            requireUnicode(statement);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    /** In any other, one job's name could fail the commit of a whole group. */
    private static void requireUnicode(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery("SHOW server_encoding")) {
            if (row.next() && !Set.of("UTF8", "SQL_ASCII").contains(row.getString(1))) {
                throw new SQLException(
                        "its encoding is "
                                + row.getString(1)
                                + ". Make one with: createdb -E UTF8 -T template0");
            }
        }
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public String describe() {
        return url.toString();
    }

    @Override
    public String translate(String script) {
        return script.replace(" INTEGER PRIMARY KEY", " BIGINT PRIMARY KEY")
                .replace(" BLOB", " BYTEA")
                .replace(" WITHOUT ROWID", "");
    }

    @Override
    public String tableQuery() {
        return "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?";
    }

    @Override
    public void excludeOthers(Handle transaction) {
        transaction.execute("SELECT pg_advisory_xact_lock(?)", SCHEMA_LOCK);
    }

    @Override
    public void beginSnapshot(Connection connection) throws SQLException {
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        connection.setAutoCommit(false);
    }

    @Override
    public boolean isDisconnection(SQLException failure) {
        String state = state(failure);
        return state.startsWith("08") || state.startsWith("57P") || state.equals("25P03");
    }

    private static String state(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }

    @Override
    public String explain(SQLException failure) {
        String said =
                String.valueOf(failure.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("^(ERROR|FATAL|PANIC): ", "");
        String state = state(failure);
        Throwable root = Throwables.getRootCause(failure);
        String cause;
        if (state.equals("28P01")) {
            cause = "refused the user or the password";
        } else if (state.equals("08004") && said.contains("password")) {
            cause = "wants a password. Give it in the URL, in ~/.pgpass or in PGPASSWORD";
        } else if (state.equals("3D000")) {
            cause = "does not exist. Make it with createdb";
        } else if (state.equals("53100")) {
            cause = "has a full disk. Free some space on its server";
        } else if (state.equals("42501")) {
            cause = "refused: " + said + ". Make this user its owner";
        } else if (root instanceof UnknownHostException) {
            cause = "cannot be reached: its host's name is not known";
        } else if (root instanceof SocketTimeoutException) {
            cause = "cannot be reached: it does not answer";
        } else if (isDisconnection(failure)) {
            cause =
                    "cannot be reached: "
                            + (root instanceof IOException && root.getMessage() != null
                                    ? root.getMessage()
                                    : said)
                            + ". Check that its server is up at that address";
        } else {
            cause = "refused: " + said;
        }
        return "the database " + url + " " + cause;
    }
}
