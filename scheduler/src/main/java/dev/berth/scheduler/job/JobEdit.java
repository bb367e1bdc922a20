package dev.berth.scheduler.job;

import dev.berth.placement.request.Request;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Changes to a job. Only a waiting one takes a new request, hold, begin time, dependencies or nice
 * value.
 *
 * @param timeLimit zero for none
 * @param extraTime added to the time limit, and may be negative
 * @param labels set over those that it has
 * @param throttle for its whole array
 */
public record JobEdit(
        Optional<String> name,
        Optional<Duration> timeLimit,
        Duration extraTime,
        Optional<Request> request,
        Map<JobSpec.Label, String> labels,
        Optional<Boolean> held,
        Optional<Instant> begin,
        Optional<Dependencies> dependencies,
        Optional<Integer> nice,
        Optional<Boolean> requeueable,
        Optional<Integer> throttle) {
    public JobEdit {
        labels = Map.copyOf(labels);
    }

    public static JobEdit asking(Request request) {
        return new JobEdit(
                Optional.empty(),
                Optional.empty(),
                Duration.ZERO,
                Optional.of(request),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    public static JobEdit hold(boolean held) {
        return new JobEdit(
                Optional.empty(),
                Optional.empty(),
                Duration.ZERO,
                Optional.empty(),
                Map.of(),
                Optional.of(held),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    /** Whether it changes what matters only before a job starts. */
    public boolean needsWaitingJob() {
        return request.isPresent()
                || held.isPresent()
                || begin.isPresent()
                || dependencies.isPresent()
                || nice.isPresent()
                || labels.containsKey(JobSpec.Label.LEASE)
                || labels.containsKey(JobSpec.Label.ACCOUNT);
    }

    public JobSpec applyTo(JobSpec spec) {
        Conditions before = spec.conditions();
        Map<JobSpec.Label, String> allLabels = new HashMap<>(spec.labels());
        allLabels.putAll(labels);
        Optional<Duration> limit =
                timeLimit.isPresent() ? timeLimit.filter(Duration::isPositive) : spec.timeLimit();
        return new JobSpec(
                name.orElse(spec.name()),
                request.orElse(spec.request()),
                limit.map(
                        length ->
                                Collections.max(
                                        List.of(length.plus(extraTime), Duration.ofSeconds(1)))),
                spec.program(),
                allLabels,
                new Conditions(
                        held.orElse(before.held()),
                        begin.or(before::begin),
                        before.deadline(),
                        dependencies.orElse(before.dependencies()),
                        before.cancelIfNeverMet(),
                        nice.orElse(before.nice()),
                        before.warning(),
                        requeueable.orElse(before.requeueable()),
                        before.heldByAdministrator()),
                spec.array()
                        .map(
                                array ->
                                        new JobArray(
                                                array.indices(),
                                                throttle.orElse(array.throttle()))),
                spec.preferredHosts());
    }
}
