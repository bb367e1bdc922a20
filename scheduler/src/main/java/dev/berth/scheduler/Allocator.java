package dev.berth.scheduler;

import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Permissions;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The one way from a state and a request to hardware. A job's start, a dry run, an explanation and
 * a search for a slot all come here, so what is shown is what is allocated. Thread-safe.
 */
public final class Allocator {
    private static final int MAX_HOLDERS = 200;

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
        JobSpec spec = Admission.completed(state, user, asked);
        Job job = Job.submitted(state.nextJobId(), user, spec, now);
        Assessment assessment =
                Admission.refusal(placer, state, user, spec)
                        .map(
                                refusal ->
                                        Assessment.barred(
                                                state.ledger().view(),
                                                spec.request(),
                                                Verdict.NEVER,
                                                refusal))
                        .orElseGet(
                                () -> assess(state, state.learn(spec.request()), job, now, detail));
        return detail == Detail.ADVICE
                        && assessment.answer().verdict() == Verdict.NEVER
                        && spec.lease().isEmpty()
                ? withPermittedAdvice(state, job, now, assessment)
                : assessment;
    }

    /**
     * Where all the nearest requests were forbidden, looks for others among the devices that the
     * project may have.
     */
    private Assessment withPermittedAdvice(
            SchedulerState state, Job job, Instant now, Assessment refusal) {
        Explanation given =
                refusal.answer()
                        .explanation()
                        .orElse(
                                new Explanation(
                                        List.of(), List.of(), false, List.of(), List.of(), Map.of(),
                                        List.of(), List.of()));
        List<Suggestion> others =
                !given.suggestions().isEmpty()
                        ? List.of()
                        : new Entitlement(state, job.spec().label(JobSpec.Label.ACCOUNT))
                                .permittedCluster()
                                .flatMap(
                                        view ->
                                                placer.explain(view, refusal.request())
                                                        .explanation())
                                .map(found -> behindTheQueue(state, job, now, Verdict.NEVER, found))
                                .orElse(List.of());
        return others.isEmpty()
                ? refusal
                : new Assessment(
                        refusal.view(),
                        refusal.request(),
                        new Answer(
                                Verdict.NEVER,
                                Optional.empty(),
                                refusal.answer().notes(),
                                Optional.empty(),
                                Optional.of(given.withSuggestions(others))),
                        List.of(),
                        Optional.empty(),
                        Optional.empty(),
                        refusal.barrier());
    }

    /** Why a waiting job waits, once its own conditions are met. */
    public Assessment assess(SchedulerState state, Job waiting, Instant now, Detail detail) {
        return assess(state, state, waiting, now, detail);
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

    private Assessment assess(
            SchedulerState state, SchedulerState learnt, Job job, Instant now, Detail detail) {
        Request request = job.spec().request();
        String lease = job.spec().lease();
        ClusterView ground = Admission.ground(learnt, job.spec());
        if (!lease.isEmpty() && !state.isActive(lease) && !isHopeless(ground, request)) {
            return Assessment.barred(
                    ground,
                    request,
                    Verdict.LATER,
                    new Reply.Refused(Refusal.NO_SLOT, "lease " + lease + " has not started"));
        }
        Planner planner =
                new Planner(
                        placer,
                        learnt,
                        new Priorities(learnt, now),
                        state.isActive(lease) ? lease : "",
                        now);
        Planner.Attempt attempt =
                lease.isEmpty() || state.isActive(lease)
                        ? planner.attempt(job)
                        : Planner.Attempt.blocked(ground);
        ClusterView view = attempt.view();
        Answer answer =
                detail == Detail.VERDICT
                        ? placer.brief(view, request)
                        : placer.explain(view, request);
        if (answer.verdict() == Verdict.NOW) {
            return attempt.placement().isPresent()
                    ? new Assessment(
                            view,
                            request,
                            new Answer(
                                    Verdict.NOW,
                                    attempt.placement(),
                                    answer.notes(),
                                    Optional.empty(),
                                    Optional.empty()),
                            List.of())
                    : Assessment.barred(
                            view,
                            request,
                            Verdict.LATER,
                            attempt.barrier()
                                    .orElse(
                                            new Reply.Refused(
                                                    Refusal.PERMISSION,
                                                    "it fits now only across sites, which needs the"
                                                            + " permission "
                                                            + Permissions.MULTISITE)));
        }
        List<Claim> holders =
                holders(
                        Calendar.forJobs(planner.ledger(), now),
                        answer,
                        now,
                        job.spec().timeLimit());
        Optional<Claim> plan =
                detail != Detail.VERDICT
                                && answer.verdict() == Verdict.LATER
                                && planner.reaches(job)
                        ? planner.forecast(job)
                        : Optional.empty();
        Optional<Explanation> checked =
                answer.explanation()
                        .map(
                                given ->
                                        given.withSuggestions(
                                                detail == Detail.ADVICE
                                                        ? behindTheQueue(
                                                                state,
                                                                job,
                                                                now,
                                                                answer.verdict(),
                                                                given)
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
                holders,
                Optional.empty(),
                plan,
                Optional.empty());
    }

    /** The claims that the explanation finds in the way during a window. */
    static List<Claim> holders(
            Calendar calendar, Answer answer, Instant start, Optional<Duration> length) {
        Map<String, Resources> wanted =
                answer.explanation().map(Explanation::wanted).orElse(Map.of());
        return calendar.claimsOn(wanted.keySet(), start, length)
                .filter(
                        claim ->
                                claim.placement().hosts().stream()
                                        .anyMatch(
                                                part ->
                                                        part.resources()
                                                                .touches(
                                                                        wanted.getOrDefault(
                                                                                part.host(),
                                                                                Resources.NONE))))
                .sorted(
                        Comparator.<Claim, Boolean>comparing(
                                        claim -> claim.holder() instanceof Holder.OfPlan)
                                .thenComparing(claim -> claim.end().orElse(Instant.MAX)))
                .limit(MAX_HOLDERS)
                .toList();
    }

    /**
     * A suggestion would be submitted anew: hardware that is free may be kept for earlier jobs, or
     * be more than the user may have. One that then does no better than the original is dropped.
     */
    private List<Suggestion> behindTheQueue(
            SchedulerState state, Job job, Instant now, Verdict original, Explanation given) {
        List<Suggestion> checked = new ArrayList<>();
        for (Suggestion suggestion : given.suggestions()) {
            Verdict verdict =
                    assess(
                                    state,
                                    job.user(),
                                    job.spec().withRequest(suggestion.request()),
                                    now,
                                    Detail.VERDICT)
                            .answer()
                            .verdict();
            if (verdict != original && verdict != Verdict.NEVER) {
                checked.add(new Suggestion(suggestion.request(), suggestion.changes(), verdict));
            }
        }
        return checked;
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
