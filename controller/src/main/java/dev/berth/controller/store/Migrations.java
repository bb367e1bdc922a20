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
    static final int LATEST = 3;

    private Migrations() {}

    /** All in one transaction, so that a crash leaves the old schema whole. */
    static void apply(Handle database) {
        database.useTransaction(
                handle -> {
                    handle.execute(
                            "CREATE TABLE IF NOT EXISTS migration (version INTEGER PRIMARY KEY)");
                    int found =
                            handle.createQuery("SELECT coalesce(max(version), 0) FROM migration")
                                    .mapTo(int.class)
                                    .one();
                    if (found > LATEST) {
                        throw new IllegalStateException(
                                "the state was saved by a newer Berth (format "
                                        + found
                                        + "; this one reads up to "
                                        + LATEST
                                        + "). Run that version; nothing was changed");
                    }
                    for (int version = found + 1; version <= LATEST; version++) {
                        handle.createScript(script(version)).executeAsSeparateStatements();
                        handle.execute("INSERT INTO migration (version) VALUES (?)", version);
                    }
                });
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
