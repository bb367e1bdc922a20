package dev.berth.kubernetes.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;

import io.fabric8.kubernetes.api.model.Pod;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class PodSizesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    nothing asked | 0 | containers: [{name: a}]
                    containers add up | 1250 | containers: [<1>, <250m>]
                    a lone limit is the request | 2000 | containers: [{resources: {limits: {cpu: 2}}}]
                    a request beats its limit | 500 | containers: [{resources: {requests: {cpu: 0.5}, limits: {cpu: 2}}}]
                    a part of a thousandth counts | 1 | containers: [<100u>]
                    init containers take turns | 3000 | initContainers: [<3>, <2>], containers: [<1>]
                    a sidecar stays | 3000 | initContainers: [<2 always>], containers: [<1>]
                    a sidecar runs beside later ones | 6000 | initContainers: [<2 always>, <4>], containers: [<1>]
                    but not beside earlier ones | 4000 | initContainers: [<4>, <2 always>], containers: [<1>]
                    overhead is added | 1100 | overhead: {cpu: 100m}, containers: [<1>]
                    the pod's own request holds | 4100 | resources: {requests: {cpu: 4}}, overhead: {cpu: 100m}, containers: [<1>]
                    but only for what it names | 1000 | resources: {requests: {memory: 1Gi}}, containers: [<1>]
                    """)
    void countsCpusAsTheKubeletDoes(String name, long millis, String spec) {
        String written =
                spec.replace(" always>", "}}, restartPolicy: Always}")
                        .replace("<", "{resources: {requests: {cpu: ")
                        .replace(">", "}}}");
        assertThat(PodSizes.of(Manifests.pod(written)).cpuMillis()).isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({
        "1Gi,1073741824",
        "1G,1000000000",
        "12e6,12000000",
        "1.5Ki,1536",
        "1500m,2",
        "8Ei,1125899906842624"
    })
    void readsBytes(String text, long bytes) {
        Pod pod =
                Manifests.pod(
                        "containers: [{resources: {requests: {memory: '%s', ephemeral-storage: '%s'}}}]"
                                .formatted(text, text));
        assertThat(PodSizes.of(pod)).isEqualTo(new Size(0, bytes, bytes));
    }

    @Test
    void aShrinkingContainerKeepsItsOldSize() {
        Pod pod =
                Manifests.read(
                        """
                        spec: {containers: [{name: a, resources: {requests: {cpu: 1, memory: 2Ki}}}]}
                        status: {containerStatuses: [{name: a, resources: {requests: {cpu: 4, memory: 1Ki}}}]}
                        """,
                        Pod.class);
        assertThat(PodSizes.of(pod)).isEqualTo(new Size(4000, 2048, 0));
    }

    @Test
    void clausesRoundUpAndQuoteThePod() {
        List<Clause> clauses = PodSizes.clauses(new Size(1500, (1L << 30) + 1, 2L << 30));
        assertThat(clauses)
                .extracting(Clause::requirement)
                .contains(
                        new Requirement.Count(Quantity.CPUS_PER_TASK, 2),
                        new Requirement.Count(Quantity.MEMORY_PER_HOST, 1025),
                        new Requirement.Count(Quantity.DISK_PER_HOST, 2048));
        assertThat(clauses)
                .extracting(clause -> clause.origin().text())
                .contains("cpu=1500m", "memory=1025Mi", "ephemeral-storage=2Gi");
    }

    @Test
    void aPodThatAsksForNothingGetsOneCpuAndNotAllTheMemory() {
        assertThat(PodSizes.clauses(Size.NOTHING))
                .extracting(Clause::requirement)
                .containsExactly(
                        new Requirement.HostCount(1, 1),
                        new Requirement.Count(Quantity.TASKS, 1),
                        new Requirement.Count(Quantity.CPUS_PER_TASK, 1));
    }
}
