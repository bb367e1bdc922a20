package dev.berth.controller.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;

import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.LeaseWire;
import dev.berth.protocol.StepWire;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Fence;
import dev.berth.scheduler.Past;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.lease.Lease;

import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The store in one SQLite file. Its write-ahead log lets {@link History} read while commits go on.
 */
public final class SqliteStore implements Store, AutoCloseable {
    /**
     * Environments may hold secrets, so those that no job needs any more are removed after so many
     * ends.
     */
    private static final int ENDS_BETWEEN_SWEEPS = 1000;

    private static final int BUSY_MILLIS = 5000;
    private static final int RECENT_BYTES = 1 << 20;

    private final Handle writer;
    private final KeptStatements statements;
    private final PolicyTables policy;
    private final History history;
    private final Past past;

    /** Contents known to be stored. A run of submissions mostly repeats the same ones. */
    private final Cache<String, ByteString> recent =
            CacheBuilder.newBuilder()
                    .concurrencyLevel(1)
                    .maximumWeight(RECENT_BYTES)
                    .<String, ByteString>weigher((hash, bytes) -> hash.length() + bytes.size())
                    .build();

    private long endsUntilSweep = ENDS_BETWEEN_SWEEPS;

    /** Opens the file, creating or migrating it as needed. */
    public SqliteStore(Path file) {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        settings.setBusyTimeout(BUSY_MILLIS);
        settings.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(settings);
        source.setUrl("jdbc:sqlite:" + file.toAbsolutePath().toUri());
        Jdbi database = Jdbi.create(source);
        writer = database.open();
        statements = new KeptStatements(writer.getConnection());
        policy = new PolicyTables(writer, statements);
        past = new StoredPast(writer);
        try {
            Migrations.apply(writer);
            history = new History(database.open());
        } catch (RuntimeException failure) {
            writer.close();
            throw failure;
        }
    }

    @Override
    public Past past() {
        return past;
    }

    public History history() {
        return history;
    }

    @Override
    public long beginEpoch() {
        return writer.inTransaction(
                handle -> {
                    sweep(Duration.ZERO);
                    handle.execute("UPDATE instance SET epoch = epoch + 1");
                    return handle.createQuery("SELECT epoch FROM instance").mapTo(long.class).one();
                });
    }

    public boolean hasActiveJobsOrLeases() {
        return writer.createQuery(
                        "SELECT id FROM job WHERE ended IS NULL UNION ALL SELECT id FROM lease"
                                + " WHERE ended IS NULL LIMIT 1")
                .mapTo(long.class)
                .findOne()
                .isPresent();
    }

    @Override
    public SchedulerState load(ClusterView cluster) {
        SchedulerState bare =
                SchedulerState.empty(cluster, lastId("job")).afterLease(lastId("lease"));
        for (Event event : policy.load()) {
            bare = bare.apply(event);
        }
        SchedulerState fenced =
                writer.createQuery("SELECT host, device, reason, until FROM fence")
                        .map(Rows::fence)
                        .reduce(bare, (state, fence) -> state.apply(new Event.FenceSet(fence)));
        // Before the jobs, whose claims are carved from theirs.
        SchedulerState leased =
                writer.createQuery("SELECT body FROM lease WHERE ended IS NULL ORDER BY id")
                        .map(Rows::lease)
                        .reduce(
                                fenced,
                                (state, lease) -> state.apply(new Event.LeaseChanged(lease)));
        SchedulerState jobs =
                writer.createQuery("SELECT body FROM job WHERE ended IS NULL ORDER BY id")
                        .map(Rows::job)
                        .reduce(leased, (state, job) -> state.apply(new Event.JobChanged(job)));
        return writer.createQuery(
                        "SELECT step.body FROM job JOIN step ON step.job = job.id WHERE job.ended"
                                + " IS NULL AND step.ended IS NULL")
                .map(Rows::step)
                .reduce(jobs, (state, step) -> state.apply(new Event.StepChanged(step)));
    }

    private long lastId(String table) {
        return writer.createQuery("SELECT coalesce(max(id), 0) FROM " + table)
                .mapTo(long.class)
                .one();
    }

    @Override
    public List<MeasuredUse> loadUse() {
        return writer.createQuery(
                        "SELECT gpu_use.* FROM job JOIN gpu_use ON gpu_use.job = job.id WHERE ended"
                                + " IS NULL")
                .map(Rows::use)
                .list();
    }

    @Override
    public void commit(
            List<Event> events, List<Content> contents, List<MeasuredUse> uses, Instant now) {
        // Only the last change to each row need be written.
        Map<Long, Job> jobs = new LinkedHashMap<>();
        Map<StepId, Step> steps = new LinkedHashMap<>();
        Map<Long, Lease> leases = new LinkedHashMap<>();
        List<Event.OfHost> ofHosts = new ArrayList<>();
        List<Event.OfPolicy> ofPolicy = new ArrayList<>();
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> jobs.put(job.id(), job);
                case Event.StepChanged(Step step) -> steps.put(step.id(), step);
                case Event.OfHost change -> ofHosts.add(change);
                case Event.LeaseChanged(Lease lease) -> leases.put(lease.id(), lease);
                case Event.OfPolicy change -> ofPolicy.add(change);
            }
        }
        try {
            writer.useTransaction(
                    _ -> {
                        // Before the writes: a step that this group starts and ends is still
                        // launched.
                        if (endsUntilSweep <= 0) {
                            sweep(Past.REQUEUE_WINDOW);
                        }
                        ofHosts.forEach(this::write);
                        policy.write(ofPolicy);
                        leases.values().forEach(lease -> write(lease, now));
                        uses.forEach(this::write);
                        contents.forEach(this::write);
                        jobs.values().forEach(this::write);
                        steps.values().forEach(this::write);
                    });
        } catch (RuntimeException failure) {

            recent.invalidateAll();
            throw failure;
        }
    }

    private void write(Event.OfHost event) {
        switch (event) {
            case Event.FenceSet(Fence fence) ->
                    statements.execute(
                            "INSERT INTO fence (host, device, reason, until) VALUES (?, ?, ?, ?) ON"
                                + " CONFLICT (host, device) DO UPDATE SET reason = excluded.reason,"
                                + " until = excluded.until",
                            fence.host(),
                            fence.outage().device(),
                            fence.outage().reason(),
                            fence.until().map(Instant::toEpochMilli).orElse(null));
            case Event.FenceLifted(String host, String device) ->
                    statements.execute(
                            "DELETE FROM fence WHERE host = ? AND device = ?", host, device);
            case Event.HostReported _, Event.LaunchesFailed _ -> {}
        }
    }

    private void write(Content content) {
        if (recent.getIfPresent(content.hash()) == null) {
            statements.execute(
                    "INSERT INTO content (hash, body) VALUES (?, ?) ON CONFLICT DO NOTHING",
                    content.hash(),
                    content.bytes().toByteArray());
            recent.put(content.hash(), content.bytes());
        }
    }

    private void write(Lease lease, Instant now) {
        statements.execute(
                "INSERT INTO lease (id, ended, body) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE"
                        + " SET ended = excluded.ended, body = excluded.body",
                lease.id(),
                lease.phase() == Lease.Phase.ENDED ? now.toEpochMilli() : null,
                LeaseWire.encode(lease).toByteArray());
    }

    private void write(MeasuredUse use) {
        statements.execute(
                "INSERT INTO gpu_use (job, attempt, seconds) VALUES (?, ?, ?) ON CONFLICT (job) DO"
                        + " UPDATE SET attempt = excluded.attempt, seconds = excluded.seconds",
                use.job(),
                use.attempt(),
                use.gpuSeconds());
    }

    private void write(Job job) {
        if (job.attempt() > 0) {
            // A row tells of the job's latest run, and its measured use must be of the same one.
            statements.execute(
                    "DELETE FROM gpu_use WHERE job = ? AND attempt < ?", job.id(), job.attempt());
        }
        Program program = job.spec().program();
        Optional<Indices> failed =
                job.part()
                        .filter(_ -> job.state().isFinal() && job.state() != State.COMPLETED)
                        .map(ArrayPart::indices);
        statements.execute(
                """
                INSERT INTO job (id, user_id, user_name, name, ended, script_hash, environment_hash, body,
                  array_id, first_failed, last_failed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET name = excluded.name, ended = excluded.ended, body = excluded.body,
                  first_failed = excluded.first_failed, last_failed = excluded.last_failed
                """,
                job.id(),
                job.user().uid(),
                job.user().name(),
                job.spec().name(),
                end(job.progress()),
                program.scriptHash(),
                program.environmentHash(),
                JobWire.encode(job).toByteArray(),
                job.part().map(ArrayPart::array).orElse(null),
                failed.map(Indices::first).orElse(null),
                failed.map(Indices::last).orElse(null));
    }

    private void write(Step step) {
        endsUntilSweep -= step.state().isFinal() ? 1 : 0;
        statements.execute(
                "INSERT INTO step (job, attempt, number, ended, environment_hash, body)"
                        + " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (job, attempt, number) DO"
                        + " UPDATE SET ended = excluded.ended, body = excluded.body",
                step.id().job(),
                step.id().attempt(),
                step.id().number(),
                end(step.progress()),
                step.spec().program().environmentHash(),
                StepWire.encode(step).toByteArray());
    }

    private static @Nullable Long end(Progress progress) {
        return progress.ended().map(Instant::toEpochMilli).orElse(null);
    }

    /**
     * Spares those of jobs that ended within so long of the latest end, which may yet be requeued.
     */
    private void sweep(Duration spared) {
        long latest =
                writer.createQuery("SELECT coalesce(max(ended), 0) FROM job")
                        .mapTo(long.class)
                        .one();
        long since = latest - spared.toMillis();
        recent.invalidateAll();
        writer.execute(
                """
                DELETE FROM content WHERE hash NOT IN (
                    SELECT script_hash FROM job WHERE ended IS NULL OR ended > ?
                    UNION SELECT environment_hash FROM job WHERE ended IS NULL OR ended > ?
                    UNION SELECT step.environment_hash FROM job JOIN step ON step.job = job.id
                        WHERE job.ended IS NULL AND step.ended IS NULL)
                """,
                since,
                since);
        // A sweep reads every waiting job, so a long queue is swept less often.
        endsUntilSweep =
                ENDS_BETWEEN_SWEEPS
                        + writer.createQuery("SELECT count(*) FROM job WHERE ended IS NULL")
                                .mapTo(long.class)
                                .one();
    }

    @Override
    public ByteString content(String hash) {
        ByteString known = hash.isEmpty() ? ByteString.EMPTY : recent.getIfPresent(hash);
        return known != null
                ? known
                : ByteString.copyFrom(
                        writer.createQuery("SELECT body FROM content WHERE hash = ?")
                                .bind(0, hash)
                                .mapTo(byte[].class)
                                .one());
    }

    @Override
    public void close() {
        history.close();
        try (writer) {
            sweep(Duration.ZERO);
        }
    }
}
