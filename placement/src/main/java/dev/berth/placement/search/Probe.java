package dev.berth.placement.search;

import dev.berth.placement.index.HostClass;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Supply;
import dev.berth.placement.view.ClusterView;

import java.util.List;

/** Tries a request on hosts one class at a time, for explanations. */
public final class Probe {
    private final ClusterView view;
    private final List<Query> queries;
    private final Fitter fitter;

    Probe(ClusterView view, Plan plan, Fitter fitter) {
        this.view = view;
        this.queries =
                plan.choices().stream().flatMap(choice -> choice.variants().stream()).toList();
        this.fitter = fitter;
    }

    /** The classes of the hosts that the request's names, sites and partitions leave it. */
    public List<HostClass> classes() {
        return queries.getFirst().rules().narrow(view.index()).classes().stream()
                .filter(
                        hosts ->
                                queries.stream()
                                        .anyMatch(query -> query.rules().covers(hosts.kind())))
                .toList();
    }

    /** The view whose kinds and classes these are. */
    public ClusterView view() {
        return view;
    }

    public boolean maySpanHosts() {
        return queries.stream().anyMatch(query -> query.demand().counts().maxHosts() > 1);
    }

    /**
     * Whether such a host could take its part, were the job split evenly over the most hosts it may
     * have.
     */
    public boolean takesPart(HostKind kind, Supply supply) {
        for (Query query : queries) {
            Demand demand = query.demand();
            Counts counts = demand.counts();
            Window window =
                    Window.even(
                            demand,
                            Math.clamp(view.index().size(), counts.minHosts(), counts.maxHosts()));
            Part part = demand.part(window.high);
            boolean meetsQuotas = counts.maxHosts() > 1 || query.rules().isMetAloneBy(kind);
            if (part != null
                    && meetsQuotas
                    && fitter.fit(query, kind, supply, part, Goal.ANY).exists()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the request could be given this device of such a host. */
    public boolean wants(HostKind kind, int position) {
        return queries.stream()
                .map(query -> query.eligibility(kind))
                .anyMatch(
                        eligibility -> eligibility.isAdmitted() && eligibility.asks(position) != 0);
    }
}
