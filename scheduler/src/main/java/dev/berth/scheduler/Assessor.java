package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.Allocator.Detail;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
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

/**
 * Puts the placer's explanation of a job together with the queue, the calendar and its user's
 * limits.
 */
final class Assessor {
    private static final int MAX_HOLDERS = 200;

    private final Allocator allocator;
    private final Placer placer;

    Assessor(Allocator allocator) {
        this.allocator = allocator;
        placer = allocator.placer();
    }

    Assessment ofSubmitting(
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
                        .orElseGet(() -> of(state, state.learn(spec.request()), job, now, detail));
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

    /** {@code learnt} is the state as the job finds it. */
    Assessment of(
            SchedulerState state, SchedulerState learnt, Job job, Instant now, Detail detail) {
        Request request = job.spec().request();
        String lease = job.spec().lease();
        ClusterView ground = Admission.ground(learnt, job.spec());
        if (!lease.isEmpty() && !state.isActive(lease) && !allocator.isHopeless(ground, request)) {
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
                withExplanation(answer, checked),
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
                    ofSubmitting(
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

    static Answer withExplanation(Answer answer, Optional<Explanation> explanation) {
        return new Answer(
                answer.verdict(),
                answer.placement(),
                answer.notes(),
                answer.invalid(),
                explanation);
    }
}
