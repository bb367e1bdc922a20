package dev.berth.placement.search;

import dev.berth.placement.index.HostClass;
import dev.berth.placement.index.HostIndex;
import dev.berth.placement.index.HostKind;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.List;

/**
 * Finds the best host for a job that takes one.
 *
 * <p>It tries each class of host once. No host beats the empty one of its kind, so once a host is
 * as good as that, only harm is left to gain, and only a limited number more are compared.
 */
final class OneHostSearch {
    private final Query query;
    private final Part part;
    private final Goal goal;
    private final Fitter fitter;
    private final Packing packing;
    private Packing.@Nullable Ranked best;
    private @Nullable Fit ideal;
    private int ties;
    private int mostTies;

    OneHostSearch(Query query, Part part, Goal goal, Fitter fitter, Packing packing) {
        this.query = query;
        this.part = part;
        this.goal = goal;
        this.fitter = fitter;
        this.packing = packing;
    }

    /** One seat, or none. */
    List<Seat> run(HostIndex index) {
        mostTies = query.demand().ignoresWiring() ? Integer.MAX_VALUE : Limits.HOST_TIES;
        List<HostKind> kinds = index.kinds();
        kinds.sort(Comparator.comparingLong(kind -> kind.example().weight()));
        for (HostKind kind : kinds) {
            if (best != null
                    && (goal == Goal.ANY || kind.example().weight() > best.seat().weight())) {
                break;
            }
            if (part.gpus() <= kind.empty().usableGpus()
                    && query.eligibility(kind).isAdmitted()
                    && query.rules().isMetAloneBy(kind)) {
                ideal = null;
                ties = 0;
                if (best == null || compareIdeal(kind, best) <= 0) {
                    index.visit(kind, part.gpus(), this::consider);
                }
            }
        }
        return best == null ? List.of() : List.of(best.seat());
    }

    /** Returns whether more classes of this kind are worth trying. */
    private boolean consider(HostClass hosts) {
        // A baseline compares every class, but its rank is known without a search.
        if (best != null
                && query.demand().ignoresWiring()
                && packing.baseline(hosts.first(), hosts.kind(), hosts.supply()) > best.harm()) {
            return true;
        }
        Fit fit = fitter.fit(query, hosts.kind(), hosts.supply(), part, goal);
        if (!fit.exists()) {
            return true;
        }
        if (best == null || fit.compareQuality(best.seat().fit()) <= 0) {
            Packing.Ranked ranked =
                    packing.rank(
                            query.demand(),
                            new Seat(hosts.first(), hosts.kind(), hosts.supply(), part, fit));
            best = best == null || ranked.compareTo(best) < 0 ? ranked : best;
        }
        if (goal == Goal.ANY || ++ties < mostTies) {
            return goal == Goal.BEST;
        }
        return compareIdeal(hosts.kind(), best) < 0;
    }

    /**
     * Compares an empty host of the kind with a seat. One that gives no answer counts as better.
     */
    private int compareIdeal(HostKind kind, Packing.Ranked other) {
        if (ideal == null) {
            ideal = fitter.fit(query, kind, kind.empty(), part, goal);
        }
        return ideal.exists() ? ideal.compareQuality(other.seat().fit()) : -1;
    }
}
