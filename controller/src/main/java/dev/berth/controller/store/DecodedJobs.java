package dev.berth.controller.store;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import org.jspecify.annotations.Nullable;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Stored jobs in their order, decoded on other threads while this one reads and takes them. */
final class DecodedJobs extends AbstractIterator<Job> {
    private static final int JOBS_IN_A_CHUNK = 1000;
    private static final int CHUNKS_AHEAD = 8;

    private final Iterator<List<byte[]>> chunks;
    private final Deque<CompletableFuture<List<Job>>> ahead = new ArrayDeque<>();
    private Iterator<Job> current = Collections.emptyIterator();

    DecodedJobs(Iterator<byte[]> bodies) {
        chunks = Iterators.partition(bodies, JOBS_IN_A_CHUNK);
    }

    @Override
    protected @Nullable Job computeNext() {
        if (!current.hasNext()) {
            while (ahead.size() < CHUNKS_AHEAD && chunks.hasNext()) {
                List<byte[]> chunk = chunks.next();
                ahead.add(CompletableFuture.supplyAsync(() -> decode(chunk)));
            }
            if (ahead.isEmpty()) {
                return endOfData();
            }
            current = ahead.remove().join().iterator();
        }
        return current.next();
    }

    private static List<Job> decode(List<byte[]> bodies) {
        List<Job> jobs = new ArrayList<>(bodies.size());
        try {
            for (byte[] body : bodies) {
                Job job = Rows.storedJob(body);
                jobs.add(jobs.isEmpty() ? job : sharing(job, jobs.getLast()));
            }
        } catch (SQLException damage) {
            // The link looks for it among the causes.
            throw new CompletionException(damage);
        }
        return jobs;
    }

    /**
     * Jobs that came together are alike in most things. Requests and programs are shared already.
     */
    private static Job sharing(Job job, Job before) {
        JobSpec spec = job.spec();
        JobSpec other = before.spec();
        return new Job(
                job.id(),
                either(job.user(), before.user()),
                new JobSpec(
                        spec.name(),
                        spec.request(),
                        either(spec.timeLimit(), other.timeLimit()),
                        spec.program(),
                        either(spec.labels(), other.labels()),
                        either(spec.conditions(), other.conditions()),
                        either(spec.array(), other.array()),
                        spec.preferredHosts()),
                job.attempt(),
                either(job.progress(), before.progress()),
                job.placement(),
                job.stepCount(),
                job.part(),
                either(job.eligible(), before.eligible()),
                either(job.marks(), before.marks()));
    }

    private static <T> T either(T own, T shared) {
        return Objects.equals(own, shared) ? shared : own;
    }
}
