package dev.berth.placement;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Confirms a placement by plain counting. It shares no logic with the search. Thread-safe.
 *
 * <p>It checks that all that is given is free and well formed, and that each of the request's own
 * clauses is met. It does not judge whether the placement is the best, nor apply the site's
 * defaults.
 */
public final class PlacementChecker {
    private final DevicePredicates predicates;

    /** A checker that knows no predicate language. */
    public PlacementChecker() {
        this(DevicePredicates.NONE);
    }

    public PlacementChecker(DevicePredicates predicates) {
        this.predicates = predicates;
    }

    /**
     * Each way in which the placement takes what is not free in the view, or fails the request, in
     * words for a log. Empty if it is sound.
     */
    public List<String> violations(ClusterView view, Request request, Placement placement) {
        List<String> violations = FormCheck.violations(view, request, placement);
        if (violations.isEmpty()) {
            ClauseCheck check = new ClauseCheck(view, request, placement, predicates);
            Set<Object> subjects = new HashSet<>();
            for (Clause clause : request.clauses().reversed()) {
                if (subjects.add(clause.requirement().subject())
                        && !check.meets(clause.requirement())) {
                    violations.add("does not meet " + clause.requirement());
                }
            }
        }
        return violations;
    }

    /**
     * Which of one host's devices serve each of the request's {@linkplain
     * Requirement.Devices.Selection selections}, by its name, such that its agreements hold. Of
     * alternatives, the first that can be served is there. Empty if the devices cannot serve them
     * all.
     */
    public Optional<Map<String, List<Device>>> assign(Request request, List<Device> devices) {
        return new SelectionCheck(request, predicates).assign(devices);
    }
}
