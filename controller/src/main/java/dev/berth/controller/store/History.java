package dev.berth.controller.store;

import com.google.common.collect.Iterables;

import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.lease.Lease;

import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.Query;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads what has ended, and so has left memory. Thread-safe, on a connection of its own. */
public final class History {
    private static final int IDS_PER_QUERY = 500;

    private final Link reader;

    History(Link reader) {
        this.reader = reader;
    }

    /** The ended jobs that match, newest first, and no more than {@code limit}. */
    public List<Job> jobs(JobQuery wanted, Instant endedSince, int limit) {
        // With ids to go by, the plus sign keeps SQLite from choosing the index on the end.
        StringBuilder text = new StringBuilder("SELECT body FROM job WHERE ");
        text.append(
                wanted.ids().isEmpty()
                        ? "ended >= :since"
                        : "+ended >= :since AND (id IN (<ids>) OR array_id IN (<ids>))");
        if (!wanted.names().isEmpty()) {
            text.append(" AND name IN (<names>)");
        }
        if (!wanted.users().isEmpty()) {
            text.append(" AND (user_name IN (<users>) OR CAST(user_id AS TEXT) IN (<users>))");
        }
        return reader.read(
                handle -> {
                    try (Query query =
                            handle.createQuery(text + " ORDER BY ended DESC LIMIT :limit")) {
                        query.bind("since", endedSince.toEpochMilli()).bind("limit", limit);
                        bindUnlessEmpty(query, "ids", wanted.ids());
                        bindUnlessEmpty(query, "names", storable(wanted.names()));
                        bindUnlessEmpty(query, "users", storable(wanted.users()));
                        return query.map(Rows::job).list();
                    }
                });
    }

    /** The last job to end at this time or before. */
    public Optional<Job> lastEndedBy(Instant time) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM job WHERE ended <= ? ORDER BY ended DESC"
                                                + " LIMIT 1",
                                        time.toEpochMilli())
                                .map(Rows::job)
                                .findOne());
    }

    /** A page, in order of id, of the jobs that had not ended by then, running ones included. */
    public List<Job> jobsAfter(long id, Instant since, int limit) {
        return page("job", Rows::job, id, since, limit);
    }

    public List<Lease> leasesAfter(long id, Instant since, int limit) {
        return page("lease", Rows::lease, id, since, limit);
    }

    private <T> List<T> page(String table, RowMapper<T> row, long id, Instant since, int limit) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM "
                                                + table
                                                + " WHERE id > ? AND coalesce(ended >= ?, TRUE)"
                                                + " ORDER BY id LIMIT ?",
                                        id,
                                        since.toEpochMilli(),
                                        limit)
                                .map(row)
                                .list());
    }

    private static List<String> storable(Set<String> texts) {
        return texts.stream().map(KeptStatements::storable).toList();
    }

    private static void bindUnlessEmpty(Query query, String name, Collection<?> values) {
        if (!values.isEmpty()) {
            query.bindList(name, values);
        }
    }

    public Optional<Job> job(long id) {
        return new StoredPast(reader).job(id);
    }

    /** The array's ended records that did not complete, and no more than {@code limit}. */
    public List<Job> unsuccessful(long array, int limit) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM job WHERE array_id = ? AND last_failed >="
                                                + " 0 LIMIT ?",
                                        array,
                                        limit)
                                .map(Rows::job)
                                .list());
    }

    /** The ended steps of these jobs. */
    public List<Step> steps(Collection<Long> jobs) {
        List<Step> steps = new ArrayList<>();
        for (List<Long> some : Iterables.partition(jobs, IDS_PER_QUERY)) {
            steps.addAll(
                    reader.read(
                            handle ->
                                    handle.createQuery(
                                                    "SELECT body FROM step WHERE ended IS NOT NULL"
                                                            + " AND job IN (<jobs>)")
                                            .bindList("jobs", some)
                                            .map(Rows::step)
                                            .list()));
        }
        return steps;
    }

    /** What the submission with this ticket became, if it was committed. */
    public Optional<StepId> receipt(String ticket) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM registry WHERE kind = ? AND name = ?",
                                        Receipt.KIND,
                                        ticket)
                                .map(Rows::stepId)
                                .findOne());
    }

    public Optional<Step> step(StepId id) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM step WHERE ended IS NOT NULL AND job = ?"
                                                + " AND attempt = ? AND number = ?",
                                        id.job(),
                                        id.attempt(),
                                        id.number())
                                .map(Rows::step)
                                .findOne());
    }

    /** The leases that ended since then, newest first, and no more than {@code limit}. */
    public List<Lease> leases(Instant endedSince, int limit) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM lease WHERE ended >= ? ORDER BY ended"
                                                + " DESC LIMIT ?",
                                        endedSince.toEpochMilli(),
                                        limit)
                                .map(Rows::lease)
                                .list());
    }

    /**
     * By job, the measured use of those that ended since then: of the last {@code limit} to end.
     */
    public Map<Long, Double> gpuSeconds(Instant endedSince, int limit) {
        Map<Long, Double> seconds = new HashMap<>();
        reader.read(
                        handle ->
                                handle.select(
                                                "SELECT gpu_use.* FROM job JOIN gpu_use ON"
                                                    + " gpu_use.job = job.id WHERE ended >= ? ORDER"
                                                    + " BY ended DESC LIMIT ?",
                                                endedSince.toEpochMilli(),
                                                limit)
                                        .map(Rows::use)
                                        .list())
                .forEach(use -> seconds.put(use.job(), use.gpuSeconds()));
        return seconds;
    }
}
