package dev.berth.controller.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import org.jdbi.v3.core.Handle;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Brings a database up to this version's schema, by the scripts {@code migration-N.sql} in order. A
 * released script never changes. Flyway would add over a second to every start.
 */
final class Migrations {
    static final int LATEST = 4;

    private Migrations() {}

    /** All in one transaction, so that a crash leaves the old schema whole. */
    static void apply(Link link, int wanted) {
        Dialect dialect = link.dialect();
        if (link.read(handle -> version(dialect, handle)) >= wanted) {
            return;
        }
        var _ =
                link.transact(
                        session -> {
                            Handle handle = session.handle();
                            dialect.excludeOthers(handle);
                            handle.execute(
                                    "CREATE TABLE IF NOT EXISTS migration (version INTEGER PRIMARY"
                                            + " KEY)");
                            for (int version = version(dialect, handle) + 1;
                                    version <= wanted;
                                    version++) {
                                handle.createScript(dialect.translate(script(version)))
                                        .executeAsSeparateStatements();
                                handle.execute(
                                        "INSERT INTO migration (version) VALUES (?)", version);
                            }
                            return wanted;
                        });
    }

    /** 0 for a database without Berth's tables. One from a newer Berth is refused. */
    static int version(Dialect dialect, Handle handle) {
        if (!hasTable(dialect, handle, "migration")) {
            return 0;
        }
        int found =
                handle.select("SELECT coalesce(max(version), 0) FROM migration")
                        .mapTo(int.class)
                        .one();
        if (found > LATEST) {
            throw new StoreException(
                    "the state was saved by a newer Berth (format "
                            + found
                            + "; this one reads up to "
                            + LATEST
                            + "). Run that version; nothing was changed");
        }
        return found;
    }

    static boolean hasTable(Dialect dialect, Handle handle, String table) {
        return handle.select(dialect.tableQuery(), table).mapTo(int.class).findOne().isPresent();
    }

    private static String script(int version) {
        try (InputStream script =
                Migrations.class.getResourceAsStream("migration-" + version + ".sql")) {
            return new String(requireNonNull(script).readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
