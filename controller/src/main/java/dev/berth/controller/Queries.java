package dev.berth.controller;

import dev.berth.controller.store.History;
import dev.berth.placement.cluster.Partition;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Answers from the committed snapshot and the history, off the scheduler's thread. */
final class Queries {
    private final EventLoop loop;
    private final History history;

    Queries(EventLoop loop, History history) {
        this.loop = loop;
        this.history = history;
    }

    /**
     * The snapshot is taken first: a job that ends meanwhile is then in both places rather than in
     * neither.
     */
    JobListing list(JobQuery query) {
        SchedulerState state = loop.snapshot();
        Map<Long, Job> jobs = new TreeMap<>();
        for (Job job :
                query.ids().isEmpty()
                        ? state.jobs()
                        : query.ids().stream().flatMap(id -> state.job(id).stream()).toList()) {
            if (query.matches(job)) {
                jobs.put(job.id(), job);
            }
        }
        boolean foundAll = !query.ids().isEmpty() && jobs.size() == query.ids().size();
        List<Job> ended =
                query.endedSince().isEmpty() || foundAll
                        ? List.of()
                        : history.jobs(query, query.endedSince().get(), JobListing.MAX_ENDED_JOBS);
        ended.forEach(job -> jobs.put(job.id(), job));

        Map<StepId, Step> steps = new TreeMap<>();
        if (query.withSteps()) {
            List<Long> started =
                    jobs.values().stream()
                            .filter(job -> job.placement().isPresent())
                            .map(Job::id)
                            .toList();
            started.forEach(id -> state.steps(id).forEach(step -> steps.put(step.id(), step)));
            history.steps(started).forEach(step -> steps.put(step.id(), step));
        }
        return new JobListing(
                List.copyOf(jobs.values()),
                List.copyOf(steps.values()),
                loop.now(),
                ended.size() == JobListing.MAX_ENDED_JOBS,
                state.firstWaiting().orElse(0L),
                state.ledger().view().cluster().defaultPartition().map(Partition::name).orElse(""));
    }

    /** One step, if it ever existed, and its job, if that did. */
    JobListing one(StepId id) {
        Optional<Step> step = loop.snapshot().step(id).or(() -> history.step(id));
        JobListing job = list(JobQuery.of(id.job(), false));
        return new JobListing(
                job.jobs(),
                step.stream().toList(),
                job.now(),
                false,
                job.firstWaiting(),
                job.defaultPartition());
    }
}
