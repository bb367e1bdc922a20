package dev.berth.scheduler.job;

import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A job as it was submitted, or last edited.
 *
 * @param labels the names and words that go with it
 * @param preferredHosts groups of hosts, best first. It starts in the first that has room, and
 *     otherwise anywhere
 */
public record JobSpec(
        String name,
        Request request,
        Optional<Duration> timeLimit,
        Program program,
        Map<Label, String> labels,
        Conditions conditions,
        Optional<JobArray> array,
        List<List<String>> preferredHosts) {
    /** What a label is for. */
    public enum Label {
        /** Its project. */
        ACCOUNT,
        COMMENT,
        QOS,
        /** The lease that it runs in. */
        LEASE,
        MAIL_TYPE,
        MAIL_USER,
        /** What its submitter said of it in a foreign format, to be shown again in that format. */
        DESCRIPTION,
        /** The absolute path of a file to which its events are added. */
        EVENT_LOG,
        /** The pod that it stands for, as namespace/name/uid. No caller can set it. */
        POD
    }

    public JobSpec {
        labels = Map.copyOf(labels);
        preferredHosts =
                preferredHosts.isEmpty()
                        ? List.of()
                        : preferredHosts.stream().map(List::copyOf).toList();
    }

    /** One job that may start at once. */
    public JobSpec(
            String name,
            Request request,
            Optional<Duration> timeLimit,
            Program program,
            Map<Label, String> labels) {
        this(
                name,
                request,
                timeLimit,
                program,
                labels,
                Conditions.NONE,
                Optional.empty(),
                List.of());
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
        return new JobSpec(
                name, request, timeLimit, program, all, conditions, array, preferredHosts);
    }

    public JobSpec withRequest(Request request) {
        return new JobSpec(
                name, request, timeLimit, program, labels, conditions, array, preferredHosts);
    }

    public JobSpec withTimeLimit(Optional<Duration> timeLimit) {
        return new JobSpec(
                name, request, timeLimit, program, labels, conditions, array, preferredHosts);
    }

    public JobSpec withProgram(Program program) {
        return new JobSpec(
                name, request, timeLimit, program, labels, conditions, array, preferredHosts);
    }

    public JobSpec withConditions(Conditions conditions) {
        return new JobSpec(
                name, request, timeLimit, program, labels, conditions, array, preferredHosts);
    }

    public JobSpec withArray(Optional<JobArray> array) {
        return new JobSpec(
                name, request, timeLimit, program, labels, conditions, array, preferredHosts);
    }

    public JobSpec withPreferredHosts(List<List<String>> preferredHosts) {
        return new JobSpec(
                name, request, timeLimit, program, labels, conditions, array, preferredHosts);
    }

    /** Whether the request says how many tasks there are, in any of the ways that it can. */
    public static boolean countsTasks(Request request) {
        return Stream.of(Quantity.TASKS, Quantity.TASKS_PER_HOST, Quantity.TASKS_PER_GPU)
                .anyMatch(quantity -> request.count(quantity).isPresent());
    }
}
