package dev.berth.controller.store;

import dev.berth.scheduler.Past;
import dev.berth.scheduler.job.Job;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The scheduler's few questions about ended jobs, each answered from an index. */
final class StoredPast implements Past {
    private final Link database;

    StoredPast(Link database) {
        this.database = database;
    }

    @Override
    public Optional<Job> job(long id) {
        return database.read(
                handle ->
                        handle.select("SELECT body FROM job WHERE id = ? AND ended IS NOT NULL", id)
                                .map(Rows::job)
                                .findOne());
    }

    @Override
    public List<Job> unsuccessful(long array, int first, int last) {
        return database.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM job WHERE array_id = ? AND last_failed >="
                                                + " ? AND first_failed <= ?",
                                        array,
                                        first,
                                        last)
                                .map(Rows::job)
                                .list());
    }

    @Override
    public List<Job> repeatable(long family, Instant since) {
        return database.read(
                handle ->
                        handle.select(
                                        """
                                        SELECT body FROM job WHERE (id = ? OR array_id = ?) AND +ended >= ?
                                          AND (script_hash = '' OR script_hash IN (SELECT hash FROM content))
                                          AND environment_hash IN (SELECT hash FROM content)
                                        ORDER BY id
                                        """,
                                        family,
                                        family,
                                        since.toEpochMilli())
                                .map(Rows::job)
                                .list());
    }
}
