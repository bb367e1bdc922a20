package dev.berth.placement.answer;

import dev.berth.placement.request.Clause;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Why a request does not fit, and what would.
 *
 * @param conflict some of the request's clauses, which as a request get the same verdict; without
 *     any one of them it would fit, or be invalid. Empty if even one task on one CPU does not fit
 * @param siteClauses the site's defaults without which the conflict would fit
 * @param keptForIdleGpus whether the conflict would fit but for what the site keeps per idle GPU
 * @param groups the hosts that the conflict may use, grouped by what stops them, largest first
 * @param outOfService for "later", what is out of service on hosts that could otherwise serve
 * @param wanted for "later", by host, the taken resources that stand in the way on a few of the
 *     hosts nearest to fitting. Their holders are the claims that {@link Resources#touches} them
 * @param unknownNames names in the request that match nothing in the cluster
 * @param suggestions up to three, nearest first
 */
public record Explanation(
        List<Clause> conflict,
        List<Clause> siteClauses,
        boolean keptForIdleGpus,
        List<HostGroup> groups,
        List<OutOfService> outOfService,
        Map<String, Resources> wanted,
        List<UnknownName> unknownNames,
        List<Suggestion> suggestions) {
    public Explanation {
        conflict = List.copyOf(conflict);
        siteClauses = List.copyOf(siteClauses);
        groups = List.copyOf(groups);
        outOfService = List.copyOf(outOfService);
        wanted = Collections.unmodifiableMap(new LinkedHashMap<>(wanted));
        unknownNames = List.copyOf(unknownNames);
        suggestions = List.copyOf(suggestions);
    }

    public Explanation withSuggestions(List<Suggestion> others) {
        return new Explanation(
                conflict,
                siteClauses,
                keptForIdleGpus,
                groups,
                outOfService,
                wanted,
                unknownNames,
                others);
    }

    /** Hosts with the same outage. */
    public record OutOfService(List<String> hosts, Outage outage) {
        public OutOfService {
            hosts = List.copyOf(hosts);
        }
    }

    /**
     * A name that matches nothing.
     *
     * @param known the real names of that sort, most alike first, at most ten
     */
    public record UnknownName(Clause clause, Sort sort, String name, List<String> known) {
        /** What the name should have been a name of. */
        public enum Sort {
            DEVICE_KIND,
            DEVICE_TYPE,
            SITE,
            FEATURE
        }

        public UnknownName {
            known = List.copyOf(known);
        }
    }
}
