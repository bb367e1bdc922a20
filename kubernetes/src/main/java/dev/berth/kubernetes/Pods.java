package dev.berth.kubernetes;

import com.google.common.base.Strings;

import dev.berth.scheduler.job.JobSpec;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.client.informers.cache.Cache;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a pod's fields say of where it stands. */
final class Pods {
    static final String SCHEDULER = "berth";

    private Pods() {}

    /** As in a job's {@link JobSpec.Label#POD}. */
    static String reference(Pod pod) {
        return Cache.metaNamespaceKeyFunc(pod) + "/" + uid(pod);
    }

    static String uid(HasMetadata object) {
        return object.getMetadata().getUid();
    }

    /** Empty if it is not bound. */
    static String node(Pod pod) {
        return Strings.nullToEmpty(pod.getSpec().getNodeName());
    }

    private static String phase(Pod pod) {
        return pod.getStatus() == null ? "" : Strings.nullToEmpty(pod.getStatus().getPhase());
    }

    static boolean hasEnded(Pod pod) {
        return phase(pod).equals("Succeeded") || phase(pod).equals("Failed");
    }

    /** Whether no kubelet has taken it up, so that there is nothing to stop. */
    static boolean isUntouched(Pod pod) {
        return phase(pod).equals("Pending")
                && pod.getStatus().getStartTime() == null
                && pod.getStatus().getContainerStatuses().isEmpty();
    }

    static boolean awaitsBerth(Pod pod) {
        return SCHEDULER.equals(pod.getSpec().getSchedulerName())
                && node(pod).isEmpty()
                && pod.getSpec().getSchedulingGates().isEmpty()
                && !pod.isMarkedForDeletion()
                && !hasEnded(pod);
    }

    /** Whether it was to have gone this long ago. */
    static boolean isOverdue(Pod pod, Duration patience, Instant now) {
        return pod.isMarkedForDeletion()
                && !patience.isZero()
                && Instant.parse(pod.getMetadata().getDeletionTimestamp())
                        .plus(patience)
                        .isBefore(now);
    }

    /** The name of the claim behind one of its entries, if that has been made. */
    static Optional<String> claimName(Pod pod, PodResourceClaim entry) {
        return Optional.ofNullable(entry.getResourceClaimName())
                .or(
                        () ->
                                Stream.ofNullable(pod.getStatus())
                                        .flatMap(
                                                status ->
                                                        status.getResourceClaimStatuses().stream())
                                        .filter(made -> made.getName().equals(entry.getName()))
                                        .flatMap(
                                                made ->
                                                        Stream.ofNullable(
                                                                made.getResourceClaimName()))
                                        .findFirst());
    }

    static List<String> claimKeys(Pod pod) {
        return pod.getSpec().getResourceClaims().stream()
                .flatMap(entry -> claimName(pod, entry).stream())
                .map(name -> Cache.namespaceKeyFunc(pod.getMetadata().getNamespace(), name))
                .distinct()
                .toList();
    }
}
