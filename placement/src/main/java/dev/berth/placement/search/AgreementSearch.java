package dev.berth.placement.search;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Requirement.Agreement;

import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Settles a request's agreements on one host. It tries each value that the host's own devices have,
 * so the work does not grow with how many values there are in the cluster.
 *
 * <p>Of equally good fits it takes the one that leaves the fewest agreeing devices over, which
 * keeps whole groups whole.
 */
final class AgreementSearch {
    private final HostProblem problem;
    private final boolean takesAny;
    private final Budget budget;
    private final Function<HostProblem, Fit> search;
    private Fit best = Fit.NONE;
    private int bestUsable;

    /** The search finds the best fit among the devices that a problem holds eligible. */
    AgreementSearch(
            HostProblem problem, Goal goal, Budget budget, Function<HostProblem, Fit> search) {
        this.problem = problem;
        this.takesAny = goal == Goal.ANY || problem.demand.ignoresWiring();
        this.budget = budget;
        this.search = search;
    }

    Fit run() {
        settle(0, problem.eligibility);
        return best;
    }

    private void settle(int next, Query.Eligibility eligibility) {
        budget.spend(problem.topology.deviceCount());
        Matching matching = Matching.of(problem.part, -1);
        int usable = 0;
        for (int position = 0; position < problem.topology.deviceCount(); position++) {
            if (eligibility.asks(position) != 0 && problem.free.units(position) > 0) {
                matching.add(eligibility.asks(position));
                usable++;
            }
        }
        if (matching.missing() > 0) {
            return;
        }
        if (next == problem.demand.agreements().size()) {
            consider(search.apply(problem.with(eligibility)), usable);
            return;
        }
        Agreement agreement = problem.demand.agreements().get(next);
        long asks = asksOf(agreement);
        if (asks == 0) {
            settle(next + 1, eligibility);
            return;
        }
        for (BitSet agreeing : byValue(agreement.attribute(), asks, eligibility)) {
            if (!(takesAny && best.exists())) {
                settle(next + 1, eligibility.narrowed(asks, agreeing));
            }
        }
    }

    private long asksOf(Agreement agreement) {
        List<Ask> all = problem.demand.asks();
        long asks = 0;
        for (int i = 0; i < all.size(); i++) {
            asks |=
                    all.get(i).selection().filter(agreement.selections()::contains).isPresent()
                            ? 1L << i
                            : 0;
        }
        return asks;
    }

    private Collection<BitSet> byValue(String attribute, long asks, Query.Eligibility eligibility) {
        List<Device> devices = problem.kind.example().hardware().devices();
        Map<Attribute, BitSet> groups = new LinkedHashMap<>();
        for (int position = 0; position < devices.size(); position++) {
            Optional<Attribute> value = devices.get(position).attribute(attribute);
            if (value.isPresent() && (eligibility.asks(position) & asks) != 0) {
                groups.computeIfAbsent(value.get(), _ -> new BitSet()).set(position);
            }
        }
        return groups.values();
    }

    private void consider(Fit fit, int usable) {
        int order = best.exists() ? fit.compareQuality(best) : -1;
        order = order != 0 ? order : fit.stranded - best.stranded;
        if (fit.exists() && (order != 0 ? order : usable - bestUsable) < 0) {
            best = fit;
            bestUsable = usable;
        }
    }
}
