package dev.berth.controller.store;

import com.google.protobuf.ByteString;

import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.LeaseWire;
import dev.berth.protocol.StepWire;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Fence;
import dev.berth.scheduler.Member;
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
import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The store in SQL that SQLite and PostgreSQL both take. */
final class SqlStore implements Store {
    private final Writer writer;
    private final Past past;

    private final Contents stored;

    SqlStore(Writer writer) {
        this.writer = writer;
        stored = new Contents(writer);
        past = new StoredPast(writer.link());
    }

    Writer writer() {
        return writer;
    }

    @Override
    public Past past() {
        return past;
    }

    @Override
    public long beginEpoch() {
        stored.sweepAtStart();
        return writer.epoch();
    }

    void sweepAll() {
        stored.sweepAll();
    }

    boolean hasActiveJobsOrLeases() {
        return writer.link()
                .read(
                        handle ->
                                handle.createQuery(
                                                "SELECT id FROM job WHERE ended IS NULL UNION ALL"
                                                    + " SELECT id FROM lease WHERE ended IS NULL"
                                                    + " LIMIT 1")
                                        .mapTo(long.class)
                                        .findOne()
                                        .isPresent());
    }

    @Override
    public SchedulerState load(ClusterView cluster) {
        return writer.link().run(session -> load(session, cluster));
    }

    private static SchedulerState load(Link.Session session, ClusterView cluster) {
        Handle handle = session.handle();
        SchedulerState bare =
                SchedulerState.empty(cluster, lastId(handle, "job"))
                        .afterLease(lastId(handle, "lease"))
                        .apply(HostTable.load(handle));
        for (Event event : new PolicyTables(handle, session.statements()).load()) {
            bare = bare.apply(event);
        }
        SchedulerState fenced =
                handle.createQuery("SELECT host, device, reason, until FROM fence")
                        .map(Rows::fence)
                        .reduce(bare, (state, fence) -> state.apply(new Event.FenceSet(fence)));
        // Before the jobs, whose claims are carved from theirs.
        SchedulerState leased =
                handle.createQuery("SELECT body FROM lease WHERE ended IS NULL ORDER BY id")
                        .map(Rows::lease)
                        .reduce(
                                fenced,
                                (state, lease) -> state.apply(new Event.LeaseChanged(lease)));
        SchedulerState jobs =
                handle.createQuery("SELECT body FROM job WHERE ended IS NULL ORDER BY id")
                        .map((row, _) -> row.getBytes(1))
                        .withIterator(bodies -> leased.withJobs(new DecodedJobs(bodies)));
        return handle.createQuery(
                        "SELECT step.body FROM job JOIN step ON step.job = job.id WHERE job.ended"
                                + " IS NULL AND step.ended IS NULL")
                .map(Rows::step)
                .reduce(jobs, (state, step) -> state.apply(new Event.StepChanged(step)));
    }

    static long lastId(Handle handle, String table) {
        return Math.max(
                handle.select("SELECT coalesce(max(id), 0) FROM " + table).mapTo(long.class).one(),
                handle.select("SELECT used_ids FROM instance").mapTo(long.class).one());
    }

    @Override
    public List<MeasuredUse> loadUse() {
        return writer.link()
                .read(
                        handle ->
                                handle.createQuery(
                                                "SELECT gpu_use.* FROM job JOIN gpu_use ON"
                                                    + " gpu_use.job = job.id WHERE ended IS NULL")
                                        .map(Rows::use)
                                        .list());
    }

    @Override
    public void commit(
            List<Event> events,
            List<Content> contents,
            List<Receipt> receipts,
            List<MeasuredUse> uses,
            Instant now) {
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
        Runnable whenMade =
                writer.transact(
                        session -> {
                            KeptStatements statements = session.statements();
                            Runnable done =
                                    stored.write(session, contents, jobs.values(), steps.values());
                            ofHosts.forEach(event -> write(statements, event));
                            new PolicyTables(session.handle(), statements).write(ofPolicy);
                            leases.values().forEach(lease -> write(statements, lease, now));
                            uses.forEach(use -> write(statements, use));

                            receipts.forEach(receipt -> write(statements, receipt));
                            jobs.values().forEach(job -> write(statements, job));
                            steps.values().forEach(step -> write(statements, step));
                            return done;
                        });
        whenMade.run();
    }

    private static void write(KeptStatements statements, Event.OfHost event) {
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
            case Event.HostReported _,
                    Event.UsedByOthers _,
                    Event.LaunchesFailed _,
                    Event.PresenceChanged _ -> {}
            case Event.MembersSet(List<Member> members) ->
                    members.forEach(member -> HostTable.put(statements, member));
            case Event.MemberRemoved(String host) -> HostTable.remove(statements, host);
        }
    }

    private static void write(KeptStatements statements, Lease lease, Instant now) {
        statements.execute(
                "INSERT INTO lease (id, ended, body) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE"
                        + " SET ended = excluded.ended, body = excluded.body",
                lease.id(),
                lease.phase() == Lease.Phase.ENDED ? now.toEpochMilli() : null,
                LeaseWire.encode(lease).toByteArray());
    }

    private static void write(KeptStatements statements, Receipt receipt) {
        statements.execute(
                "INSERT INTO registry (kind, name, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                Receipt.KIND,
                receipt.ticket(),
                StepWire.encode(receipt.step()).toByteArray());
    }

    private static void write(KeptStatements statements, MeasuredUse use) {
        statements.execute(
                "INSERT INTO gpu_use (job, attempt, seconds) VALUES (?, ?, ?) ON CONFLICT (job) DO"
                        + " UPDATE SET attempt = excluded.attempt, seconds = excluded.seconds",
                use.job(),
                use.attempt(),
                use.gpuSeconds());
    }

    static void write(KeptStatements statements, Job job) {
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

    static void write(KeptStatements statements, Step step) {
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

    @Override
    public ByteString content(String hash) {
        return stored.get(hash);
    }
}
