package dev.berth.kubernetes.batch;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Ascii;

import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Report;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a pod ended, read from its status. */
public final class PodEnds {
    private static final Duration TIME_TO_MEND = Duration.ofMinutes(5);
    private static final Duration TIME_TO_CREATE = Duration.ofHours(1);
    private static final int MAX_MESSAGE = 400;
    private static final Exit FAILURE = new Exit(1, 0);

    private static final Set<String> HOPELESS = Set.of("InvalidImageName", "ErrImageNeverPull");
    private static final Set<String> UNDER_WAY = Set.of("", "ContainerCreating", "PodInitializing");
    private static final Set<String> DISRUPTED =
            Set.of("Evicted", "Preempting", "Terminated", "Shutdown", "NodeShutdown", "NodeLost");
    private static final Set<String> REFUSED =
            Set.of(
                    "UnexpectedAdmissionError",
                    "NodeAffinity",
                    "TopologyAffinityError",
                    "SMTAlignmentError");

    private PodEnds() {}

    /** Empty while it may still run. The end is by the node's clock, or else {@code now}. */
    public static Optional<Report> of(Pod pod, int rank, Instant now) {
        PodStatus status = pod.getStatus();
        if (status == null || !hasStopped(pod)) {
            return Optional.empty();
        }
        Instant ended = ended(pod, now);
        String reason = nullToEmpty(status.getReason());
        String words = words(reason, status.getMessage());
        Optional<ContainerStateTerminated> worst = worst(pod);
        if ("Succeeded".equals(status.getPhase())
                || (worst.isEmpty() && !"Failed".equals(status.getPhase()))) {
            return Optional.of(new Report(List.of(), Duration.ZERO, 0, "", false, false, ended));
        }
        if (reason.startsWith("OutOf")
                || REFUSED.contains(reason)
                || nullToEmpty(status.getMessage()).startsWith("Pod was rejected")) {
            return Optional.of(Report.failedLaunch("the kubelet refused its pod: " + words, ended));
        }
        boolean outOfMemory = worst.filter(PodEnds::isOutOfMemory).isPresent();
        Optional<String> disruption = outOfMemory ? Optional.empty() : disruption(status);
        if (disruption.isPresent()) {
            return Optional.of(
                    Report.lost("Kubernetes stopped its pod: " + disruption.get(), ended));
        }
        String problem =
                words.isEmpty()
                        ? worst.map(PodEnds::problem).orElse("")
                        : "its pod failed: " + words;
        return Optional.of(
                new Report(
                        List.of(
                                new Report.TaskFailure(
                                        rank, worst.map(PodEnds::exit).orElse(FAILURE))),
                        Duration.ZERO,
                        0,
                        problem,
                        false,
                        false,
                        outOfMemory,
                        ended));
    }

    /** Why one of its containers will never start, once that is plain. */
    public static Optional<String> stuck(Pod pod, Instant now) {
        if (pod.getStatus() == null || hasStopped(pod)) {
            return Optional.empty();
        }
        Instant since =
                time(pod.getStatus().getStartTime())
                        .or(() -> time(pod.getMetadata().getCreationTimestamp()))
                        .orElse(now);
        return states(pod.getStatus())
                .map(ContainerState::getWaiting)
                .filter(Objects::nonNull)
                .filter(
                        waiting ->
                                !now.isBefore(
                                        since.plus(patience(nullToEmpty(waiting.getReason())))))
                .findFirst()
                .map(
                        waiting ->
                                "its container cannot start: "
                                        + words(
                                                nullToEmpty(waiting.getReason()),
                                                waiting.getMessage()));
    }

    private static Duration patience(String reason) {
        return HOPELESS.contains(reason)
                ? Duration.ZERO
                : UNDER_WAY.contains(reason) ? TIME_TO_CREATE : TIME_TO_MEND;
    }

    /** Whether it can have written anything. */
    static boolean hasStarted(Pod pod) {
        PodStatus status = pod.getStatus();
        return status != null
                && (!Set.of("", "Pending").contains(nullToEmpty(status.getPhase()))
                        || states(status)
                                .anyMatch(
                                        state ->
                                                state.getRunning() != null
                                                        || state.getTerminated() != null));
    }

    /** The phase can trail the containers, while the kubelet tears the pod down. */
    static boolean hasStopped(Pod pod) {
        PodStatus status = pod.getStatus();
        if (Set.of("Succeeded", "Failed").contains(nullToEmpty(status.getPhase()))) {
            return true;
        }
        String restart = nullToEmpty(pod.getSpec().getRestartPolicy());
        return !status.getContainerStatuses().isEmpty()
                && status.getContainerStatuses().size() >= pod.getSpec().getContainers().size()
                && ends(status).count()
                        == status.getContainerStatuses().size()
                                + status.getInitContainerStatuses().size()
                && pod.getSpec().getContainers().stream()
                        .allMatch(container -> container.getRestartPolicy() == null)
                && (restart.equals("Never")
                        || (restart.equals("OnFailure") && worst(pod).isEmpty()));
    }

    /** A sidecar is killed when the others have ended, so its exit says nothing. */
    private static Optional<ContainerStateTerminated> worst(Pod pod) {
        Set<String> sidecars =
                pod.getSpec().getInitContainers().stream()
                        .filter(container -> "Always".equals(container.getRestartPolicy()))
                        .map(Container::getName)
                        .collect(Collectors.toSet());
        return containers(pod.getStatus())
                .filter(container -> !sidecars.contains(container.getName()))
                .map(container -> container.getState().getTerminated())
                .filter(end -> end != null && (!exit(end).isSuccess() || isOutOfMemory(end)))
                .max(
                        Comparator.comparing(PodEnds::isOutOfMemory)
                                .thenComparingInt(end -> exit(end).shellStatus()));
    }

    /**
     * Runtimes mostly give a signal as 128 more than its number, which a script can also exit with.
     */
    private static Exit exit(ContainerStateTerminated end) {
        int signal = Objects.requireNonNullElse(end.getSignal(), 0);
        int code = Objects.requireNonNullElse(end.getExitCode(), 0);
        return signal > 0 ? new Exit(0, signal) : new Exit(code < 0 || code > 255 ? 255 : code, 0);
    }

    private static boolean isOutOfMemory(ContainerStateTerminated end) {
        return "OOMKilled".equals(end.getReason());
    }

    private static String problem(ContainerStateTerminated end) {
        String reason = nullToEmpty(end.getReason());
        return Set.of("", "Error", "OOMKilled").contains(reason)
                ? ""
                : "its container failed: " + words(reason, end.getMessage());
    }

    /** Why it was stopped through no fault of its own. */
    private static Optional<String> disruption(PodStatus status) {
        String reason = nullToEmpty(status.getReason());
        // An eviction for passing a limit of the pod's own would happen again on any node.
        if (DISRUPTED.contains(reason) && !nullToEmpty(status.getMessage()).contains(" limit")) {
            return Optional.of(words(reason, status.getMessage()));
        }
        return status.getConditions().stream()
                .filter(
                        condition ->
                                "DisruptionTarget".equals(condition.getType())
                                        && "True".equals(condition.getStatus()))
                .findFirst()
                .map(
                        condition ->
                                words(nullToEmpty(condition.getReason()), condition.getMessage()));
    }

    private static Instant ended(Pod pod, Instant now) {
        if (pod.isMarkedForDeletion()) {
            // In whole seconds of the node's clock, it could seem to have ended before its time
            // limit.
            return now;
        }
        return ends(pod.getStatus())
                .flatMap(end -> time(end.getFinishedAt()).stream())
                .max(Comparator.naturalOrder())
                .orElse(now);
    }

    private static Stream<ContainerStatus> containers(PodStatus status) {
        return Stream.concat(
                        status.getInitContainerStatuses().stream(),
                        status.getContainerStatuses().stream())
                .filter(container -> container.getState() != null);
    }

    private static Stream<ContainerState> states(PodStatus status) {
        return containers(status).map(ContainerStatus::getState);
    }

    private static Stream<ContainerStateTerminated> ends(PodStatus status) {
        return states(status).map(ContainerState::getTerminated).filter(Objects::nonNull);
    }

    private static Optional<Instant> time(@Nullable String text) {
        try {
            return Optional.ofNullable(text).map(Instant::parse);
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    /** A container can write its own message, so it is cut and made safe to print. */
    static String words(String reason, @Nullable String message) {
        String detail = nullToEmpty(message).strip().replaceAll("\\s+", " ");
        String all =
                reason.isEmpty() || detail.isEmpty()
                        ? reason + detail
                        : reason + " (" + detail + ")";
        return Texts.printable(Ascii.truncate(all, MAX_MESSAGE, "..."));
    }
}
