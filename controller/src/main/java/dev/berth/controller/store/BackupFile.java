package dev.berth.controller.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.berth.formats.BadInputException;

import org.jdbi.v3.core.Handle;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;

/**
 * What makes a SQLite file a backup: a mark in its header, and a table that says when it was taken.
 */
final class BackupFile {
    private static final byte[] SQLITE = "SQLite format 3\0".getBytes(US_ASCII);

    /** "Bert" in ASCII, as the file's application id. */
    private static final int MARK = 0x42657274;

    // Offsets in SQLite's header.
    private static final int PAGE_SIZE = 16;
    private static final int PAGE_COUNT = 28;
    private static final int APPLICATION_ID = 68;
    private static final int HEADER_BYTES = 100;

    private BackupFile() {}

    /** Leaves it as one file, without a write-ahead log. */
    static void seal(Handle copy, Instant taken) {
        copy.execute("CREATE TABLE backup (taken BIGINT NOT NULL)");
        copy.execute("INSERT INTO backup (taken) VALUES (?)", taken.toEpochMilli());
        copy.execute("PRAGMA application_id = " + MARK);
        var _ = copy.select("PRAGMA journal_mode = DELETE").mapTo(String.class).one();
    }

    /** Makes a copy of a backup an ordinary database, and returns when the backup was taken. */
    static Instant unseal(Handle copy) {
        long taken = copy.select("SELECT taken FROM backup").mapTo(long.class).one();
        copy.execute("DROP TABLE backup");
        copy.execute("PRAGMA application_id = 0");
        return Instant.ofEpochMilli(taken);
    }

    /** Refuses, by its header alone, a file that is no backup or only part of one. */
    static void requireWhole(Path file) throws IOException {
        byte[] start = {};
        if (Files.isRegularFile(file) || Files.notExists(file)) {
            try (InputStream input = Files.newInputStream(file)) {
                start = input.readNBytes(HEADER_BYTES);
            }
        }
        ByteBuffer header = ByteBuffer.wrap(start);
        if (start.length < HEADER_BYTES
                || !Arrays.equals(start, 0, SQLITE.length, SQLITE, 0, SQLITE.length)
                || header.getInt(APPLICATION_ID) != MARK) {
            throw new BadInputException(
                    file
                            + " is not a file that `berth backup` wrote. If it is compressed,"
                            + " unpack it first");
        }
        long whole =
                Short.toUnsignedLong(header.getShort(PAGE_SIZE))
                        * Integer.toUnsignedLong(header.getInt(PAGE_COUNT));
        if (Files.size(file) < whole) {
            throw new BadInputException(
                    file
                            + " is cut short: it has "
                            + Files.size(file)
                            + " of its "
                            + whole
                            + " bytes. Copy it again");
        }
    }

    static boolean isSound(Handle copy) {
        return copy.select("PRAGMA integrity_check(1)").mapTo(String.class).first().equals("ok");
    }
}
