package dev.berth.scheduler;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Instant;
import java.util.Optional;

/**
 * Answers requests in turn on a private copy of a state. Each one that is placed stays in place for
 * those after it. For one thread.
 */
public final class DryRun {
    /** A request, and the number by which later answers name it. */
    public record Line(int number, Request request) {}

    private final Allocator allocator;
    private final boolean explained;
    private SchedulerState state;

    public DryRun(Allocator allocator, SchedulerState state, boolean explained) {
        this.allocator = allocator;
        this.state = state;
        this.explained = explained;
    }

    /** On a cluster with no queue. */
    public static DryRun on(ClusterView view, boolean explained) {
        return new DryRun(new Allocator(), SchedulerState.empty(view, 0), explained);
    }

    public Allocator.Assessment assess(Line line) {
        Allocator.Assessment assessment = allocator.assess(state, line.request(), explained);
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
                                                        Instant.ofEpochMilli(Long.MAX_VALUE),
                                                        Optional.empty(),
                                                        Optional.empty())));
        return assessment;
    }
}
