package dev.berth.placement.search;

import dev.berth.placement.index.HostClass;
import dev.berth.placement.index.Supply;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Closeness;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A class of hosts, and the parts of a job that one of them can take. */
final class Taker {
    private final Query query;
    private final Demand demand;
    private final HostClass hosts;
    private final Fitter fitter;
    private final Budget budget;
    private final Map<Part, Fit> fits = new HashMap<>();

    Taker(Query query, HostClass hosts, Fitter fitter, Budget budget) {
        this.query = query;
        this.demand = query.demand();
        this.hosts = hosts;
        this.fitter = fitter;
        this.budget = budget;
    }

    /** The most that the class can take along each dimension, and one part that it can take. */
    static final class Capacity {
        final Taker taker;
        final int[] most;
        final Part example;

        private Capacity(Taker taker, int[] most, Part example) {
            this.taker = taker;
            this.most = most;
            this.example = example;
        }
    }

    HostClass hosts() {
        return hosts;
    }

    /** The part with these amounts, if it fits. */
    @Nullable Part take(int[] amounts) {
        budget.step();
        Part part = demand.part(amounts);
        return part != null
                        && fits.computeIfAbsent(
                                        part,
                                        _ ->
                                                fitter.fit(
                                                        query,
                                                        hosts.kind(),
                                                        hosts.supply(),
                                                        part,
                                                        Goal.ANY))
                                .exists()
                ? part
                : null;
    }

    /** Seats a part that it was found to take. */
    Seat seat(int position, Part part, Goal goal) {
        Fit fit =
                goal == Goal.ANY
                        ? Objects.requireNonNull(fits.get(part))
                        : fitter.fit(query, hosts.kind(), hosts.supply(), part, goal);
        return new Seat(position, hosts.kind(), hosts.supply(), part, fit);
    }

    /** By dimension, the most that plain sums allow. It takes no search. */
    int[] ceiling(Window window) {
        int[] high = window.high.clone();
        Supply supply = hosts.supply();
        if (hosts.kind().topology().hasCores()) {
            high[0] =
                    Math.min(
                            high[0],
                            supply.cpus()
                                    / Math.max(1, demand.clauses().count(Quantity.CPUS_PER_TASK)));
        }
        if (demand.bindsByTask()) {
            high[0] =
                    Math.min(
                            high[0],
                            supply.usableGpus()
                                    * demand.stride(0)
                                    / Math.max(1, demand.gpusPerTask()));
        }
        high[0] -= high[0] % demand.stride(0);
        for (int dimension = 1; dimension < high.length; dimension++) {
            boolean gpus = demand.asks().get(demand.askOf(dimension)).isGpu();
            high[dimension] =
                    Math.min(
                            high[dimension],
                            gpus ? supply.usableGpus() : hosts.kind().topology().deviceCount());
        }
        return high;
    }

    /** Null if nothing in the window fits. */
    @Nullable Capacity capacity(Window window) {
        int[] high = ceiling(window);
        Part fullest = high.length == 1 && high[0] >= window.low[0] ? take(high) : null;
        if (fullest != null) {
            return new Capacity(this, high, fullest);
        }
        if (isHopeless(window, high)) {
            return null;
        }
        Part example = null;
        for (int dimension = 0; dimension < high.length; dimension++) {
            int[] amounts = high.clone();
            example = null;
            while (amounts[dimension] >= window.low[dimension]
                    && (example = anyWith(dimension, 0, amounts, window.low, high)) == null) {
                amounts[dimension] -= demand.stride(dimension);
            }
            if (example == null) {
                return null;
            }
            high[dimension] = amounts[dimension];
        }
        return example == null ? null : new Capacity(this, high, example);
    }

    private boolean isHopeless(Window window, int[] high) {
        for (int dimension = 0; dimension < high.length; dimension++) {
            if (high[dimension] < window.low[dimension]) {
                return true;
            }
        }
        // More tasks may be smaller ones, or bring more NICs, and so fit where fewer do not.
        boolean growsSteadily =
                demand.clauses()
                        .about(List.of(Quantity.TASKS_PER_SOCKET, Closeness.Between.GPU_AND_NIC))
                        .isEmpty();
        Part least = window.isPoint() || !growsSteadily ? null : demand.part(window.low);
        return least != null
                && take(window.low) == null
                && !HostSolver.mightFitUnbound(query, hosts.kind(), hosts.supply().parts(), least);
    }

    /** Some part that fits with one amount fixed, trying all values of those from one onwards. */
    private @Nullable Part anyWith(int fixed, int dimension, int[] amounts, int[] low, int[] high) {
        if (dimension == amounts.length) {
            return take(amounts);
        }
        if (dimension == fixed) {
            return anyWith(fixed, dimension + 1, amounts, low, high);
        }
        Part part = null;
        for (int amount = low[dimension];
                amount <= high[dimension] && part == null;
                amount += demand.stride(dimension)) {
            amounts[dimension] = amount;
            part = anyWith(fixed, dimension + 1, amounts, low, high);
        }
        return part;
    }
}
