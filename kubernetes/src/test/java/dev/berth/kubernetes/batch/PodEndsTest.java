package dev.berth.kubernetes.batch;

import static dev.berth.kubernetes.batch.BatchJobs.START;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;

import io.fabric8.kubernetes.api.model.Pod;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Instant;
import java.util.List;

class PodEndsTest {
    private static final String NEVER = "restartPolicy: Never, containers: [{name: job}]";
    private static final Instant NOW = START.plusSeconds(60);

    private static Pod pod(String spec, String status) {
        return BatchJobs.read(
                "metadata: {creationTimestamp: '%s'}\nspec: {%s}\nstatus: {%s}"
                        .formatted(START, spec, status),
                Pod.class);
    }

    private static String state(String state) {
        return "containerStatuses: [{name: job, state: {" + state + "}}]";
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    phase: Succeeded | | COMPLETED | 0 | 0 |
                    phase: Failed | | FAILED | 1 | 0 |
                    phase: Failed | exitCode: 3, reason: Error | FAILED | 3 | 0 |
                    phase: Pending | exitCode: 3 | FAILED | 3 | 0 |
                    phase: Running | exitCode: 0 | COMPLETED | 0 | 0 |
                    phase: Failed | exitCode: 139, signal: 11 | FAILED | 0 | 11 |
                    phase: Failed | exitCode: 137, reason: OOMKilled | OUT_OF_MEMORY | 137 | 0 |
                    phase: Failed | exitCode: 128, reason: StartError, message: no bash | FAILED | 128 | 0 | its container failed: StartError (no bash)
                    phase: Failed, reason: DeadlineExceeded | exitCode: 143 | FAILED | 143 | 0 | its pod failed: DeadlineExceeded
                    phase: Failed, reason: Evicted, message: The node was low | exitCode: 137 | HOST_FAILED | 1 | 0 | Kubernetes stopped its pod: Evicted (The node was low)
                    phase: Failed, reason: Evicted, message: exceeds the limit | | FAILED | 1 | 0 | its pod failed: Evicted (exceeds the limit)
                    phase: Failed, conditions: [{type: DisruptionTarget, status: "True", reason: Drained}] | exitCode: 143 | HOST_FAILED | 1 | 0 | Kubernetes stopped its pod: Drained
                    phase: Failed, reason: OutOfcpu | | HOST_FAILED | 1 | 0 | the kubelet refused its pod: OutOfcpu
                    """)
    void readsEnds(String status, String end, State state, int code, int signal, String problem) {
        Report report =
                PodEnds.of(
                                pod(
                                        NEVER,
                                        status
                                                + (end == null
                                                        ? ""
                                                        : ", "
                                                                + state(
                                                                        "terminated: {"
                                                                                + end
                                                                                + "}"))),
                                1,
                                NOW)
                        .orElseThrow();
        assertThat(report.outcome())
                .isEqualTo(
                        new Outcome(state, new Exit(code, signal), problem == null ? "" : problem));
        assertThat(report.launchFailed()).isEqualTo(status.contains("OutOf"));
        assertThat(report.ended()).isEqualTo(NOW);
    }

    @Test
    void takesTheTimeAndTheRank() {
        Instant end = START.plusSeconds(9);
        Report report =
                PodEnds.of(
                                pod(
                                        NEVER,
                                        state(
                                                "terminated: {exitCode: 2, finishedAt: '"
                                                        + end
                                                        + "'}")),
                                5,
                                NOW)
                        .orElseThrow();
        assertThat(report.ended()).isEqualTo(end);
        assertThat(report.failures()).containsExactly(new Report.TaskFailure(5, new Exit(2, 0)));
    }

    @Test
    void whatMayStillRunHasNotEnded() {
        String failed = state("terminated: {exitCode: 1}");
        assertThat(
                        List.of(
                                pod(NEVER, ""),
                                pod(NEVER, "phase: Unknown"),
                                pod(NEVER, state("running: {}")),
                                pod("restartPolicy: Always, containers: [{name: job}]", failed),
                                pod("restartPolicy: OnFailure, containers: [{name: job}]", failed),
                                pod(
                                        "restartPolicy: Never, containers: [{name: job}, {name:"
                                                + " other}]",
                                        failed),
                                pod(
                                        NEVER,
                                        failed
                                                + ", initContainerStatuses: [{name: side, state:"
                                                + " {running: {}}}]")))
                .allSatisfy(pod -> assertThat(PodEnds.of(pod, 0, NOW)).isEmpty());
    }

    @Test
    void aSidecarsExitDoesNotCount() {
        Pod pod =
                pod(
                        NEVER + ", initContainers: [{name: side, restartPolicy: Always}]",
                        state("terminated: {exitCode: 2}")
                                + ", initContainerStatuses: [{name: side, state: {terminated:"
                                + " {exitCode: 137}}}]");
        assertThat(PodEnds.of(pod, 0, NOW).orElseThrow().exit()).isEqualTo(new Exit(2, 0));
    }

    @ParameterizedTest
    @CsvSource({
        "InvalidImageName,0",
        "ImagePullBackOff,300",
        "CreateContainerConfigError,300",
        "ContainerCreating,3600"
    })
    void givesUpOnAContainerInTime(String reason, int seconds) {
        Pod pod = pod(NEVER, state("waiting: {reason: " + reason + ", message: why}"));
        assertThat(PodEnds.stuck(pod, START.plusSeconds(seconds - 1))).isEmpty();
        assertThat(PodEnds.stuck(pod, START.plusSeconds(seconds)))
                .contains("its container cannot start: " + reason + " (why)");
    }

    @Test
    void aPodThatWasStoppedEndsWhenThatIsSeen() {
        Pod pod =
                pod(
                        NEVER,
                        "phase: Failed, "
                                + state(
                                        "terminated: {exitCode: 143, finishedAt: '"
                                                + START
                                                + "'}"));
        assertThat(PodEnds.of(pod, 0, NOW).orElseThrow().ended()).isEqualTo(START);
        pod.getMetadata().setDeletionTimestamp(NOW.toString());
        assertThat(PodEnds.of(pod, 0, NOW).orElseThrow().ended()).isEqualTo(NOW);
    }
}
