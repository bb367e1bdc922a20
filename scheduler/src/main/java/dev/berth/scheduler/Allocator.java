package dev.berth.scheduler;

import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The one way from a state and a request to hardware. A job's start, a dry run and an explanation
 * all get their view here, so what is shown is what is allocated. Thread-safe.
 */
public final class Allocator {
    private static final int MAX_HOLDERS = 200;

    /**
     * An answer, with the view that it was given on and the claims that stand in its way.
     *
     * @param time when it was given; empty in a dry run, whose jobs never end
     */
    public record Assessment(
            ClusterView view,
            Request request,
            Answer answer,
            List<Claim> holders,
            Optional<Instant> time) {
        public Assessment {
            holders = List.copyOf(holders);
        }

        public Assessment(ClusterView view, Request request, Answer answer, List<Claim> holders) {
            this(view, request, answer, holders, Optional.empty());
        }

        public Assessment at(Instant now) {
            return new Assessment(view, request, answer, holders, Optional.of(now));
        }
    }

    private enum Detail {
        VERDICT,
        REASON,
        ADVICE
    }

    private final Placer placer = new Placer();
    private final PlacementChecker checker = new PlacementChecker();

    /** What a job submitted now would get. */
    public Assessment assess(SchedulerState state, Request request, boolean explained) {
        return assess(
                state,
                state.learn(request),
                Long.MAX_VALUE,
                request,
                explained ? Detail.ADVICE : Detail.VERDICT);
    }

    /** Why a waiting job waits. */
    public Assessment assess(SchedulerState state, Job waiting) {
        return assess(state, state, waiting.id(), waiting.spec().request(), Detail.ADVICE);
    }

    /** The same without suggestions, each of which costs a plan of the whole queue. */
    public Assessment assessBriefly(SchedulerState state, Job waiting) {
        return assess(state, state, waiting.id(), waiting.spec().request(), Detail.REASON);
    }

    /** Why a request was refused. */
    public Assessment assess(Reply.Unplaceable refusal) {
        return new Assessment(
                refusal.view(),
                refusal.request(),
                placer.explain(refusal.view(), refusal.request()),
                List.of());
    }

    /** Why a request was refused, with suggestions that take the state's queue into account. */
    public Assessment assess(SchedulerState state, Reply.Unplaceable refusal) {
        return refusal.view().isNested() ? assess(refusal) : assess(state, refusal.request(), true);
    }

    private Assessment assess(
            SchedulerState state,
            SchedulerState learnt,
            long position,
            Request request,
            Detail detail) {
        Planner planner = planner(learnt);
        ClusterView view = planner.viewFor(position, request);
        Answer answer =
                detail == Detail.VERDICT
                        ? placer.brief(view, request)
                        : placer.explain(view, request);
        Map<String, Resources> wanted =
                answer.explanation().map(Explanation::wanted).orElse(Map.of());
        List<Claim> holders =
                wanted.isEmpty()
                        ? List.of()
                        : Stream.concat(
                                        state.ledger().claimsByEnd().stream(),
                                        planner.claims().stream())
                                .filter(claim -> touches(claim, wanted))
                                .limit(MAX_HOLDERS)
                                .toList();
        Optional<Explanation> checked =
                answer.explanation()
                        .map(
                                given ->
                                        given.withSuggestions(
                                                detail == Detail.ADVICE
                                                        ? behindTheQueue(
                                                                state, answer.verdict(), given)
                                                        : List.of()));
        return new Assessment(
                view,
                request,
                new Answer(
                        answer.verdict(),
                        answer.placement(),
                        answer.notes(),
                        answer.invalid(),
                        checked),
                holders);
    }

    /**
     * A suggestion would be submitted anew, and hardware that is free may be kept for earlier jobs.
     * One that then does no better than the original is dropped.
     */
    private List<Suggestion> behindTheQueue(
            SchedulerState state, Verdict original, Explanation given) {
        List<Suggestion> checked = new ArrayList<>();
        for (Suggestion suggestion : given.suggestions()) {
            Verdict verdict = assess(state, suggestion.request(), false).answer().verdict();
            if (verdict != original) {
                checked.add(new Suggestion(suggestion.request(), suggestion.changes(), verdict));
            }
        }
        return checked;
    }

    private static boolean touches(Claim claim, Map<String, Resources> wanted) {
        return claim.placement().hosts().stream()
                .anyMatch(
                        part ->
                                part.resources()
                                        .touches(wanted.getOrDefault(part.host(), Resources.NONE)));
    }

    Planner planner(SchedulerState state) {
        return new Planner(placer, state);
    }

    /** Hardware for a job that is just arriving, behind all that wait. */
    Optional<Placement> allocateNew(SchedulerState state, Request request) {
        return allocate(planner(state.learn(request)), Long.MAX_VALUE, request);
    }

    Optional<Placement> allocate(Planner planner, long position, Request request) {
        return allocate(planner.viewFor(position, request), request);
    }

    /**
     * The best placement on the view, confirmed by the checker.
     *
     * @throws IllegalStateException if the checker disagrees, so that nothing is committed
     */
    Optional<Placement> allocate(ClusterView view, Request request) {
        if (!(placer.place(view, request) instanceof Decision.Placed(Placement placement))) {
            return Optional.empty();
        }
        List<String> violations = checker.violations(view, request, placement);
        if (!violations.isEmpty()) {
            throw new IllegalStateException(
                    "the checker rejects " + placement + " for " + request + ": " + violations);
        }
        return Optional.of(placement);
    }

    /** Whether no amount of waiting would help. */
    boolean isHopeless(ClusterView view, Request request) {
        Verdict verdict = placer.brief(view, request).verdict();
        return verdict == Verdict.NEVER || verdict == Verdict.INVALID;
    }
}
