package dev.berth.scheduler;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Answers requests in turn on a private copy of a state. Each one that is placed stays in place for
 * those after it. For one thread.
 */
public final class DryRun {
    /** A job, and the number by which later answers name it. */
    public record Line(int number, JobSpec spec) {
        public Line(int number, Request request) {
            this(number, JobSpec.asking(request, Optional.empty(), Map.of()));
        }

        public Request request() {
            return spec.request();
        }
    }

    private final Allocator allocator;
    private final User user;
    private final Instant now;
    private final Allocator.Detail detail;
    private SchedulerState state;

    public DryRun(
            Allocator allocator, SchedulerState state, User user, Instant now, boolean explained) {
        this.allocator = allocator;
        this.state = state;
        this.user = user;
        this.now = now;
        detail = explained ? Allocator.Detail.ADVICE : Allocator.Detail.VERDICT;
    }

    /** On a cluster with no queue. */
    public static DryRun on(Allocator allocator, ClusterView view, boolean explained) {
        return new DryRun(
                allocator,
                SchedulerState.empty(view, 0),
                new User(0, 0, ""),
                Instant.EPOCH,
                explained);
    }

    public static DryRun on(ClusterView view, boolean explained) {
        return on(new Allocator(), view, explained);
    }

    public Allocator.Assessment assess(Line line) {
        Allocator.Assessment assessment = allocator.assess(state, user, line.spec(), now, detail);
        Verdict verdict = assessment.answer().verdict();
        // The packing policy never hears of a job that is refused.
        if (verdict != Verdict.NEVER && verdict != Verdict.INVALID) {
            state = state.learn(line.request());
        }
        // As the newest claim with no limit, it is the last that a waiting job counts on.
        assessment
                .answer()
                .placement()
                .ifPresent(
                        placement ->
                                state =
                                        state.with(
                                                new Claim(
                                                        new Holder.OfDryRun(line.number()),
                                                        placement,
                                                        now.plusMillis(1),
                                                        Optional.empty(),
                                                        Optional.of(line.spec().lease())
                                                                .filter(name -> !name.isEmpty())
                                                                .map(Holder.OfLease::new))));
        return assessment;
    }
}
