package dev.berth.placement.search;

import dev.berth.placement.view.ClusterView;

import org.jspecify.annotations.Nullable;

import java.util.Collections;
import java.util.List;

/** A query and its seats, in the cluster's order. */
record Solution(Query query, List<Seat> seats) {
    long unevenness() {
        return Split.unevenness(seats.stream().map(Seat::part).toList());
    }

    /** The best of a choice's variants, or null if none fits. */
    static @Nullable Solution find(
            ClusterView view, Plan.Choice choice, Goal goal, Fitter fitter, Wastes wastes) {
        Packing packing = new Packing(view, wastes);
        Solution best = null;
        for (Query query : choice.variants()) {
            List<Seat> seats = new JobSearch(view, query, goal, fitter, packing).run();
            if (!seats.isEmpty()) {
                Solution solution = new Solution(query, seats);
                best = best == null || solution.isBetterThan(best, packing) ? solution : best;
            }
        }
        return best;
    }

    private boolean isBetterThan(Solution other, Packing packing) {
        int order =
                query.demand().counts().mostHosts()
                        ? other.seats.size() - seats.size()
                        : seats.size() - other.seats.size();
        order = order != 0 ? order : Long.compare(unevenness(), other.unevenness());
        return (order != 0 ? order : worstSeat(packing).compareTo(other.worstSeat(packing))) < 0;
    }

    private Packing.Ranked worstSeat(Packing packing) {
        return Collections.max(
                seats.stream().map(seat -> packing.rank(query.demand(), seat)).toList());
    }
}
