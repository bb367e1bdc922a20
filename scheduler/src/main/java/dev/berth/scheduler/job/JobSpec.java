package dev.berth.scheduler.job;

import dev.berth.placement.request.Request;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A job as it was submitted, or last edited.
 *
 * @param labels the names and words that go with it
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
        /** Its project. */
        ACCOUNT,
        COMMENT,
        QOS,
        /** The lease that it runs in. */
        LEASE,
        MAIL_TYPE,
        MAIL_USER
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

    /** A job that is only tried. */
    public static JobSpec asking(
            Request request, Optional<Duration> timeLimit, Map<Label, String> labels) {
        return new JobSpec("", request, timeLimit, Program.holding("/"), labels);
    }

    /** Empty if it runs on the cluster's own hardware. */
    public String lease() {
        return label(Label.LEASE);
    }

    public JobSpec withLabel(Label label, String text) {
        Map<Label, String> all = new HashMap<>(labels);
        all.put(label, text);
        return new JobSpec(name, request, timeLimit, program, all, conditions, array);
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
