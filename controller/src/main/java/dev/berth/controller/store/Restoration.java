package dev.berth.controller.store;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import org.jdbi.v3.core.Handle;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * Makes a backup's state safe to run from. The instance went on after the backup was taken, and
 * nothing here knows how far.
 */
final class Restoration {
    static final String WHY_HELD = "held by berth restore: it may have run since the backup";

    /** Ids skip this many, and more by the backup's age, to pass any that were given out since. */
    private static final long ID_GAP = 1_000_000;

    private static final long IDS_PER_SECOND = 10;
    private static final int STEP_GAP = 1000;

    private Restoration() {}

    /** The highest id in a database that is about to be replaced, or 0 if it cannot be read. */
    static long usedIds(Path file) {
        if (Files.notExists(file)) {
            return 0;
        }
        try (Link link = new Link(new SqliteDialect(file), Dialect.Purpose.BULK, Database.LABEL)) {
            return link.read(Restoration::usedIds);
        } catch (StoreException _) {
            return 0;
        }
    }

    private static long usedIds(Handle handle) {
        return Math.max(SqlStore.lastId(handle, "job"), SqlStore.lastId(handle, "lease"));
    }

    static void amend(Link.Session session, Instant taken, long knownIds, Instant now) {
        Handle handle = session.handle();
        long age = Math.max(0, Duration.between(taken, now).toSeconds());
        // Terms come less often than milliseconds, so no agent has seen an epoch as high as the
        // time.
        handle.execute(
                "UPDATE instance SET epoch = max(epoch, ?), used_ids = ?",
                now.toEpochMilli(),
                Math.max(knownIds, usedIds(handle) + ID_GAP + age * IDS_PER_SECOND));
        for (Job job :
                handle.select("SELECT body FROM job WHERE ended IS NULL").map(Rows::job).list()) {
            SqlStore.write(session.statements(), amended(job));
        }
        for (Step step :
                handle.select("SELECT body FROM step WHERE ended IS NULL").map(Rows::step).list()) {
            if (step.state() == State.PENDING) {
                Outcome outcome = Outcome.of(State.CANCELLED, "it may have run since the backup");
                SqlStore.write(session.statements(), step.with(step.progress().end(outcome, now)));
            }
        }
    }

    private static Job amended(Job job) {
        boolean willWait =
                job.progress()
                        .outcome()
                        .map(outcome -> outcome.state() == State.REQUEUED)
                        .orElse(job.state() == State.PENDING);
        JobSpec spec = job.spec();
        if (willWait && !spec.conditions().held()) {
            String comment = spec.label(JobSpec.Label.COMMENT);
            spec =
                    spec.withConditions(spec.conditions().withHeld(true))
                            .withLabel(
                                    JobSpec.Label.COMMENT,
                                    comment.isEmpty() ? WHY_HELD : comment + " (" + WHY_HELD + ")");
        }
        return job.state() == State.PENDING
                ? job.with(spec)
                : new Job(
                        job.id(),
                        job.user(),
                        spec,
                        job.attempt(),
                        job.progress(),
                        job.placement(),
                        job.stepCount() + STEP_GAP,
                        job.part(),
                        job.eligible(),
                        job.marks().asRestored());
    }
}
