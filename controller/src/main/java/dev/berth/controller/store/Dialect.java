package dev.berth.controller.store;

import org.jdbi.v3.core.Handle;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** One database, and all in which its kind differs from the other. */
interface Dialect {
    /** What a connection is for, which settles how long it may wait. */
    enum Purpose {
        /** Small statements, of which a late answer is as bad as none. */
        COORDINATION,
        /** A leader's reads and writes. */
        WORK,
        /** Migrations and copies, which take as long as the data asks. */
        BULK
    }

    static Dialect of(String location) {
        return Database.isUrl(location)
                ? new PostgresDialect(PostgresUrl.parse(location, System.getenv()))
                : new SqliteDialect(Path.of(location));
    }

    /** The label names the connection to the server's other clients. */
    Connection connect(Purpose purpose, String label) throws SQLException;

    /** Whether it is a server, which several controllers may use and whose answers can be lost. */
    boolean isShared();

    /** Without any password. */
    String describe();

    /** A migration, which is written for SQLite, in this database's words. */
    String translate(String script);

    /** Selects a row if the table named by its one parameter exists. */
    String tableQuery();

    /** Keeps others from changing the schema or filling the database until the transaction ends. */
    void excludeOthers(Handle transaction);

    /** Makes all reads on this connection, from now on, see one moment. They hold up no writer. */
    void beginSnapshot(Connection connection) throws SQLException;

    /** Whether the connection has gone, so that a new one might do better. */
    boolean isDisconnection(SQLException failure);

    /** The cause and the likely fix, for users. */
    String explain(SQLException failure);
}
