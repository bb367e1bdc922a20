package dev.berth.cli.endtoend;

import static dev.berth.cli.endtoend.Manifests.GPU;
import static dev.berth.cli.endtoend.Manifests.gpuRequest;
import static dev.berth.cli.endtoend.Manifests.podWith;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.endtoend.FaultyProxy.Fate;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Whatever goes wrong around the three writes, no pod is lost and no device is given twice. */
abstract class KubernetesFaultCases {
    private static final String FINALIZER = "PUT \\S+/resourceclaims/[^/ ]+";
    private static final String ALLOCATION = FINALIZER + "/status";
    private static final String BINDING = "POST \\S+/binding";
    private static final List<String> WRITES = List.of(FINALIZER, ALLOCATION, BINDING);

    private final Kube kube = KubernetesIT.KUBE;
    private final Lab lab = kube.lab;

    @Test
    void aClaimThatChangesUnderAWriteKeepsTheChange() {
        kube.addNodes("a");
        for (String write : List.of(FINALIZER, ALLOCATION)) {
            String name = "pod-" + WRITES.indexOf(write);
            kube.proxy.at(
                    write,
                    () -> {
                        kube.patch(
                                ResourceClaim.class,
                                name,
                                "metadata: {labels: {edited: meanwhile}}");
                        return Fate.DELIVERED;
                    });
            kube.create(podWith(name, GPU));
            kube.awaitBinding(name);
            assertThat(kube.devices(name)).hasSize(1);
            assertThat(
                            kube.client
                                    .resources(ResourceClaim.class)
                                    .withName(name)
                                    .get()
                                    .getMetadata()
                                    .getLabels())
                    .containsKey("edited");
        }
    }

    @Test
    void aWriteWhoseAnswerIsLostCountsOnce() {
        kube.addNodes("a");
        for (String write : WRITES) {
            String name = "pod-" + WRITES.indexOf(write);
            BooleanSupplier lost = kube.proxy.at(write, () -> Fate.ANSWER_LOST);
            kube.create(podWith(name, GPU));
            kube.awaitBinding(name);
            assertThat(lost.getAsBoolean()).isTrue();
        }
        assertAllRunWithOneGpuEach(3);
    }

    @Test
    void aCrashBeforeAnyWriteLosesNothing() {
        kube.addNodes("a");
        // One pod is held at each write, so that one crash tries them all.
        CompletableFuture<Fate> crash = new CompletableFuture<>();
        try {
            for (String write : WRITES) {
                AtomicBoolean held = new AtomicBoolean();
                kube.proxy.at(
                        write,
                        () -> {
                            held.set(true);
                            return crash.join();
                        });
                kube.create(podWith("pod-" + WRITES.indexOf(write), GPU));
                Kube.await(write, held::get);
            }
            lab.killDaemon();
        } finally {
            crash.complete(Fate.LOST);
        }
        kube.create(podWith("pod-3", GPU));
        lab.output("berth up");
        assertAllRunWithOneGpuEach(4);
    }

    private void assertAllRunWithOneGpuEach(int pods) {
        List<String> names = IntStream.range(0, pods).mapToObj(index -> "pod-" + index).toList();
        names.forEach(kube::awaitBinding);
        kube.awaitVerdict("later", "--gpus=" + (5 - pods));
        assertThat(names).allSatisfy(name -> assertThat(kube.devices(name)).hasSize(1));
        assertThat(lab.output("squeue -h -o %j").lines())
                .containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void aCrashBetweenTheBindingsOfAJobStillStartsAllOfIt() {
        kube.addNodes("a", "b");
        String ended = kube.submit("--gres=gpu:1 -o ended.out");
        Pod earlier = kube.awaitBatchPods(1).getFirst();
        kube.kubelet.run(earlier);
        kube.kubelet.print(earlier, "before the crash");
        kube.awaitShell("grep -qs before ended.out");
        CompletableFuture<Fate> crash = new CompletableFuture<>();
        String job;
        try {
            kube.proxy.at(BINDING, () -> Fate.DELIVERED);
            kube.proxy.at(BINDING, crash::join);
            job = kube.submit("-N2 --gres=gpu:2");
            kube.awaitBatchPods(2);
            lab.killDaemon();
        } finally {
            crash.complete(Fate.LOST);
        }
        kube.kubelet.print(earlier, "after the crash");
        kube.kubelet.exit(earlier, 5);

        lab.output("berth up");
        assertThat(lab.awaitEnd(ended)).isEqualTo("FAILED|5:0");
        assertThat(lab.output("cat ended.out"))
                .containsOnlyOnce("before the crash")
                .containsOnlyOnce("after the crash");
        Kube.await("the ended pod to go", () -> kube.client.resource(earlier).get() == null);
        List<Pod> pods = kube.awaitBatchPods(2);
        assertThat(kube.allocatedDevices()).hasSize(4).doesNotHaveDuplicates();
        pods.forEach(pod -> kube.kubelet.exit(pod, 0));
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void aJobCancelledWhileItsPodsAreMadeLeavesNothing() {
        kube.addNodes("a", "b");
        for (String kind : List.of("resourceclaims", "pods", "secrets")) {
            BooleanSupplier cancelled =
                    kube.proxy.at(
                            "POST \\S+/" + kind,
                            () -> {
                                lab.output("scancel --name=" + kind);
                                return Fate.ANSWER_LOST;
                            });
            String job = kube.submit("-N2 --gres=gpu:1 -J " + kind);
            Kube.await("the cancellation", cancelled);
            assertThat(lab.awaitEnd(job)).startsWith("CANCELLED");
            kube.awaitNothingOfBatchJobs();
        }
    }

    @Test
    void aDeviceTakenBetweenTheDecisionAndTheWriteIsGivenUp() {
        kube.addNodes("a");
        kube.proxy.at(
                ALLOCATION,
                () -> {
                    kube.takeElsewhere("faster", "a", "gpu-0", "gpu-1");
                    return Fate.DELIVERED;
                });
        kube.create(podWith("slower", gpuRequest(3)));
        kube.awaitWaiting("slower", "default/faster");
        Kube.await("the release", () -> kube.devices("slower").isEmpty());
        assertThat(kube.devices("faster")).hasSize(2);

        kube.deleteClaim("faster");
        kube.awaitBinding("slower");
    }

    @Test
    void aJobThatLosesADeviceOnOneHostStartsOnNone() {
        kube.addNodes("a", "b");
        BooleanSupplier bound = kube.proxy.at(BINDING, () -> Fate.DELIVERED);
        kube.proxy.at(
                ALLOCATION,
                () -> {
                    kube.takeElsewhere("faster", "b", "gpu-0");
                    return Fate.DELIVERED;
                });
        String job = kube.submit("-N2 --gres=gpu:4");
        kube.awaitShell("berth why " + job + " | grep -q default/faster");
        kube.awaitNothingOfBatchJobs();
        assertThat(bound.getAsBoolean()).isFalse();

        kube.deleteClaim("faster");
        kube.awaitBatchPods(2).forEach(pod -> kube.kubelet.exit(pod, 0));
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void aPodDeletedBeforeItsBindingLeavesNoAllocation() {
        kube.addNodes("a");
        BooleanSupplier deleted =
                kube.proxy.at(
                        BINDING,
                        () -> {
                            kube.client.pods().withName("gone").delete();
                            return Fate.DELIVERED;
                        });
        kube.create(podWith("gone", gpuRequest(4)));
        Kube.await("the binding", deleted);
        kube.create(podWith("next", gpuRequest(4)));
        kube.awaitBinding("next");
        assertThat(kube.devices("gone")).isEmpty();
    }

    @Test
    void whatChangedWhileWatchesExpiredIsCaughtUpWith() throws IOException {
        kube.addNodes("a", "b");
        kube.create(
                Manifests.claim("old", gpuRequest(4), ""),
                Manifests.pod(
                        "old",
                        Manifests.using("old")
                                + ", affinity: {nodeAffinity:"
                                + " {requiredDuringSchedulingIgnoredDuringExecution:"
                                + " {nodeSelectorTerms: [{matchFields: [{key: metadata.name,"
                                + " operator: In, values: [a]}]}]}}}"));
        kube.awaitBinding("old");
        String old = kube.jobOf("old");

        kube.proxy.cutOff();
        kube.kubelet.exit(kube.pod("old"), 0);
        Kube.await("the claim controller", () -> kube.devices("old").isEmpty());
        kube.takeElsewhere("foreign", "a", "gpu-0", "gpu-2");
        kube.client.nodes().withName("b").delete();
        kube.create(podWith("new", gpuRequest(2)));
        kube.plane.crashAndRestart();
        assertThat(lab.state(old)).startsWith("RUNNING");
        kube.proxy.mend();

        assertThat(kube.awaitBinding("new")).isEqualTo("a");
        assertThat(kube.devices("new")).containsExactlyInAnyOrder("a/gpu-1", "a/gpu-3");
        assertThat(lab.awaitEnd(old)).isEqualTo("COMPLETED|0:0");
        kube.awaitShell("[ \"$(sinfo -hN -p kubernetes -o %N)\" = a ]");
    }
}
