package dev.berth.scheduler.job;

import dev.berth.placement.request.Request;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A job as it was submitted, or last edited.
 *
 * @param labels words that are kept and shown but decide nothing
 */
public record JobSpec(
        String name,
        Request request,
        Optional<Duration> timeLimit,
        Program program,
        Map<Label, String> labels,
        Conditions conditions,
        Optional<JobArray> array) {
    /** What a label is for. */
    public enum Label {
        ACCOUNT,
        COMMENT,
        QOS
    }

    public JobSpec {
        labels = Map.copyOf(labels);
    }

    /** One job that may start at once. */
    public JobSpec(
            String name,
            Request request,
            Optional<Duration> timeLimit,
            Program program,
            Map<Label, String> labels) {
        this(name, request, timeLimit, program, labels, Conditions.NONE, Optional.empty());
    }

    public String label(Label label) {
        return labels.getOrDefault(label, "");
    }

    public JobSpec withRequest(Request request) {
        return new JobSpec(name, request, timeLimit, program, labels, conditions, array);
    }

    public JobSpec withTimeLimit(Optional<Duration> timeLimit) {
        return new JobSpec(name, request, timeLimit, program, labels, conditions, array);
    }

    public JobSpec withProgram(Program program) {
        return new JobSpec(name, request, timeLimit, program, labels, conditions, array);
    }

    public JobSpec withConditions(Conditions conditions) {
        return new JobSpec(name, request, timeLimit, program, labels, conditions, array);
    }

    public JobSpec withArray(Optional<JobArray> array) {
        return new JobSpec(name, request, timeLimit, program, labels, conditions, array);
    }
}
