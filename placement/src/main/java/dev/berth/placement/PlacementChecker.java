package dev.berth.placement;

import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import java.util.List;

/** Confirms a placement by plain counting. It shares no logic with the search. Thread-safe. */
@SuppressWarnings("DoNotCallSuggester")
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
        throw new UnsupportedOperationException("no checker yet for " + predicates);
    }
}
