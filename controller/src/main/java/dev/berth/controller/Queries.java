package dev.berth.controller;

import dev.berth.controller.store.History;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.JobShelf;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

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
                        : query.ids().stream()
                                .flatMap(id -> state.jobs(new JobTarget.Whole(id)).stream())
                                .toList()) {
            if (query.matches(job)) {
                jobs.put(job.id(), job);
            }
        }
        boolean foundAll =
                !query.ids().isEmpty()
                        && jobs.keySet().equals(query.ids())
                        && query.ids().stream().noneMatch(state::isActiveArray);
        List<Job> ended =
                query.endedSince().isEmpty() || foundAll
                        ? List.of()
                        : history.jobs(query, query.endedSince().get(), JobListing.MAX_ENDED_JOBS);
        ended.forEach(
                job ->
                        jobs.merge(
                                job.id(),
                                job,
                                (active, stored) ->
                                        active.attempt() > stored.attempt() ? active : stored));

        Map<StepId, Step> steps = new TreeMap<>();
        if (query.withSteps()) {
            List<Long> started =
                    jobs.values().stream()
                            .filter(job -> job.placement().isPresent())
                            .map(Job::id)
                            .toList();
            started.forEach(id -> state.steps(id).forEach(step -> steps.put(step.id(), step)));
            if (query.endedSince().isPresent()) {
                history.steps(started).forEach(step -> steps.put(step.id(), step));
            }
            steps.keySet()
                    .removeIf(
                            id ->
                                    id.isSiteScript()
                                            || id.attempt()
                                                    != Objects.requireNonNull(jobs.get(id.job()))
                                                            .attempt());
        }
        return listing(
                state,
                List.copyOf(jobs.values()),
                List.copyOf(steps.values()),
                ended.size() == JobListing.MAX_ENDED_JOBS);
    }

    /**
     * One step, if it ever existed, and its job, if that did. The end of a script is that of its
     * whole array.
     */
    JobListing one(StepId id, boolean atEnd) {
        SchedulerState state = loop.snapshot();
        List<Step> step = state.step(id).or(() -> history.step(id)).stream().toList();
        return listing(
                state,
                atEnd && id.number() == StepId.BATCH
                        ? list(JobQuery.of(id.job(), false)).jobs()
                        : state.job(id.job()).or(() -> history.job(id.job())).stream().toList(),
                step,
                false);
    }

    JobShelf browse(JobShelf.Query query) {
        SchedulerState state = loop.snapshot();
        if (query.stage() == JobShelf.Stage.ENDED) {
            Instant since = query.array() == 0 ? loop.now().minus(JobShelf.RECENT) : Instant.EPOCH;
            return new JobShelf(
                    listing(state, history.ended(query, since), List.of(), false),
                    history.countEnded(query, since),
                    Map.of());
        }
        ActiveShelf shelf = new ActiveShelf(state, query, loop.now());
        return new JobShelf(
                listing(state, shelf.jobs(), List.of(), false), shelf.total(), shelf.places());
    }

    /** Of a job or an array, if there ever was one with this id. */
    Optional<User> owner(long id) {
        SchedulerState state = loop.snapshot();
        return state.job(id).or(() -> history.job(id)).map(Job::user);
    }

    JobListing listing(SchedulerState state, List<Job> jobs, List<Step> steps, boolean cutShort) {
        return new JobListing(
                jobs,
                steps,
                loop.now(),
                cutShort,
                new Priorities(state, loop.now()).first().orElse(0L),
                state.ledger().view().cluster().defaultPartition().map(Partition::name).orElse(""),
                jobs.stream()
                        .filter(job -> job.part().isPresent())
                        .map(Job::family)
                        .filter(state::isThrottled)
                        .collect(Collectors.toSet()));
    }

    /** Those of the named hosts that the view has; all if none is named. */
    static List<HostView> hosts(ClusterView view, List<String> names) {
        return names.isEmpty()
                ? view.hosts()
                : names.stream().distinct().filter(view::contains).map(view::host).toList();
    }
}
