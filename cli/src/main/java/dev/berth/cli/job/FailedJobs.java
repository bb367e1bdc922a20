package dev.berth.cli.job;

import dev.berth.formats.flags.Flag;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Picks the jobs that went wrong out of a listing. */
public final class FailedJobs {
    public static final Flag FLAG =
            Flag.plain(
                    "failed",
                    "Only those that failed, ran out of time or memory, or lost their host");

    private FailedJobs() {}

    /** A job that someone cancelled has not failed. */
    public static boolean includes(Job job) {
        return switch (job.state()) {
            case FAILED, TIMEOUT, HOST_FAILED, DEADLINE, PREEMPTED, OUT_OF_MEMORY -> true;
            case PENDING, RUNNING, COMPLETING, COMPLETED, CANCELLED, REQUEUED -> false;
        };
    }

    /** Those of the target's jobs that had failed by then, if any had. */
    static Optional<JobIds.Target> of(
            ControllerClient controller, JobIds.Target target, Instant by) {
        List<Job> failed =
                JobIds.find(controller.jobs(JobQuery.of(target.job(), false)), target).stream()
                        .filter(
                                job ->
                                        includes(job)
                                                && !job.progress()
                                                        .ended()
                                                        .orElseThrow()
                                                        .isAfter(by))
                        .toList();
        if (failed.isEmpty() || failed.getFirst().part().isEmpty()) {
            return failed.stream().findFirst().map(target::within);
        }
        Indices indices =
                Indices.union(
                        failed.stream()
                                .flatMap(job -> job.part().stream())
                                .flatMap(part -> part.indices().runs().stream())
                                .toList());
        return Optional.of(
                new JobIds.Target(
                        new JobTarget.Elements(
                                failed.getFirst().family(),
                                target.jobs() instanceof JobTarget.Elements named
                                        ? indices.intersection(named.indices())
                                        : indices),
                        OptionalInt.empty()));
    }
}
