package dev.berth.cli.endtoend;

import static dev.berth.cli.endtoend.Manifests.GPU;
import static dev.berth.cli.endtoend.Manifests.NIC;
import static dev.berth.cli.endtoend.Manifests.ONE_ROOT;
import static dev.berth.cli.endtoend.Manifests.claim;
import static dev.berth.cli.endtoend.Manifests.gpuRequest;
import static dev.berth.cli.endtoend.Manifests.gpuWhere;
import static dev.berth.cli.endtoend.Manifests.gpus;
import static dev.berth.cli.endtoend.Manifests.node;
import static dev.berth.cli.endtoend.Manifests.pod;
import static dev.berth.cli.endtoend.Manifests.podWith;
import static dev.berth.cli.endtoend.Manifests.template;
import static dev.berth.cli.endtoend.Manifests.using;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Set;

/** Pods that name Berth as their scheduler. */
abstract class KubernetesPodCases {
    private final Kube kube = KubernetesIT.KUBE;
    private final Lab lab = kube.lab;

    @Test
    void aPodIsAJobAndItsClaimIsWrittenAsTheKubeletNeedsIt() {
        kube.addNodes("a");
        kube.create(pod("foreign", "default-scheduler", 1, ""));
        kube.create(
                claim("train", gpuRequest(2) + "," + NIC, ONE_ROOT), pod("train", using("train")));
        assertThat(kube.awaitBinding("train")).isEqualTo("a");

        assertThat(Set.copyOf(kube.devices("train")))
                .isIn(
                        Set.of("a/gpu-0", "a/gpu-2", "a/nic-0"),
                        Set.of("a/gpu-1", "a/gpu-3", "a/nic-1"));
        ResourceClaim claim = kube.client.resources(ResourceClaim.class).withName("train").get();
        assertThat(claim.getFinalizers())
                .containsExactly("resource.kubernetes.io/delete-protection");
        assertThat(claim.getStatus().getReservedFor())
                .extracting("uid")
                .containsExactly(kube.pod("train").getMetadata().getUid());
        assertThat(
                        claim.getStatus()
                                .getAllocation()
                                .getNodeSelector()
                                .getNodeSelectorTerms()
                                .getFirst()
                                .getMatchFields()
                                .getFirst()
                                .getValues())
                .containsExactly("a");
        assertThat(lab.output("squeue -h -o '%j %u %P %T %N'"))
                .isEqualTo("train kube/default kubernetes RUNNING a");
        assertThat(kube.pod("foreign").getSpec().getNodeName()).isNull();
        Kube.await(
                "the event",
                () ->
                        kube.client
                                        .v1()
                                        .events()
                                        .withField("involvedObject.name", "train")
                                        .withField("reason", "Scheduled")
                                        .list()
                                        .getItems()
                                        .size()
                                == 1);
    }

    @Test
    void devicesAreTheClosestEvenWithoutAConstraint() {
        kube.addNodes("a");
        kube.takeElsewhere("foreign", "a", "gpu-2");
        kube.awaitVerdict("later", "--gpus=4");
        kube.create(podWith("close", gpuRequest(2) + "," + NIC));
        kube.awaitBinding("close");
        assertThat(kube.devices("close"))
                .containsExactlyInAnyOrder("a/gpu-1", "a/gpu-3", "a/nic-1");
    }

    @Test
    void celSelectorsChooseAmongDevices() {
        kube.addNodes("a");
        kube.create(gpus("b", "NVIDIA A100-SXM4-80GB", 2), node("b", "", kube.kubelet.port()));
        String attribute = "device.attributes[\"gpu.nvidia.com\"].";
        String large =
                "device.capacity[\"gpu.nvidia.com\"].memory.compareTo(quantity(\"40Gi\")) > 0";
        kube.create(
                podWith("exact", gpuWhere(attribute + "uuid == \"GPU-a-3\"")),
                podWith(
                        "ampere",
                        gpuWhere(attribute + "productName.contains(\"A100\") && " + large)));

        assertThat(kube.awaitBinding("ampere")).isEqualTo("b");
        kube.awaitBinding("exact");
        assertThat(kube.devices("exact")).containsExactly("a/gpu-3");
    }

    @Test
    void eachPodGetsItsOwnClaimFromATemplate() {
        kube.addNodes("a");
        String fromTemplate = "resourceClaims: [{name: devices, resourceClaimTemplateName: pair}]";
        kube.create(
                template("pair", gpuRequest(2)),
                pod("first", fromTemplate),
                pod("second", fromTemplate));
        for (String pod : List.of("first", "second")) {
            kube.awaitBinding(pod);
            assertThat(
                            kube.devices(
                                    kube.pod(pod)
                                            .getStatus()
                                            .getResourceClaimStatuses()
                                            .getFirst()
                                            .getResourceClaimName()))
                    .hasSize(2);
        }
    }

    @Test
    void aWaitingPodStartsWhenAnotherEnds() {
        kube.addNodes("a");
        kube.create(podWith("first", gpuRequest(3)));
        kube.awaitBinding("first");
        String first = kube.jobOf("first");
        kube.kubelet.run(kube.pod("first"));
        kube.create(podWith("second", gpuRequest(2)));
        assertThat(kube.awaitWaiting("second", "GPU")).doesNotContainIgnoringCase("never");
        assertThat(lab.output("squeue -h -t PD -o %j")).isEqualTo("second");

        kube.kubelet.exit(kube.pod("first"), 3);
        kube.awaitBinding("second");
        assertThat(kube.devices("first")).isEmpty();
        assertThat(lab.awaitEnd(first)).isEqualTo("FAILED|3:0");
    }

    @Test
    void aPodThatCanNeverFitIsToldWhyAndTriedOnNewNodes() {
        kube.addNodes("a");
        kube.create(claim("wide", gpuRequest(3), ONE_ROOT), pod("wide", using("wide")));
        assertThat(kube.awaitWaiting("wide", "pcieRoot")).containsIgnoringCase("never");
        Kube.await(
                "the condition",
                () ->
                        kube.pod("wide").getStatus().getConditions().stream()
                                .anyMatch(
                                        condition ->
                                                condition.getType().equals("PodScheduled")
                                                        && condition.getStatus().equals("False")));
        assertThat(lab.output("squeue -h")).isEmpty();

        kube.create(gpus("b", "NVIDIA H100 80GB HBM3", 6), node("b", "", kube.kubelet.port()));
        assertThat(kube.awaitBinding("wide")).isEqualTo("b");
    }

    @Test
    void whatIsNotHonouredOrNotThereLeavesThePodPending() {
        kube.addNodes("a");
        kube.create(
                pod(
                        "spread",
                        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone,"
                                + " whenUnsatisfiable: DoNotSchedule}]"),
                podWith(
                        "every",
                        "{name: any, exactly: {deviceClassName: gpu, allocationMode: All}}"),
                podWith("classless", "{name: any, exactly: {deviceClassName: fpga}}"),
                pod("early", using("late")));
        kube.awaitWaiting("spread", "topologySpreadConstraints");
        kube.awaitWaiting("every", "allocationMode");
        kube.awaitWaiting("classless", "fpga");
        kube.awaitWaiting("early", "late");
        assertThat(kube.allocatedDevices()).isEmpty();

        kube.create(claim("late", GPU, ""));
        kube.awaitBinding("early");
    }

    @Test
    void aPodMadeAgainUnderItsNameIsAnotherJob() {
        kube.addNodes("a");
        kube.create(podWith("again", gpuRequest(4)));
        kube.awaitBinding("again");
        String first = kube.jobOf("again");
        kube.client.pods().withName("again").withGracePeriod(0).delete();
        kube.create(pod("again", using("again")));
        kube.awaitBinding("again");
        assertThat(lab.awaitEnd(first)).startsWith("CANCELLED");
        assertThat(kube.devices("again")).hasSize(4);
        assertThat(lab.state(kube.jobOf("again"))).startsWith("RUNNING");
    }

    @Test
    void aGatedPodWaitsForItsGate() {
        kube.addNodes("a");
        kube.create(
                pod("gated", "schedulingGates: [{name: example.com/approval}]"), pod("free", ""));
        kube.awaitBinding("free");
        assertThat(lab.output("squeue -h -t R -o %j")).isEqualTo("free");
        kube.patch(Pod.class, "gated", "spec: {schedulingGates: null}");
        kube.awaitBinding("gated");
    }

    @Test
    void cancellingTheJobDeletesThePodAndDeletingThePodEndsTheJob() {
        kube.addNodes("a");
        kube.create(podWith("running", gpuRequest(4)));
        kube.awaitBinding("running");
        kube.kubelet.run(kube.pod("running"));
        kube.create(podWith("cancelled", GPU), podWith("deleted", GPU));
        String deleted = kube.jobOf("deleted");

        kube.client.pods().withName("deleted").delete();
        assertThat(lab.awaitEnd(deleted)).startsWith("CANCELLED");
        lab.output("scancel " + kube.jobOf("cancelled"));
        Kube.await("the waiting pod to go", () -> kube.pod("cancelled") == null);

        String running = kube.jobOf("running");
        lab.output("scancel " + running);
        kube.kubelet.obeyDeletion(kube.pod("running"));
        assertThat(lab.awaitEnd(running)).startsWith("CANCELLED");
        Kube.await("its devices", () -> kube.allocatedDevices().isEmpty());
    }

    @Test
    void podsThatShareAClaimShareItsDevicesUntilTheLastEnds() {
        kube.addNodes("a", "b");
        kube.create(
                claim("shared", gpuRequest(4), ""),
                pod("first", using("shared")),
                pod("second", using("shared")));
        String node = kube.awaitBinding("first");
        assertThat(kube.awaitBinding("second")).isEqualTo(node);
        List<String> devices = kube.devices("shared");
        assertThat(devices).hasSize(4);

        String first = kube.jobOf("first");
        kube.kubelet.exit(kube.pod("first"), 0);
        assertThat(lab.awaitEnd(first)).isEqualTo("COMPLETED|0:0");
        kube.create(podWith("third", GPU));
        assertThat(kube.awaitBinding("third")).isNotEqualTo(node);
        assertThat(kube.devices("shared")).isEqualTo(devices);

        kube.kubelet.exit(kube.pod("second"), 0);
        kube.awaitVerdict("now", "--gres=gpu:4 -w " + node);
    }
}
