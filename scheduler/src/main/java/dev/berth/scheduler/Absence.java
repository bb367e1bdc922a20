package dev.berth.scheduler;

import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.StepId;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * Why a host's agent cannot be given new jobs. It is not stored: each controller sees for itself.
 */
public sealed interface Absence {
    /** Not heard from since the controller started. */
    record Awaited() implements Absence {}

    /** A node, while Kubernetes does not answer. Its jobs are never given up for that. */
    record Unwatched() implements Absence {}

    /** {@code expired} is whether its jobs have been given up. */
    record Silent(Instant since, boolean expired) implements Absence {
        private static final String WORDS = "not responding since ";
    }

    /** It is back, with steps that the cluster has given up. */
    record Clearing(Set<StepId> strays) implements Absence {
        public Clearing {
            strays = Collections.unmodifiableSet(new TreeSet<>(strays));
        }
    }

    default Outage outage() {
        return Outage.ofHost(
                switch (this) {
                    case Awaited _ -> "waiting for its agent to connect";
                    case Unwatched _ -> "waiting for Kubernetes to answer";
                    case Silent silent ->
                            Silent.WORDS + silent.since().truncatedTo(ChronoUnit.SECONDS);
                    case Clearing _ -> "ending jobs that it should no longer run";
                });
    }

    /** For those who see only a host's outages. */
    static boolean isSilence(Outage outage) {
        return outage.isWholeHost() && outage.reason().startsWith(Silent.WORDS);
    }
}
