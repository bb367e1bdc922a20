package dev.berth.cli.endtoend;

import static dev.berth.cli.endtoend.Manifests.gpuRequest;
import static dev.berth.cli.endtoend.Manifests.podWith;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;

import org.junit.jupiter.api.Test;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Batch jobs that become pods. */
abstract class KubernetesBatchCases {
    private final Kube kube = KubernetesIT.KUBE;
    private final Lab lab = kube.lab;

    @Test
    void aJobIsAPodOnEachHostWithItsUserVariablesAndDevices() {
        kube.addNodes("a", "b");
        String job = kube.submit("-N2 -c2 --mem=1G --gres=gpu:2,nic:1 -o both.out");
        List<Pod> pods = kube.awaitBatchPods(2);

        for (int rank = 0; rank < 2; rank++) {
            Pod pod = pods.get(rank);
            String node = pod.getSpec().getNodeName();
            Container container = pod.getSpec().getContainers().getFirst();
            assertThat(container.getImage()).isEqualTo(Kube.IMAGE);
            assertThat(container.getResources().getRequests().get("cpu").getNumericalAmount())
                    .isEqualByComparingTo("2");
            assertThat(pod.getSpec().getSecurityContext().getRunAsUser())
                    .hasToString(lab.output("id -u"));
            Map<String, String> variables = new HashMap<>();
            container
                    .getEnv()
                    .forEach(variable -> variables.put(variable.getName(), variable.getValue()));
            assertThat(variables)
                    .containsEntry("SLURM_JOB_ID", job)
                    .containsEntry("SLURM_NODEID", "" + rank)
                    .containsEntry("SLURM_JOB_NODELIST", "a,b")
                    .containsEntry("SLURMD_NODENAME", node);
            ResourceClaim claim =
                    kube.client
                            .resources(ResourceClaim.class)
                            .inNamespace(Kube.JOBS)
                            .withName(
                                    pod.getSpec()
                                            .getResourceClaims()
                                            .getFirst()
                                            .getResourceClaimName())
                            .require();
            assertThat(Kube.devices(claim))
                    .hasSize(3)
                    .allMatch(device -> device.startsWith(node + "/"));
            assertThat(claim.getStatus().getReservedFor())
                    .extracting("uid")
                    .containsExactly(pod.getMetadata().getUid());
            kube.kubelet.run(pod);
            kube.kubelet.print(pod, "started on " + node);
        }

        kube.awaitShell("grep -qs 'started on b' both.out");
        kube.kubelet.print(pods.getFirst(), "last words");
        pods.forEach(pod -> kube.kubelet.exit(pod, 0));
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("cat both.out"))
                .containsOnlyOnce("started on a")
                .containsOnlyOnce("started on b")
                .containsOnlyOnce("last words");
    }

    @Test
    void oneFailedPodEndsTheOthersAndGivesTheExitStatus() {
        kube.addNodes("a", "b");
        String job = kube.submit("-N2 --gres=gpu:1");
        List<Pod> pods = kube.awaitBatchPods(2);
        pods.forEach(kube.kubelet::run);
        kube.kubelet.exit(pods.getLast(), 7);
        kube.kubelet.obeyDeletion(pods.getFirst());
        assertThat(lab.awaitEnd(job)).isEqualTo("FAILED|7:0");
    }

    @Test
    void aCancelledJobKeepsItsDevicesUntilItsPodHasStopped() {
        kube.addNodes("a");
        String job = kube.submit("--gres=gpu:4");
        Pod pod = kube.awaitBatchPods(1).getFirst();
        kube.kubelet.run(pod);
        kube.create(podWith("next", gpuRequest(4)));
        String next = kube.jobOf("next");

        lab.output("scancel " + job);
        Kube.await("the deletion", () -> kube.client.resource(pod).get().isMarkedForDeletion());
        assertThat(lab.state(next)).startsWith("PENDING");
        kube.kubelet.obeyDeletion(pod);
        assertThat(lab.awaitEnd(job)).startsWith("CANCELLED");
        kube.awaitBinding("next");
    }

    @Test
    void aJobEndsWhenOneOfItsNodesIsRemovedWithItsPod() {
        kube.addNodes("a", "b");
        String job = kube.submit("-N2 --gres=gpu:1 --no-requeue");
        List<Pod> pods = kube.awaitBatchPods(2);
        pods.forEach(kube.kubelet::run);
        kube.client.nodes().withName("b").delete();
        kube.client.resource(pods.getLast()).withGracePeriod(0).delete();
        kube.kubelet.obeyDeletion(pods.getFirst());
        assertThat(lab.awaitEnd(job)).startsWith("NODE_FAIL");
    }

    @Test
    void aJobEndsAtItsTimeLimit() {
        kube.addNodes("a");
        String job = kube.submit("--gres=gpu:1");
        Pod pod = kube.awaitBatchPods(1).getFirst();
        kube.kubelet.run(pod);
        lab.output("scontrol update JobId=" + job + " TimeLimit=0:01");
        kube.kubelet.obeyDeletion(pod);
        assertThat(lab.awaitEnd(job)).startsWith("TIMEOUT");
    }

    @Test
    void noPodStartsIfOneIsRefused() {
        kube.addNodes("a", "b");
        HasMetadata quota =
                kube.read(
                                Manifests.object(
                                        "v1",
                                        "ResourceQuota",
                                        "one-pod, namespace: " + Kube.JOBS,
                                        "spec: {hard: {pods: '1', configmaps: '0'}}, status: {hard:"
                                                + " {pods: '1', configmaps: '0'}, used: {pods: '0',"
                                                + " configmaps: '0'}}"))
                        .getFirst();
        kube.client.resource(quota).create();
        try {
            kube.client.resource(quota).updateStatus();
            Kube.await("the quota", this::quotaIsEnforced);
            BooleanSupplier bound =
                    kube.proxy.at("POST \\S+/binding", () -> FaultyProxy.Fate.DELIVERED);

            String job = kube.submit("-N2 --gres=gpu:1 -o refused.out");
            assertThat(lab.awaitEnd(job)).startsWith("FAILED");
            assertThat(lab.output("cat refused.out")).contains("exceeded quota");
            assertThat(bound.getAsBoolean()).isFalse();
        } finally {
            kube.client.resource(quota).delete();
            Kube.await("the quota's end", () -> !quotaIsEnforced());
        }
    }

    private boolean quotaIsEnforced() {
        try {
            kube.client
                    .resource(
                            Manifests.object(
                                    "v1",
                                    "ConfigMap",
                                    "probe, namespace: " + Kube.JOBS,
                                    "data: {}"))
                    .dryRun()
                    .create();
            return false;
        } catch (KubernetesClientException refused) {
            assertThat(refused).hasMessageContaining("quota");
            return true;
        }
    }

    @Test
    void whatCannotBeAPodIsRefused() {
        kube.addNodes("a");
        for (String command :
                List.of(
                        "srun -p kubernetes true",
                        "salloc -p kubernetes true",
                        "sbatch -p kubernetes --wrap=true")) {
            Lab.Result result = lab.run(command);
            assertThat(result.status()).as(command).isNotZero();
            assertThat(result.error()).as(command).contains("--container-image");
        }
    }
}
