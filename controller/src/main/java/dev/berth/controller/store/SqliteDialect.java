package dev.berth.controller.store;

import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A SQLite file. Its write-ahead log lets reads go on beside commits. */
record SqliteDialect(Path file) implements Dialect {
    static final String DAMAGED = " is damaged";

    private static final int BUSY_MILLIS = 5000;

    /** With less room than this, a failure to write is put down to the disk's being full. */
    private static final long LITTLE_ROOM = 1 << 20;

    SqliteDialect {
        file = file.toAbsolutePath();
    }

    @Override
    public Connection connect(Purpose purpose, String label) throws SQLException {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        settings.setBusyTimeout(BUSY_MILLIS);
        settings.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(settings);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source.getConnection();
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public String describe() {
        return file.toString();
    }

    @Override
    public String translate(String script) {
        return script;
    }

    @Override
    public String tableQuery() {
        return "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?";
    }

    /** Every transaction here is the only writer from its start. */
    @Override
    public void excludeOthers(Handle transaction) {}

    @Override
    public void beginSnapshot(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("BEGIN DEFERRED");
        }
    }

    @Override
    public boolean isDisconnection(SQLException failure) {
        return false;
    }

    @Override
    public String explain(SQLException failure) {
        SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(failure.getErrorCode());
        boolean cannotWrite =
                code == SQLiteErrorCode.SQLITE_IOERR || code == SQLiteErrorCode.SQLITE_CANTOPEN;
        if (code == SQLiteErrorCode.SQLITE_FULL || (cannotWrite && hasLittleRoom())) {
            return "the disk that holds " + file + " is full. Free some space there";
        } else if (cannotWrite || code == SQLiteErrorCode.SQLITE_READONLY) {
            return "cannot read or write "
                    + file
                    + ". Check its permissions, its disk and its owner's quota";
        } else if (code == SQLiteErrorCode.SQLITE_CORRUPT
                || code == SQLiteErrorCode.SQLITE_NOTADB) {
            return file + DAMAGED + ". `berth restore` puts a backup in its place";
        } else if (code == SQLiteErrorCode.SQLITE_BUSY) {
            return "another program has locked " + file;
        }
        return file + ": " + failure.getMessage();
    }

    private boolean hasLittleRoom() {
        try {
            return Files.getFileStore(file.resolveSibling(".")).getUsableSpace() < LITTLE_ROOM;
        } catch (IOException _) {
            return false;
        }
    }
}
