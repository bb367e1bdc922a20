package dev.berth.scheduler.job;

import java.util.List;

/**
 * What a job still waits for from other jobs.
 *
 * @param anyOne whether one term is enough, rather than all
 */
public record Dependencies(List<Dependency> terms, boolean anyOne) {
    public static final Dependencies NONE = new Dependencies(List.of(), false);

    public Dependencies {
        terms = List.copyOf(terms);
    }

    public boolean isEmpty() {
        return terms.isEmpty();
    }

    public boolean canNeverBeMet() {
        return anyOne
                ? !terms.isEmpty() && terms.stream().allMatch(Dependency::failed)
                : terms.stream().anyMatch(Dependency::failed);
    }
}
