package dev.berth.controller;

import dev.berth.controller.store.History;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.CountHostsCall;
import dev.berth.protocol.wire.CountJobsCall;
import dev.berth.protocol.wire.HostCountsMessage;
import dev.berth.protocol.wire.JobCountsMessage;
import dev.berth.protocol.wire.OverviewGrpc;
import dev.berth.protocol.wire.WalkJobsCall;
import dev.berth.protocol.wire.WalkJobsResult;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import io.grpc.stub.StreamObserver;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Predicate;

/** Pages and sums of the queue, and sums of the hosts. */
final class OverviewService extends OverviewGrpc.OverviewImplBase {
    private static final int LARGEST_PAGE = 1000;

    /** A page ends, however short, once it has cost so many stored rows. */
    private static final int MOST_ROWS_READ = 1000;

    private final EventLoop loop;
    private final History history;
    private final Queries queries;
    private final AtomicLong submitted = new AtomicLong();
    private final AtomicLongArray ended = new AtomicLongArray(State.values().length);

    /** Only the loop's thread uses it once that has started. */
    private long newestFamily;

    OverviewService(EventLoop loop, History history) {
        this.loop = loop;
        this.history = history;
        queries = new Queries(loop, history);
        newestFamily = loop.snapshot().jobs().stream().mapToLong(Job::family).max().orElse(0);
    }

    @SuppressWarnings("EnumOrdinal") // It only indexes an array in memory.
    void committed(Event event) {
        if (event instanceof Event.JobChanged(Job job)) {
            if (job.family() > newestFamily && job.attempt() == 0) {
                newestFamily = job.family();
                submitted.addAndGet(
                        job.spec().array().map(array -> (long) array.indices().size()).orElse(1L));
            }
            if (job.state().isFinal()) {
                ended.addAndGet(job.state().ordinal(), elements(job));
            }
        }
    }

    private static long elements(Job job) {
        return job.part().isPresent() ? job.part().get().indices().size() : 1;
    }

    @Override
    public void countJobs(CountJobsCall call, StreamObserver<JobCountsMessage> answer) {
        Calls.answerNow(answer, this::count);
    }

    @SuppressWarnings("EnumOrdinal") // It only indexes an array in memory.
    private JobCountsMessage count() {
        Instant now = loop.now();
        Instant oldest = now;
        long[] active = new long[State.values().length];
        for (Job job : loop.snapshot().jobs()) {
            active[job.state().ordinal()] += elements(job);
            if (job.state() == State.PENDING
                    && job.obstacle().isEmpty()
                    && job.eligible().orElse(now).isBefore(oldest)) {
                oldest = job.eligible().orElse(now);
            }
        }
        JobCountsMessage.Builder counts =
                JobCountsMessage.newBuilder()
                        .setSubmitted(submitted.get())
                        .setOldestWaitMillis(Duration.between(oldest, now).toMillis());
        for (State state : State.values()) {
            counts.addStatesBuilder()
                    .setState(JobWire.encode(state))
                    .setJobs(
                            state.isFinal() ? ended.get(state.ordinal()) : active[state.ordinal()]);
        }
        return counts.build();
    }

    @Override
    public void countHosts(CountHostsCall call, StreamObserver<HostCountsMessage> answer) {
        Calls.answerNow(answer, () -> HostCounts.of(loop.snapshot()));
    }

    @Override
    public void walkJobs(WalkJobsCall call, StreamObserver<WalkJobsResult> answer) {
        Calls.answerNow(answer, () -> walk(call));
    }

    /**
     * The snapshot is taken first: a job that ends meanwhile is then in both places rather than in
     * neither.
     */
    private WalkJobsResult walk(WalkJobsCall call) {
        int limit = Math.clamp(call.getLimit(), 1, LARGEST_PAGE);
        JobQuery query = QueryWire.decode(call.getQuery());
        Set<State> states = Set.copyOf(call.getStatesList().stream().map(JobWire::decode).toList());
        Predicate<Job> wanted =
                job -> (states.isEmpty() || states.contains(job.state())) && query.matches(job);
        SchedulerState state = loop.snapshot();
        List<Job> stored =
                query.endedSince()
                        .map(
                                since ->
                                        history.jobsAfter(
                                                call.getAfterId(),
                                                Long.MAX_VALUE,
                                                since,
                                                MOST_ROWS_READ))
                        .orElse(List.of());
        long reach = stored.size() == MOST_ROWS_READ ? stored.getLast().id() : Long.MAX_VALUE;
        Map<Long, Job> found = new TreeMap<>();
        for (Job job : state.jobsAfter(call.getAfterId())) {
            if (job.id() > reach || found.size() > limit) {
                break;
            }
            if (wanted.test(job)) {
                found.put(job.id(), job);
            }
        }
        stored.stream().filter(wanted).forEach(job -> found.putIfAbsent(job.id(), job));
        List<Job> page = found.values().stream().limit(limit).toList();
        WalkJobsResult.Builder result = WalkJobsResult.newBuilder();
        if (found.size() > limit) {
            result.setLastId(page.getLast().id());
        } else if (reach < Long.MAX_VALUE) {
            result.setLastId(reach);
        }
        return result.setListing(
                        QueryWire.encode(
                                Privacy.ofCaller()
                                        .shown(queries.listing(state, page, List.of(), false))))
                .build();
    }
}
