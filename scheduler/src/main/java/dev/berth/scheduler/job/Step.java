package dev.berth.scheduler.job;

import dev.berth.placement.view.Placement;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A set of tasks that run together inside a job.
 *
 * @param activeHosts the hosts that have not yet reported its end
 * @param report what the other hosts have reported, added up
 */
public record Step(
        StepId id,
        StepSpec spec,
        Progress progress,
        Optional<Placement> placement,
        Set<String> activeHosts,
        Report report) {
    public Step {
        activeHosts = Collections.unmodifiableSet(new LinkedHashSet<>(activeHosts));
    }

    public static Step submitted(StepId id, StepSpec spec, Instant time) {
        return new Step(
                id, spec, Progress.submittedAt(time), Optional.empty(), Set.of(), Report.NOTHING);
    }

    public State state() {
        return progress.state();
    }

    public Optional<Instant> deadline() {
        return progress.deadline(spec.timeLimit());
    }

    public Step with(Progress progress) {
        return new Step(id, spec, progress, placement, activeHosts, report);
    }

    public Step start(Placement given, Instant time) {
        return new Step(
                id,
                spec,
                progress.start(time),
                Optional.of(given),
                new LinkedHashSet<>(given.hostNames()),
                report);
    }

    public Step endedOn(String host, Report part) {
        Set<String> rest = new LinkedHashSet<>(activeHosts);
        rest.remove(host);
        return new Step(id, spec, progress, placement, rest, report.plus(part));
    }
}
