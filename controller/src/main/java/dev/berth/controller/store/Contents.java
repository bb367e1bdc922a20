package dev.berth.controller.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;

import dev.berth.scheduler.Past;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import org.jdbi.v3.core.Handle;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The stored scripts and environments. Environments may hold secrets, so those that no job needs
 * any more are removed after so many ends. For one thread.
 */
final class Contents {
    static final int ENDS_BETWEEN_SWEEPS = 1000;
    private static final int RECENT_BYTES = 4 << 20;

    /** A start is not held up by a sweep that would read more jobs than this. */
    private static final int MOST_JOBS_FOR_A_QUICK_SWEEP = 10_000;

    private final Writer writer;

    /** Known to be stored. A run of submissions mostly repeats the same ones. */
    private final Cache<String, ByteString> recent =
            CacheBuilder.newBuilder()
                    .concurrencyLevel(1)
                    .maximumWeight(RECENT_BYTES)
                    .<String, ByteString>weigher((hash, bytes) -> hash.length() + bytes.size())
                    .build();

    /** By hash, the latest end of a job that had it, and so may need it again if requeued. */
    private final Map<String, Long> lastEnds = new HashMap<>();

    private long endsUntilSweep = ENDS_BETWEEN_SWEEPS;

    Contents(Writer writer) {
        this.writer = writer;
    }

    ByteString get(String hash) {
        ByteString known = hash.isEmpty() ? ByteString.EMPTY : recent.getIfPresent(hash);
        if (known == null) {
            known = ByteString.copyFrom(writer.<byte[]>readOrEnd(handle -> read(handle, hash)));
            recent.put(hash, known);
        }
        return known;
    }

    /**
     * Is part of a commit, and comes before its jobs and steps: a step that the commit both starts
     * and ends is still launched. Returns what to run once it is made, since a transaction may fail
     * or be tried again.
     */
    Runnable write(
            Link.Session session,
            List<Content> contents,
            Collection<Job> jobs,
            Collection<Step> steps) {
        long untilSweep = endsUntilSweep > 0 ? endsUntilSweep : sweep(session, Past.REQUEUE_WINDOW);
        Set<String> written = new HashSet<>();
        for (Content content : contents) {
            if (recent.getIfPresent(content.hash()) == null && written.add(content.hash())) {
                session.statements()
                        .execute(
                                "INSERT INTO content (hash, body) VALUES (?, ?) ON CONFLICT DO"
                                        + " NOTHING",
                                content.hash(),
                                content.bytes().toByteArray());
            }
        }
        for (Job job : jobs) {
            if (job.state().isFinal()) {
                long end = job.progress().ended().orElseThrow().toEpochMilli();
                lastEnds.merge(job.spec().program().scriptHash(), end, Math::max);
                lastEnds.merge(job.spec().program().environmentHash(), end, Math::max);
            }
        }
        return () -> {
            contents.forEach(content -> recent.put(content.hash(), content.bytes()));
            endsUntilSweep = untilSweep;
            for (Step step : steps) {
                endsUntilSweep -= step.state().isFinal() ? 1 : 0;
            }
            for (Job job : jobs) {
                // One that never started has no step to count.
                endsUntilSweep -= job.state().isFinal() && job.placement().isEmpty() ? 1 : 0;
            }
        };
    }

    /** With a long queue, it leaves the work to the next sweep, which is soon. */
    void sweepAtStart() {
        if (writer.link().read(Contents::activeJobs) <= MOST_JOBS_FOR_A_QUICK_SWEEP) {
            sweepAll();
        }
    }

    void sweepAll() {
        endsUntilSweep = writer.transact(session -> sweep(session, Duration.ZERO));
    }

    /**
     * Spares those of jobs that ended within so long of the latest end. Returns after how many ends
     * the next is due.
     */
    private long sweep(Link.Session session, Duration spared) {
        Handle handle = session.handle();
        long latest =
                handle.select("SELECT coalesce(max(ended), 0) FROM job").mapTo(long.class).one();
        lastEnds.values().removeIf(end -> end <= latest - spared.toMillis());
        Set<String> unwanted =
                handle.select("SELECT hash FROM content")
                        .mapTo(String.class)
                        .collect(Collectors.toCollection(HashSet::new));
        unwanted.removeAll(lastEnds.keySet());
        if (!unwanted.isEmpty()) {
            handle.select(
                            """
                            SELECT DISTINCT script_hash, environment_hash FROM job WHERE ended IS NULL
                            UNION ALL SELECT '', step.environment_hash FROM job JOIN step ON step.job = job.id
                              WHERE job.ended IS NULL AND step.ended IS NULL
                            """)
                    .map((row, _) -> List.of(row.getString(1), row.getString(2)))
                    .forEach(needed -> needed.forEach(unwanted::remove));
        }
        recent.invalidateAll(unwanted);
        unwanted.forEach(
                hash -> session.statements().execute("DELETE FROM content WHERE hash = ?", hash));

        handle.execute(
                "DELETE FROM registry WHERE kind = ? AND name < ?",
                Receipt.KIND,
                "%013d".formatted(Math.max(0, latest - Receipt.LIFE.toMillis())));
        // The more that a sweep must read, the less often there is one.
        return ENDS_BETWEEN_SWEEPS + activeJobs(handle) + lastEnds.size() / 2;
    }

    private static long activeJobs(Handle handle) {
        return handle.select("SELECT count(*) FROM job WHERE ended IS NULL")
                .mapTo(long.class)
                .one();
    }

    static byte[] read(Handle handle, String hash) {
        return handle.select("SELECT body FROM content WHERE hash = ?", hash)
                .mapTo(byte[].class)
                .one();
    }
}
