package dev.berth.cli.endtoend;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Berth on a real control plane. The cases are nested here so that they share one. */
final class KubernetesIT {
    @RegisterExtension static final Kube KUBE = new Kube();

    @Nested
    final class Nodes extends KubernetesNodeCases {}

    @Nested
    final class Pods extends KubernetesPodCases {}

    @Nested
    final class Batch extends KubernetesBatchCases {}

    @Nested
    final class Faults extends KubernetesFaultCases {}
}
