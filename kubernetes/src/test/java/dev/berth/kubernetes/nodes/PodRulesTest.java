package dev.berth.kubernetes.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodRulesTest {
    private static final Node PLAIN =
            Manifests.node("zone: a, gpus: '8', kubernetes.io/os: linux", "");

    private static String exclusion(String spec, Node node) {
        return PodRules.exclusion(Manifests.pod(spec).getSpec(), node).orElse("none");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    nodeSelector: {zone: a} | none
                    nodeSelector: {zone: a, gpus: "4"} | its nodeSelector
                    nodeSelector: {rack: ""} | its nodeSelector
                    os: {name: linux} | none
                    os: {name: windows} | its operating system, windows
                    """)
    void honoursSelectorAndSystem(String spec, String expected) {
        assertThat(exclusion(spec, PLAIN)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    true  | {matchExpressions: [{key: zone, operator: In, values: [b, a]}]}
                    false | {matchExpressions: [{key: rack, operator: In, values: [a]}]}
                    false | {matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}
                    true  | {matchExpressions: [{key: rack, operator: NotIn, values: [a]}]}
                    true  | {matchExpressions: [{key: zone, operator: Exists}]}
                    false | {matchExpressions: [{key: zone, operator: DoesNotExist}]}
                    true  | {matchExpressions: [{key: gpus, operator: Gt, values: ["7"]}]}
                    false | {matchExpressions: [{key: gpus, operator: Gt, values: ["8"]}]}
                    true  | {matchExpressions: [{key: gpus, operator: Lt, values: ["10"]}]}
                    false | {matchExpressions: [{key: zone, operator: Lt, values: ["10"]}]}
                    true  | {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}
                    false | {matchFields: [{key: metadata.name, operator: NotIn, values: [n1]}], matchExpressions: [{key: zone, operator: Exists}]}
                    true  | {matchExpressions: [{key: rack, operator: Exists}]}, {matchExpressions: [{key: zone, operator: Exists}]}
                    false | {}
                    """)
    void honoursRequiredNodeAffinity(boolean admitted, String terms) {
        String spec =
                """
                affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}
                """
                        .formatted(terms);
        assertThat(exclusion(spec.strip(), PLAIN))
                .isEqualTo(admitted ? "none" : "its node affinity");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    key: a, value: b, effect: NoSchedule | key: z | the taint a=b:NoSchedule
                    key: a, effect: NoExecute | key: a, effect: NoSchedule | the taint a:NoExecute
                    key: a, value: b, effect: NoSchedule | key: a, value: c | the taint a=b:NoSchedule
                    key: a, value: b, effect: NoSchedule | key: a, value: b | none
                    key: a, value: b, effect: NoSchedule | key: a, operator: Exists | none
                    key: a, value: b, effect: NoExecute | operator: Exists | none
                    key: a, value: "9", effect: NoSchedule | key: a, operator: Gt, value: "5" | none
                    key: a, effect: PreferNoSchedule | key: z | none
                    key: node.kubernetes.io/not-ready, effect: NoSchedule | key: z | the taint node.kubernetes.io/not-ready:NoSchedule
                    """)
    void honoursTaints(String taint, String toleration, String expected) {
        assertThat(
                        exclusion(
                                "tolerations: [{%s}]".formatted(toleration),
                                Manifests.node("", "taints: [{%s}]".formatted(taint))))
                .isEqualTo(expected);
    }

    @Test
    void aCordonIsWaitedOut() {
        Node node =
                Manifests.node(
                        "",
                        "unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable,"
                                + " effect: NoSchedule}]");
        assertThat(exclusion("", node)).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    podAffinity | affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z}]}}
                    podAntiAffinity | affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}
                    preferred nodeAffinity | affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}
                    topologySpreadConstraints | topologySpreadConstraints: [{maxSkew: 1}]
                    hostPort 80 | containers: [{ports: [{containerPort: 8080, hostPort: 80}]}]
                    hostPort 8080 that comes of hostNetwork | hostNetwork: true, initContainers: [{ports: [{containerPort: 8080}]}]
                    persistentVolumeClaim volume data | volumes: [{name: data, persistentVolumeClaim: {claimName: c}}]
                    ephemeral volume scratch | volumes: [{name: scratch, ephemeral: {}}]
                    iscsi volume disk | volumes: [{name: disk, iscsi: {lun: 0}}]
                    nvidia.com/gpu (ask for devices in a ResourceClaim) | containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]
                    hugepages-2Mi | resources: {requests: {hugepages-2Mi: 4Mi}}
                    priorityClassName urgent | priorityClassName: urgent, priority: 10
                    in a group | workloadRef: {name: w}
                    in a group | schedulingGroup: {podGroupName: g}
                    """)
    void namesWhatItDoesNotHonour(String named, String spec) {
        assertThat(PodRules.unsupported(Manifests.pod(spec)).orElseThrow()).contains(named);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "affinity: {podAffinity: {}, podAntiAffinity: {}, nodeAffinity: {}}",
                "hostNetwork: true, priority: 0, runtimeClassName: nvidia",
                "containers: [{ports: [{containerPort: 80}], resources: {limits: {cpu: 1,"
                        + " nvidia.com/gpu: 0}}}]",
                "volumes: [{name: a, emptyDir: {}}, {name: b, nfs: {server: s}}, {name: c,"
                        + " projected: {}}]"
            })
    void takesWhatNeedsNothingOfAScheduler(String spec) {
        assertThat(PodRules.unsupported(Manifests.pod(spec))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"f:containers,false", "f:priorityClassName,true"})
    void theClustersDefaultPriorityClassIsNotThePodsWish(String authorSet, boolean refused) {
        Pod pod =
                Manifests.pod(
                        "managedFields: [{fieldsV1: {'f:spec': {'%s': {}}}}]".formatted(authorSet),
                        "priorityClassName: usual, priority: 100");
        assertThat(PodRules.unsupported(pod).isPresent()).isEqualTo(refused);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    true  | lab | a | labelSelector: {matchLabels: {app: web}}
                    false | lab | b | labelSelector: {matchLabels: {app: web}}
                    false | lab | a | labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}
                    false | lab | a | namespaces: [lab]
                    false | far | a | labelSelector: {}
                    true  | far | a | labelSelector: {}, namespaces: [far]
                    false | lab | a | labelSelector: {}, namespaces: [far]
                    true  | far | a | labelSelector: {}, namespaceSelector: {matchLabels: {team: x}}
                    false | far | a | labelSelector: {}, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: lab}}
                    """)
    void aRunningPodRepelsOthers(boolean repelled, String namespace, String zone, String term) {
        Pod running =
                Manifests.pod(
                        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, %s}]}}"
                                .formatted(term));
        Pod candidate = Manifests.pod("namespace: %s, labels: {app: web}".formatted(namespace), "");
        assertThat(PodRules.repels(running, PLAIN, candidate, Manifests.node("zone: " + zone, "")))
                .isEqualTo(repelled);
    }
}
