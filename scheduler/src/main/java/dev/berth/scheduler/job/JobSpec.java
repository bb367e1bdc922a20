package dev.berth.scheduler.job;

import dev.berth.placement.request.Request;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A job as it was submitted.
 *
 * @param labels words that are kept and shown but decide nothing
 */
public record JobSpec(
        String name,
        Request request,
        Optional<Duration> timeLimit,
        Program program,
        Map<Label, String> labels) {
    /** What a label is for. */
    public enum Label {
        ACCOUNT,
        COMMENT,
        QOS
    }

    public JobSpec {
        labels = Map.copyOf(labels);
    }

    public String label(Label label) {
        return labels.getOrDefault(label, "");
    }

    public JobSpec withTimeLimit(Optional<Duration> timeLimit) {
        return new JobSpec(name, request, timeLimit, program, labels);
    }

    public JobSpec withProgram(Program program) {
        return new JobSpec(name, request, timeLimit, program, labels);
    }
}
