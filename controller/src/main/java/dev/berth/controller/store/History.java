package dev.berth.controller.store;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;

import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.JobShelf;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.lease.Lease;

import org.jdbi.v3.core.statement.Query;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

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

    /** One page of the jobs that ended since then, newest first. */
    public List<Job> ended(JobShelf.Query wanted, Instant since) {
        return selectEnded(
                "SELECT body FROM job WHERE %s ORDER BY ended DESC, id DESC LIMIT :limit OFFSET"
                        + " :skip",
                wanted,
                since,
                query ->
                        query.bind("limit", wanted.limit())
                                .bind("skip", wanted.offset())
                                .map(Rows::job)
                                .list());
    }

    /** On all pages, counting no further than a listing would go. */
    public int countEnded(JobShelf.Query wanted, Instant since) {
        return selectEnded(
                "SELECT count(*) FROM (SELECT 1 FROM job WHERE %s LIMIT :limit) AS found",
                wanted,
                since,
                query -> query.bind("limit", JobListing.MAX_ENDED_JOBS).mapTo(Integer.class).one());
    }

    private <T> T selectEnded(
            String statement, JobShelf.Query wanted, Instant since, Function<Query, T> read) {
        StringBuilder condition = new StringBuilder("ended >= :since");
        Map<String, Object> values = new HashMap<>(Map.of("since", since.toEpochMilli()));
        if (wanted.array() != 0) {
            condition.insert(0, "array_id = :family AND +");
            values.put("family", wanted.array());
        }
        if (!wanted.user().isEmpty()) {
            condition.append(" AND user_name = :owner");
            values.put("owner", KeptStatements.storable(wanted.user()));
        }
        if (!wanted.namePart().isEmpty()) {
            condition.append(" AND lower(name) LIKE lower(:part) ESCAPE '!'");
            values.put(
                    "part",
                    "%"
                            + KeptStatements.storable(wanted.namePart()).replaceAll("[!%_]", "!$0")
                            + "%");
        }
        return reader.read(
                handle -> {
                    try (Query query = handle.createQuery(statement.formatted(condition))) {
                        return read.apply(query.bindMap(values));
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

    /** A page, in order of id and up to {@code lastId}, of the jobs that ended since then. */
    public List<Job> jobsAfter(long id, long lastId, Instant since, int limit) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM job WHERE id > ? AND id <= ? AND +ended"
                                                + " >= ? ORDER BY id LIMIT ?",
                                        id,
                                        lastId,
                                        since.toEpochMilli(),
                                        limit)
                                .map(Rows::job)
                                .list());
    }

    /** A page, in order of id, of the leases that had not ended by then. */
    public List<Lease> leasesAfter(long id, Instant since, int limit) {
        return reader.read(
                handle ->
                        handle.select(
                                        "SELECT body FROM lease WHERE id > ? AND coalesce(ended >="
                                                + " ?, TRUE) ORDER BY id LIMIT ?",
                                        id,
                                        since.toEpochMilli(),
                                        limit)
                                .map(Rows::lease)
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

    /** As {@link Store#content}, for any thread. */
    public ByteString content(String hash) {
        return hash.isEmpty()
                ? ByteString.EMPTY
                : ByteString.copyFrom(reader.<byte[]>read(handle -> Contents.read(handle, hash)));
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
