package dev.berth.cli.endtoend;

import static dev.berth.cli.endtoend.Manifests.GPU;
import static dev.berth.cli.endtoend.Manifests.gpuRequest;
import static dev.berth.cli.endtoend.Manifests.gpus;
import static dev.berth.cli.endtoend.Manifests.node;
import static dev.berth.cli.endtoend.Manifests.pod;
import static dev.berth.cli.endtoend.Manifests.podWith;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;

import org.junit.jupiter.api.Test;

/** Nodes as hosts, and what others use of them. */
abstract class KubernetesNodeCases {
    private final Kube kube = KubernetesIT.KUBE;
    private final Lab lab = kube.lab;

    @Test
    void hostsFollowTheirNodesAndSlices() {
        kube.create(node("a", "", kube.kubelet.port()));
        kube.awaitVerdict("now", "-c8");
        assertThat(lab.output("sinfo -hN -p kubernetes -o '%N %R %c %m'"))
                .isEqualTo("a kubernetes 8 32768");
        kube.awaitVerdict("never", "--gpus=1");

        kube.create(gpus("a", "NVIDIA H100 80GB HBM3", 2));
        kube.awaitVerdict("now", "--gpus=h100:2 --gpu-mem=80G");
        kube.awaitVerdict("never", "--gpus=1 --gpu-mem=81G");

        kube.client.resource(kube.read(gpus("a", "NVIDIA A100-SXM4-80GB", 4)).getFirst()).update();
        kube.awaitVerdict("now", "--gpus=a100:4");

        kube.client.resources(ResourceSlice.class).delete();
        kube.awaitShell("! berth place -p kubernetes --gpus=1");
        kube.client.nodes().delete();
        kube.awaitShell("[ -z \"$(sinfo -hN -p kubernetes)\" ]");
    }

    @Test
    void onlyNodesThatMatchTheSelectorAreHosts() {
        kube.create(node("other", "elsewhere: 'yes'", kube.kubelet.port()));
        kube.addNodes("a");
        assertThat(lab.output("sinfo -hN -p kubernetes -o %N")).isEqualTo("a");

        kube.patch(Node.class, "other", "metadata: {labels: null}");
        kube.patch(Node.class, "a", "metadata: {labels: {elsewhere: 'yes'}}");
        kube.awaitShell("[ \"$(sinfo -hN -p kubernetes -o %N)\" = other ]");
    }

    @Test
    void aCordonedNodeKeepsItsPodsAndGetsNoMore() {
        kube.addNodes("a");
        kube.create(podWith("before", GPU));
        kube.awaitBinding("before");
        kube.patch(Node.class, "a", "spec: {unschedulable: true}");
        kube.awaitShell("! berth place -p kubernetes -c1");

        kube.create(podWith("after", GPU));
        kube.awaitWaiting("after", "cordon");
        assertThat(kube.pod("before").isMarkedForDeletion()).isFalse();
        kube.patch(Node.class, "a", "spec: {unschedulable: false}");
        assertThat(kube.awaitBinding("after")).isEqualTo("a");
    }

    @Test
    void taintsAndSelectorsChooseTheNode() {
        kube.addNodes("a", "b");
        kube.patch(
                Node.class,
                "b",
                "{metadata: {labels: {zone: east}}, spec: {taints: [{key: team, value: red, effect:"
                        + " NoSchedule}]}}");
        kube.awaitShell("! berth place -p kubernetes -N2");

        String east = "nodeSelector: {zone: east}";
        kube.create(
                pod("plain", ""),
                pod("barred", east),
                pod("tolerant", east + ", tolerations: [{key: team, value: red}]"));
        assertThat(kube.awaitBinding("plain")).isEqualTo("a");
        assertThat(kube.awaitBinding("tolerant")).isEqualTo("b");
        assertThat(kube.awaitWaiting("barred", "team=red:NoSchedule")).contains("nodeSelector");

        kube.patch(Node.class, "b", "spec: {taints: null}");
        assertThat(kube.awaitBinding("barred")).isEqualTo("b");
    }

    @Test
    void theCpusOfOtherPodsAreCounted() {
        kube.addNodes("a");
        kube.create(pod("foreign", "default-scheduler", 6, "nodeName: a"));
        kube.awaitVerdict("later", "-c3");
        kube.create(pod("large", "berth", 3, ""));
        kube.awaitWaiting("large", "CPU");

        kube.kubelet.exit(kube.pod("foreign"), 0);
        assertThat(kube.awaitBinding("large")).isEqualTo("a");
    }

    @Test
    void theDevicesOfOtherClaimsAreCounted() {
        kube.addNodes("a");
        kube.takeElsewhere("foreign", "a", "gpu-0", "gpu-1", "gpu-3");
        kube.awaitVerdict("later", "--gpus=2");
        kube.create(podWith("one", GPU));
        kube.awaitBinding("one");
        assertThat(kube.devices("one")).containsExactly("a/gpu-2");

        kube.create(podWith("two", gpuRequest(2)));
        kube.awaitWaiting("two", "default/foreign");
        kube.deleteClaim("foreign");
        kube.awaitBinding("two");
        assertThat(kube.devices("two")).containsExactlyInAnyOrder("a/gpu-1", "a/gpu-3");
    }
}
