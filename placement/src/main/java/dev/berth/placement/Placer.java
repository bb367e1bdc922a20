package dev.berth.placement;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.explain.Explainer;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.search.Engine;
import dev.berth.placement.view.ClusterView;

import java.util.Optional;

/**
 * Decides where requests go. The same view and request always give the same answer.
 *
 * <p>Thread-safe. It keeps a bounded cache, so share one instance.
 */
public final class Placer {
    /** Enough for ten thousand busy hosts, in some tens of megabytes when full. */
    public static final int DEFAULT_CACHE_ENTRIES = 1 << 15;

    private final Engine engine;

    /** A placer that knows no predicate language. */
    public Placer() {
        this(DevicePredicates.NONE);
    }

    public Placer(DevicePredicates predicates) {
        this(predicates, DEFAULT_CACHE_ENTRIES);
    }

    /**
     * @param cacheEntries about how many results for one class of host to keep; 0 caches nothing
     */
    public Placer(DevicePredicates predicates, int cacheEntries) {
        if (cacheEntries < 0) {
            throw new IllegalArgumentException("the cache's size cannot be negative");
        }
        engine = new Engine(predicates, cacheEntries);
    }

    /** The best placement on this view, if there is one. This is the scheduler's fast call. */
    public Decision place(ClusterView view, Request request) {
        return engine.place(view, request);
    }

    /** As {@link #place}, but tells "later" from "never" and adds notes. It has no explanation. */
    public Answer brief(ClusterView view, Request request) {
        return engine.brief(view, request);
    }

    /** As {@link #brief}, with an explanation for "later" and "never". */
    public Answer explain(ClusterView view, Request request) {
        Answer answer = brief(view, request);
        if (answer.verdict() != Verdict.LATER && answer.verdict() != Verdict.NEVER) {
            return answer;
        }
        Explanation explanation = new Explainer(engine, view, request, answer.verdict()).explain();
        return new Answer(
                answer.verdict(),
                answer.placement(),
                answer.notes(),
                answer.invalid(),
                Optional.of(explanation));
    }
}
