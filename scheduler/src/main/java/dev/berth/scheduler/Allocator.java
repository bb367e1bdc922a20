package dev.berth.scheduler;

import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.ledger.Claim;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The one way from a state and a request to hardware. A job's start, a dry run, an explanation and
 * a search for a slot all come here, so what is shown is what is allocated. Thread-safe.
 */
public final class Allocator {

    /**
     * An answer, with the view that it was given on and the claims that stand in its way.
     *
     * @param time when it was given; empty in a dry run, whose jobs never end
     * @param plan for "later", when and where it would start if nothing ended early; undated if it
     *     waits for a job with no time limit
     * @param barrier what stops it other than the hardware, such as a quota; the answer then gives
     *     no reasons of its own, but may suggest
     */
    public record Assessment(
            ClusterView view,
            Request request,
            Answer answer,
            List<Claim> holders,
            Optional<Instant> time,
            Optional<Claim> plan,
            Optional<Reply.Refused> barrier) {
        public Assessment {
            holders = List.copyOf(holders);
        }

        public Assessment(ClusterView view, Request request, Answer answer, List<Claim> holders) {
            this(
                    view,
                    request,
                    answer,
                    holders,
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
        }

        static Assessment barred(
                ClusterView view, Request request, Verdict verdict, Reply.Refused barrier) {
            return new Assessment(
                    view,
                    request,
                    new Answer(
                            verdict,
                            Optional.empty(),
                            List.of(),
                            Optional.empty(),
                            Optional.empty()),
                    List.of(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.of(barrier));
        }

        public Assessment at(Instant now) {
            return new Assessment(view, request, answer, holders, Optional.of(now), plan, barrier);
        }
    }

    /** How much an answer says. */
    public enum Detail {
        VERDICT,
        REASON,
        /** With suggestions, each of which costs a plan of the queue. */
        ADVICE
    }

    private final Placer placer;
    private final PlacementChecker checker;

    public Allocator() {
        this(DevicePredicates.NONE);
    }

    public Allocator(DevicePredicates predicates) {
        placer = new Placer(predicates);
        checker = new PlacementChecker(predicates);
    }

    Placer placer() {
        return placer;
    }

    /**
     * What the job would get if it were submitted now. Its program and conditions, but for its nice
     * value, do not matter.
     */
    public Assessment assess(
            SchedulerState state, User user, JobSpec asked, Instant now, Detail detail) {
        return new Assessor(this).ofSubmitting(state, user, asked, now, detail);
    }

    /** Why a waiting job waits, once its own conditions are met. */
    public Assessment assess(SchedulerState state, Job waiting, Instant now, Detail detail) {
        return new Assessor(this).of(state, state, waiting, now, detail);
    }

    /**
     * Tests whether a host could start the job now, alone, on hardware that is promised to no lease
     * and to no job ahead of it. The test is for one thread.
     */
    public Predicate<HostView> startsOn(
            SchedulerState state, User user, JobSpec asked, Instant now) {
        JobSpec spec = Admission.completed(state, user, asked);
        if (!spec.lease().isEmpty() || Admission.refusal(placer, state, user, spec).isPresent()) {
            return _ -> false;
        }
        return new Planner(placer, state, new Priorities(state, now), "", now)
                .startsOn(Job.submitted(state.nextJobId(), user, spec, now));
    }

    /** Why a step, or a job in a lease, was refused. */
    public Assessment assess(Reply.Unplaceable refusal) {
        return new Assessment(
                refusal.view(),
                refusal.request(),
                placer.explain(refusal.view(), refusal.request()),
                List.of());
    }

    /** The planned starts of the first waiting jobs, on the cluster and in each active lease. */
    public List<Claim> plans(SchedulerState state, Instant now) {
        Priorities priorities = new Priorities(state, now);
        return state.scopes().stream()
                .flatMap(
                        scope ->
                                new Planner(placer, state, priorities, scope, now)
                                        .planAll(_ -> true).plans().stream())
                .toList();
    }

    /** The earliest slots, of which a lease made now gets the first. */
    public SlotSearch.Result slots(
            SchedulerState state, User user, LeaseSpec spec, Instant now, int most) {
        return new SlotAdvice(this, state, user, spec, now).explain(most);
    }

    /** Hardware for a job that may start now. */
    Optional<Placement> allocate(Planner planner, Job job) {
        Planner.Attempt attempt = planner.attempt(job);
        return attempt.placement()
                .map(placement -> confirmed(attempt.view(), job.spec().request(), placement));
    }

    /** The best placement on the view, confirmed by the checker. */
    Optional<Placement> allocate(ClusterView view, Request request) {
        return place(placer, view, request).map(placement -> confirmed(view, request, placement));
    }

    static Optional<Placement> place(Placer placer, ClusterView view, Request request) {
        return placer.place(view, request) instanceof Decision.Placed(Placement placement)
                ? Optional.of(placement)
                : Optional.empty();
    }

    /** Throws if the checker disagrees, so that nothing is committed. */
    Placement confirmed(ClusterView view, Request request, Placement placement) {
        List<String> violations = checker.violations(view, request, placement);
        if (!violations.isEmpty()) {
            throw new IllegalStateException(
                    "the checker rejects " + placement + " for " + request + ": " + violations);
        }
        return placement;
    }

    boolean satisfies(ClusterView view, Request request, Placement placement) {
        return checker.violations(view, request, placement).isEmpty();
    }

    /** Whether no amount of waiting would help. */
    boolean isHopeless(ClusterView view, Request request) {
        Verdict verdict = placer.brief(view, request).verdict();
        return verdict == Verdict.NEVER || verdict == Verdict.INVALID;
    }
}
