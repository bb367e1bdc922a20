package dev.berth.kubernetes.claims;

import dev.berth.placement.request.Clause;

import java.util.List;

/** What a pod's claims ask for. */
public sealed interface Wanted {
    /** In the placer's terms, for one host. */
    record Clauses(List<Clause> clauses) implements Wanted {
        public Clauses {
            clauses = List.copyOf(clauses);
        }
    }

    /** They cannot be placed as things stand. The reason is for the user, and has no full stop. */
    record Unmet(String reason) implements Wanted {}
}
