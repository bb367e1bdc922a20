package dev.berth.placement.answer;

import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;

import java.util.List;
import java.util.Optional;

/**
 * A nearby request that does better.
 *
 * @param request the whole request; new clauses have {@link Origin#SUGGESTED}
 * @param changes how it differs from the original; nearly always one
 * @param verdict what the placer answered to it: now, or later if the original was never
 */
public record Suggestion(Request request, List<Change> changes, Verdict verdict) {
    public Suggestion {
        changes = List.copyOf(changes);
    }

    /**
     * One clause replaced or dropped.
     *
     * @param from the original's clause; empty only for {@link Kind#ADDED}
     * @param to what takes its place; empty only for {@link Kind#DROPPED}
     */
    public record Change(Kind kind, Optional<Clause> from, Optional<Clause> to) {
        /** The kinds of change. */
        public enum Kind {
            OTHER_TYPE,
            /** Another site, partition or feature. */
            OTHER_PLACE,
            /** A smaller count or size, or a predicate with a clause less. */
            FEWER,
            /** More hosts or switches. */
            MORE,
            LOOSER_LINK,
            DROPPED,
            /** A new clause: more hosts, another partition, or binding relaxed. */
            ADDED
        }
    }
}
