package dev.berth.controller;

import dev.berth.controller.store.History;
import dev.berth.formats.project.GpuModels;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.protocol.wire.GpuRunMessage;
import dev.berth.protocol.wire.GpuRunPage;
import dev.berth.protocol.wire.ListGpuRunsCall;
import dev.berth.protocol.wire.UsageGrpc;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.policy.Account;

import io.grpc.stub.StreamObserver;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Lists what held GPUs. */
final class UsageService extends UsageGrpc.UsageImplBase {
    private static final int PAGE = 1000;

    private final EventLoop loop;
    private final History history;

    UsageService(EventLoop loop, History history) {
        this.loop = loop;
        this.history = history;
    }

    @Override
    public void listGpuRuns(ListGpuRunsCall call, StreamObserver<GpuRunPage> answer) {
        Calls.answerNow(
                answer,
                () -> {
                    Page page = new Page(loop.snapshot().ledger().view(), loop.now());
                    Instant since = Instant.ofEpochMilli(call.getSince());
                    if (call.getLeases()) {
                        return page.of(
                                history.leasesAfter(call.getAfterId(), since, PAGE),
                                Lease::id,
                                page::add);
                    }
                    return page.of(
                            jobsAfter(call.getAfterId(), since),
                            Job::id,
                            job -> page.add(job, earlierRuns(job)));
                });
    }

    /**
     * Those that have run, so a long queue costs little. The snapshot is read first: a job that
     * ends meanwhile is in both places, and is counted once.
     */
    private List<Job> jobsAfter(long id, Instant since) {
        TreeMap<Long, Job> jobs = new TreeMap<>();
        for (Job job : loop.snapshot().jobs()) {
            if (job.id() > id && (job.placement().isPresent() || job.attempt() > 0)) {
                jobs.put(job.id(), job);
                if (jobs.size() == PAGE) {
                    break;
                }
            }
        }
        history.jobsAfter(id, jobs.size() == PAGE ? jobs.lastKey() : Long.MAX_VALUE, since, PAGE)
                .forEach(job -> jobs.put(job.id(), job));
        return jobs.values().stream().limit(PAGE).toList();
    }

    /** A requeued job's row has only its latest run, but the steps of the others remain. */
    private Collection<List<Step>> earlierRuns(Job job) {
        return job.attempt() == 0
                ? List.of()
                : history.steps(List.of(job.id())).stream()
                        .filter(
                                step ->
                                        step.id().attempt() < job.attempt()
                                                && step.progress().started().isPresent())
                        .collect(
                                Collectors.groupingBy(
                                        step -> step.id().attempt(),
                                        TreeMap::new,
                                        Collectors.toList()))
                        .values();
    }

    private static final class Page {
        private final GpuRunPage.Builder page = GpuRunPage.newBuilder();
        private final ClusterView view;
        private final Instant now;

        Page(ClusterView view, Instant now) {
            this.view = view;
            this.now = now;
        }

        <T> GpuRunPage of(List<T> rows, ToLongFunction<T> id, Consumer<T> add) {
            rows.forEach(add);
            if (rows.size() == PAGE) {
                page.setLastId(id.applyAsLong(rows.getLast()));
            }
            return page.build();
        }

        void add(Lease lease) {
            lease.slot()
                    .filter(_ -> !lease.spec().maintenance())
                    .ifPresent(
                            slot ->
                                    add(
                                            lease.id(),
                                            Account.of(lease),
                                            slot.start(),
                                            slot.end(),
                                            List.of(slot.whole())));
        }

        void add(Job job, Collection<List<Step>> earlier) {
            for (List<Step> steps : earlier) {
                add(
                        job.id(),
                        Account.of(job),
                        Collections.min(
                                steps.stream()
                                        .flatMap(step -> step.progress().started().stream())
                                        .toList()),
                        Collections.max(
                                steps.stream()
                                        .map(step -> step.progress().ended().orElse(now))
                                        .toList()),
                        steps.stream().flatMap(step -> step.placement().stream()).toList());
            }
            job.progress()
                    .started()
                    .ifPresent(
                            start ->
                                    add(
                                            job.id(),
                                            Account.of(job),
                                            start,
                                            job.progress().ended().orElse(now),
                                            job.placement().stream().toList()));
        }

        private void add(
                long id, Account account, Instant start, Instant end, List<Placement> held) {
            Map<String, Double> gpus = GpuModels.held(view, held);
            if (!gpus.isEmpty()) {
                page.addRuns(
                        GpuRunMessage.newBuilder()
                                .setId(id)
                                .setProject(account.project())
                                .setUser(account.user())
                                .setStart(start.toEpochMilli())
                                .setEnd(end.toEpochMilli())
                                .putAllGpusByModel(gpus));
            }
        }
    }
}
