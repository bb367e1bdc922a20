package dev.berth.kubernetes;

import dev.berth.kubernetes.batch.JobPods;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Cache;

/** Deletes the pods, claims and secrets of batch jobs that have ended, however they did. */
final class Sweeper {
    private Sweeper() {}

    static void sweep(Parts parts) throws InterruptedException {
        String instance = parts.owners().instance();
        for (Pod pod : parts.mirror().podsOfInstance(instance)) {
            if (parts.owners().ofOwn(pod).isEmpty()) {
                unlessRaced(
                        () -> {
                            if (!pod.isMarkedForDeletion()) {
                                parts.writes().deleteSecret(JobPods.secretName(pod));
                            }
                            parts.writes().delete(pod);
                        });
            }
        }
        for (ResourceClaim claim : parts.mirror().claimsOfInstance(instance)) {
            boolean isInUse =
                    parts.mirror()
                            .pods
                            .get(Cache.metaNamespaceKeyFunc(claim))
                            .filter(pod -> !Pods.hasEnded(pod))
                            .isPresent();
            if (!isInUse && parts.owners().ofOwn(claim).isEmpty()) {
                unlessRaced(() -> parts.writes().delete(claim));
            }
        }
    }

    private static void unlessRaced(Chore.Work work) throws InterruptedException {
        try {
            work.run();
        } catch (KubernetesClientException failure) {
            if (!Failures.isRace(failure)) {
                throw failure;
            }
        }
    }
}
