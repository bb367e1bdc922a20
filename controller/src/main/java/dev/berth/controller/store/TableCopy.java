package dev.berth.controller.store;

import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;

/** Copies every row from one database to an empty one of the same format, of either kind. */
final class TableCopy {
    /** A row can hold a script of megabytes. */
    private static final int ROWS_AT_ONCE = 100;

    private TableCopy() {}

    /**
     * The source is read as of one moment, and the target gets all or nothing. One of them is a
     * SQLite file. The source's link is of no further use.
     */
    static void copy(Link source, Link target) {
        List<String> tables =
                (source.dialect().isShared() ? target : source)
                        .read(
                                handle ->
                                        handle.select(
                                                        "SELECT name FROM sqlite_master WHERE type"
                                                            + " = 'table' AND name NOT IN"
                                                            + " ('migration', 'leader') AND name"
                                                            + " NOT LIKE 'sqlite%'")
                                                .mapTo(String.class)
                                                .list());
        var _ =
                source.run(
                        from -> {
                            source.dialect().beginSnapshot(from.handle().getConnection());
                            return target.transact(
                                    to -> {
                                        target.dialect().excludeOthers(to.handle());
                                        // The one row of a database that no controller has led.
                                        to.handle().execute("DELETE FROM instance WHERE epoch = 0");
                                        for (String table : tables) {
                                            if (count(to.handle(), table) > 0) {
                                                throw new StoreException(
                                                        target.dialect().describe()
                                                                + " holds an instance's state"
                                                                + " already, and was left as it is."
                                                                + " Give an empty database with"
                                                                + " --db");
                                            }
                                            copyRows(
                                                    source.dialect(),
                                                    from.handle().getConnection(),
                                                    to.handle().getConnection(),
                                                    table);
                                            if (count(to.handle(), table)
                                                    != count(from.handle(), table)) {
                                                throw new StoreException(
                                                        "the copy of the table "
                                                                + table
                                                                + " does not have as many rows as"
                                                                + " the original");
                                            }
                                        }
                                        return tables;
                                    });
                        });
    }

    static long count(Handle handle, String table) {
        return handle.select("SELECT count(*) FROM " + table).mapTo(long.class).one();
    }

    private static void copyRows(Dialect source, Connection from, Connection to, String table) {
        try (Statement query = from.createStatement()) {
            query.setFetchSize(ROWS_AT_ONCE);
            try (ResultSet rows = query.executeQuery("SELECT * FROM " + table)) {
                insert(rows, to, table);
            }
        } catch (SQLException failure) {
            throw new StoreException(source.explain(failure));
        }
    }

    /** The same migrations made both tables, so their columns are in the same order. */
    private static void insert(ResultSet rows, Connection to, String table) throws SQLException {
        @Nullable Object[] values = new Object[rows.getMetaData().getColumnCount()];
        String places = String.join(", ", Collections.nCopies(values.length, "?"));
        KeptStatements batches = new KeptStatements(to);
        String insert = "INSERT INTO " + table + " VALUES (" + places + ")";
        for (long row = 1; rows.next(); row++) {
            for (int column = 0; column < values.length; column++) {
                values[column] = rows.getObject(column + 1);
            }
            batches.add(insert, values);
            if (row % ROWS_AT_ONCE == 0) {
                batches.flush();
            }
        }
        batches.flush();
    }
}
