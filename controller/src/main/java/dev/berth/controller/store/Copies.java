package dev.berth.controller.store;

import dev.berth.formats.BadInputException;
import dev.berth.scheduler.job.State;

import org.jdbi.v3.core.Handle;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Backs up, restores and moves an instance's whole state. Locations are as for {@link Database}.
 */
public final class Copies {
    /** What a copy holds. {@code running} and {@code waiting} count records, so an array is one. */
    public record Summary(Instant taken, long jobs, long running, long waiting) {}

    private static final List<String> SQLITE_SUFFIXES = List.of("-wal", "-shm", "");

    private Copies() {}

    /** Writes a new file that only its owner can read. The instance may be running. */
    public static Summary backup(String location, Path file, Instant now) throws IOException {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInputException(
                    file + " exists, and a backup never replaces a file. Give a new name");
        }
        try (Link source = link(location);
                Draft draft = new Draft(file)) {
            // Not migrated, since a daemon of an older version may be using it.
            int version = source.read(handle -> Migrations.version(source.dialect(), handle));
            if (version == 0) {
                throw new StoreException(
                        source.dialect().describe() + " holds no instance's state");
            }
            Summary summary;
            try (Link copy = draft.link()) {
                Migrations.apply(copy, version);
                TableCopy.copy(source, copy);
                summary =
                        copy.read(
                                handle -> {
                                    BackupFile.seal(handle, now);
                                    if (!BackupFile.isSound(handle)) {
                                        throw new StoreException(
                                                "what was written for "
                                                        + file
                                                        + " reads back damaged. Check that disk");
                                    }
                                    return summary(handle, now);
                                });
            }
            BackupFile.requireWhole(draft.file());
            draft.publish(file);
            return summary;
        }
    }

    /**
     * Puts a backup in an empty PostgreSQL database, or else in place of the local file, which is
     * set aside. No controller may be using either.
     */
    public static Summary restore(
            Path backup, Optional<String> url, Path local, Path aside, Instant now)
            throws IOException {

        BackupFile.requireWhole(backup);
        try (Draft draft = new Draft(local)) {
            try (OutputStream output = Files.newOutputStream(draft.file())) {
                Files.copy(backup, output);
            }
            Summary summary;
            try (Link copy = draft.link()) {
                requireSound(copy, backup);
                Migrations.apply(copy, Migrations.LATEST);
                Instant taken = copy.read(BackupFile::unseal);
                long knownIds = Restoration.usedIds(local);
                summary =
                        copy.transact(
                                session -> {
                                    Restoration.amend(session, taken, knownIds, now);
                                    return summary(session.handle(), taken);
                                });
                url.ifPresent(server -> fill(copy, server));
            }
            if (url.isEmpty()) {
                setAside(local, aside);
                draft.publish(local);
            }
            return summary;
        }
    }

    private static void requireSound(Link copy, Path backup) {
        try {
            if (copy.read(BackupFile::isSound)) {
                return;
            }
        } catch (StoreException failure) {
            if (!String.valueOf(failure.getMessage()).contains(SqliteDialect.DAMAGED)) {
                throw failure;
            }
        }
        throw new BadInputException(
                backup + " is damaged, and nothing was changed. Try another copy of it");
    }

    /** Copies a stopped instance's file, exactly as it is, to an empty PostgreSQL database. */
    public static Summary move(Path local, String url, Instant now) {
        try (Link source = link(local.toString())) {
            Migrations.apply(source, Migrations.LATEST);
            Summary summary = source.read(handle -> summary(handle, now));
            fill(source, url);
            return summary;
        }
    }

    /** Renames a SQLite file, if it is there, with the log that may hold its last commits. */
    public static void setAside(Path local, Path aside) throws IOException {
        for (String suffix : SQLITE_SUFFIXES) {
            if (Files.exists(Path.of(local + suffix))) {
                Files.move(Path.of(local + suffix), Path.of(aside + suffix));
            }
        }
    }

    private static void fill(Link source, String url) {
        try (Link target = link(url)) {
            Migrations.apply(target, Migrations.LATEST);
            TableCopy.copy(source, target);
        }
    }

    private static Link link(String location) {
        return new Link(Dialect.of(location), Dialect.Purpose.BULK, Database.LABEL);
    }

    private static Summary summary(Handle handle, Instant taken) {
        List<Boolean> waits =
                handle.select("SELECT body FROM job WHERE ended IS NULL")
                        .map(Rows::job)
                        .map(job -> job.state() == State.PENDING)
                        .list();
        long waiting = Collections.frequency(waits, true);
        return new Summary(taken, TableCopy.count(handle, "job"), waits.size() - waiting, waiting);
    }

    /**
     * A private SQLite file beside where it is meant to go, which is removed unless it gets there.
     */
    private record Draft(Path file, Path folder) implements AutoCloseable {
        Draft(Path destination) throws IOException {
            this(
                    Files.createTempFile(
                            destination.toAbsolutePath().resolveSibling(""), "berth-", ".draft"),
                    destination.toAbsolutePath().resolveSibling(""));
        }

        Link link() {
            return new Link(new SqliteDialect(file), Dialect.Purpose.BULK, Database.LABEL);
        }

        void publish(Path destination) throws IOException {
            sync(file);
            Files.move(file, destination);
            sync(folder);
        }

        private static void sync(Path path) throws IOException {
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }

        @Override
        public void close() throws IOException {
            for (String suffix : SQLITE_SUFFIXES) {
                Files.deleteIfExists(Path.of(file + suffix));
            }
        }
    }
}
