package dev.berth.placement;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;

/**
 * Decides where requests go. The same view and request always give the same answer.
 *
 * <p>Thread-safe. It keeps a bounded cache, so share one instance.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class Placer {
    private final DevicePredicates predicates;

    /** A placer that knows no predicate language. */
    public Placer() {
        this(DevicePredicates.NONE);
    }

    public Placer(DevicePredicates predicates) {
        this.predicates = predicates;
    }

    /** The best placement on this view, if there is one. This is the scheduler's fast call. */
    public Decision place(ClusterView view, Request request) {
        throw new UnsupportedOperationException("no search yet for " + predicates);
    }

    /** As {@link #place}, but tells "later" from "never" and adds notes. It has no explanation. */
    public Answer brief(ClusterView view, Request request) {
        throw new UnsupportedOperationException("no search yet");
    }

    /** As {@link #brief}, with an explanation for "later" and "never". */
    public Answer explain(ClusterView view, Request request) {
        throw new UnsupportedOperationException("no search yet");
    }
}
