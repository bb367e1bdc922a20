package dev.berth.placement.search;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.index.HostIndex;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Runs searches, and caches what it has worked out. The caches never change an answer. Thread-safe.
 *
 * <p>A request is read into a {@link Plan} of {@link Query queries}. {@link JobSearch} answers a
 * query by choosing hosts and their parts, {@link GpuSearch} fits a part on a class of hosts by
 * counts, and {@link Layout} picks the ids last.
 */
public final class Engine {
    private static final Decision DOES_NOT_FIT = new Decision.DoesNotFit();
    private static final Decision UNKNOWN = new Decision.Unknown();

    private record PlanKey(HostIndex.Fixed cluster, Request request, Waiver waiver) {}

    /** A plan, and the view to run it on. */
    private record Reading(ClusterView view, Plan plan) {}

    private final DevicePredicates predicates;
    private final Cache<PlanKey, Plan> plans;
    private final Fits fits;

    private final Wastes wastes;

    public Engine(DevicePredicates predicates, int cacheEntries) {
        this.predicates = predicates;
        plans = new Cache<>(cacheEntries / 32);
        fits = new Fits(cacheEntries);
        wastes = new Wastes(predicates, cacheEntries);
    }

    public DevicePredicates predicates() {
        return predicates;
    }

    public Decision place(ClusterView view, Request request) {
        try {
            Fitter fitter = new Fitter(fits);
            Solution solution = solve(read(view, request, Waiver.NONE), Goal.BEST, fitter);
            return solution != null
                    ? new Decision.Placed(new Layout(view, solution).placement())
                    : fitter.isUnsure() ? UNKNOWN : DOES_NOT_FIT;
        } catch (Refusal refusal) {
            return refusal.invalid();
        }
    }

    public Answer brief(ClusterView view, Request request) {
        try {
            Fitter fitter = new Fitter(fits);
            Reading reading = read(view, request, Waiver.NONE);
            Solution solution = solve(reading, Goal.BEST, fitter);
            if (solution == null) {
                return new Answer(
                        whyNot(reading, fitter),
                        Optional.empty(),
                        List.of(),
                        Optional.empty(),
                        Optional.empty());
            }
            Layout layout = new Layout(view, solution);
            Placement placement = layout.placement();
            return new Answer(
                    Verdict.NOW,
                    Optional.of(placement),
                    layout.notes(placement),
                    Optional.empty(),
                    Optional.empty());
        } catch (Refusal refusal) {
            return new Answer(
                    Verdict.INVALID,
                    Optional.empty(),
                    List.of(),
                    Optional.of(refusal.invalid()),
                    Optional.empty());
        }
    }

    /** The verdict of {@link #brief}, found without looking for the best placement. */
    public Verdict verdict(ClusterView view, Request request, Waiver waiver) {
        try {
            Fitter fitter = new Fitter(fits);
            Reading reading = read(view, request, waiver);
            return solve(reading, Goal.ANY, fitter) != null ? Verdict.NOW : whyNot(reading, fitter);
        } catch (Refusal refusal) {
            return Verdict.INVALID;
        }
    }

    /** Empty if the request is invalid. */
    public Optional<Probe> probe(ClusterView view, Request request) {
        try {
            Reading reading = read(view, request, Waiver.NONE);
            return Optional.of(new Probe(reading.view(), reading.plan(), new Fitter(fits)));
        } catch (Refusal refusal) {
            return Optional.empty();
        }
    }

    private Verdict whyNot(Reading reading, Fitter fitter) {
        ClusterView empty = reading.view().emptied();
        if (!fitter.isUnsure()
                && empty.index() != reading.view().index()
                && solve(new Reading(empty, reading.plan()), Goal.ANY, fitter) != null) {
            return Verdict.LATER;
        }
        return fitter.isUnsure() ? Verdict.UNKNOWN : Verdict.NEVER;
    }

    private @Nullable Solution solve(Reading reading, Goal goal, Fitter fitter) {
        for (Plan.Choice choice : reading.plan().choices()) {
            Solution solution = Solution.find(reading.view(), choice, goal, fitter, wastes);
            if (solution != null) {
                return solution;
            }
        }
        return null;
    }

    private Reading read(ClusterView view, Request request, Waiver waiver) {
        Plan plan =
                plans.get(
                        new PlanKey(view.index().fixed(), request, waiver),
                        _ -> plan(view, request, waiver));
        if (!plan.readsIdentity()) {
            return new Reading(view, plan);
        }
        ClusterView apart = view.hostByHost();
        return new Reading(apart, plan(apart, request, waiver));
    }

    private Plan plan(ClusterView view, Request request, Waiver waiver) {
        Plan plan = Plan.read(view, request, waiver, predicates);
        List<Plan.Choice> choices = new ArrayList<>();
        for (Plan.Choice choice : plan.choices()) {
            choices.add(
                    choice.demand().clauses().has(Option.Kind.BEST_GPU_LINK)
                            ? withBestLink(view.emptied(), choice)
                            : choice);
        }
        return new Plan(choices, plan.readsIdentity());
    }

    /** Requires the closest link at which the empty cluster takes the job with no worse a split. */
    private Plan.Choice withBestLink(ClusterView empty, Plan.Choice choice) {
        Fitter fitter = new Fitter(fits);
        Solution free = Solution.find(empty, choice, Goal.ANY, fitter, wastes);
        if (free == null || free.seats().stream().allMatch(seat -> seat.part().gpus() < 2)) {
            return choice;
        }
        Set<Link> links = EnumSet.noneOf(Link.class);
        empty.index().fixed().kinds().forEach(kind -> links.addAll(kind.topology().levels()));
        for (Link link : links) {
            Plan.Choice closer = choice.withGpuLink(link);
            Solution solution = Solution.find(empty, closer, Goal.ANY, fitter, wastes);
            if (solution != null
                    && solution.seats().size() == free.seats().size()
                    && solution.unevenness() <= free.unevenness()) {
                return closer;
            }
        }
        return choice;
    }
}
