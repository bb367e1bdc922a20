package dev.berth.kubernetes;

import com.google.common.base.Ascii;

import io.fabric8.kubernetes.api.model.Binding;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReferenceBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Every write that Berth makes. Each names the version or the uid that it was decided on, so the
 * server refuses it if that is out of date. Thread-safe.
 */
final class Writes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

    /**
     * With it, Kubernetes frees a claim's devices once its pods have gone, even if Berth is down.
     */
    private static final String FINALIZER = "resource.kubernetes.io/delete-protection";

    private static final int MAX_IN_FLIGHT = 16;
    private static final int MAX_MESSAGE = 1024;
    private static final int MAX_UNANNOUNCED = 10_000;

    private final KubernetesClient client;
    private final Mirror mirror;
    private final Semaphore inFlight = new Semaphore(MAX_IN_FLIGHT, true);
    private final ExecutorService announcer =
            new ThreadPoolExecutor(
                    1,
                    1,
                    0,
                    TimeUnit.SECONDS,
                    new LinkedBlockingQueue<>(MAX_UNANNOUNCED),
                    Thread.ofVirtual().name("kubernetes").factory(),
                    new ThreadPoolExecutor.DiscardOldestPolicy());

    Writes(KubernetesClient client, Mirror mirror) {
        this.client = client;
        this.mirror = mirror;
    }

    KubernetesClient client() {
        return client;
    }

    private <T extends @Nullable Object> T call(Supplier<T> request) throws InterruptedException {
        inFlight.acquire();
        try {
            return request.get();
        } finally {
            inFlight.release();
        }
    }

    private static String path(HasMetadata object) {
        return (object.getApiVersion().contains("/") ? "/apis/" : "/api/")
                + object.getApiVersion()
                + "/namespaces/"
                + object.getMetadata().getNamespace()
                + "/"
                + object.getPlural()
                + "/"
                + object.getMetadata().getName();
    }

    /** Empty if there is one of that name already. */
    <T extends HasMetadata> Optional<T> create(T object) throws InterruptedException {
        try {
            return Optional.of(call(() -> client.resource(object).create()));
        } catch (KubernetesClientException failure) {
            if (failure.getStatus() != null
                    && "AlreadyExists".equals(failure.getStatus().getReason())) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /**
     * Reserves the claim for the pod, with these devices unless it has some. The watch has shown
     * the write when this returns.
     */
    void reserve(ResourceClaim claim, Pod pod, AllocationResult allocation)
            throws InterruptedException {
        if (ClaimStatus.consumers(claim).contains(Pods.uid(pod))) {
            return;
        }
        ResourceClaim guarded =
                claim.hasFinalizer(FINALIZER) || ClaimStatus.isAllocated(claim)
                        ? claim
                        : call(
                                () ->
                                        client.resource(
                                                        claim.edit()
                                                                .editMetadata()
                                                                .addToFinalizers(FINALIZER)
                                                                .endMetadata()
                                                                .build())
                                                .update());
        ResourceClaim reserved =
                guarded.edit()
                        .editOrNewStatus()
                        .withAllocation(allocation)
                        .addToReservedFor(
                                new ResourceClaimConsumerReferenceBuilder()
                                        .withResource("pods")
                                        .withName(pod.getMetadata().getName())
                                        .withUid(Pods.uid(pod))
                                        .build())
                        .endStatus()
                        .build();
        mirror.claims.catchUp(call(() -> client.resource(reserved).updateStatus()));
    }

    /**
     * Gives up all that is reserved for a pod that does not run, as Kubernetes would a little
     * later.
     */
    void release(String podUid) throws InterruptedException {
        for (ResourceClaim claim : mirror.reservedFor(podUid)) {
            ResourceClaim released = claim.edit().build();
            released.getStatus()
                    .getReservedFor()
                    .removeIf(consumer -> podUid.equals(consumer.getUid()));
            boolean frees =
                    ClaimStatus.consumers(released).isEmpty() && claim.hasFinalizer(FINALIZER);
            if (frees) {
                released.setStatus(new ResourceClaimStatus());
            }
            ResourceClaim written = call(() -> client.resource(released).updateStatus());
            mirror.claims.catchUp(written);
            if (frees) {
                unguard(written);
            }
        }
    }

    private void unguard(ResourceClaim claim) throws InterruptedException {
        if (claim.hasFinalizer(FINALIZER) && !ClaimStatus.isAllocated(claim)) {
            try {
                call(
                        () ->
                                client.resource(
                                                claim.edit()
                                                        .editMetadata()
                                                        .removeFromFinalizers(FINALIZER)
                                                        .endMetadata()
                                                        .build())
                                        .update());
            } catch (KubernetesClientException failure) {
                // Whoever wrote to it since needs the finalizer, or has removed it.
                if (!Failures.isRace(failure)) {
                    throw failure;
                }
            }
        }
    }

    /** The watch has shown the binding, or the pod's deletion, when this returns. */
    void bind(Pod pod, String node) throws InterruptedException {
        Binding binding =
                new BindingBuilder()
                        .withNewMetadata()
                        .withName(pod.getMetadata().getName())
                        .withUid(Pods.uid(pod))
                        .withResourceVersion(pod.getMetadata().getResourceVersion())
                        .endMetadata()
                        .withNewTarget()
                        .withKind("Node")
                        .withName(node)
                        .endTarget()
                        .build();
        call(() -> client.raw(path(pod) + "/binding", "POST", binding));
        mirror.pods.awaitChange(pod);
    }

    /**
     * Says why the pod waits. If this succeeds it is unbound, and no earlier binding can still
     * land.
     */
    void holdBack(Pod pod, String why, Instant now) throws InterruptedException {
        Map<String, String> condition =
                Map.of(
                        "type",
                        "PodScheduled",
                        "status",
                        "False",
                        "reason",
                        "Unschedulable",
                        "message",
                        shortened(why),
                        "lastProbeTime",
                        stamp(now));
        String patch =
                client.getKubernetesSerialization()
                        .asJson(
                                Map.of(
                                        "metadata",
                                                Map.of(
                                                        "resourceVersion",
                                                        pod.getMetadata().getResourceVersion()),
                                        "status", Map.of("conditions", List.of(condition))));
        mirror.pods.catchUp(
                call(
                        () ->
                                client.pods()
                                        .resource(pod)
                                        .subresource("status")
                                        .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), patch)));
        record(pod, "Warning", "FailedScheduling", why, now);
    }

    static boolean saysAlready(Pod pod, String why) {
        return pod.getStatus() != null
                && pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> shortened(why).equals(condition.getMessage()));
    }

    /** Records a binding later. They go one at a time, so that other pods' writes come first. */
    void announce(Pod pod, String message, Instant now) {
        announcer.execute(
                () -> {
                    try {
                        record(pod, "Normal", "Scheduled", message, now);
                    } catch (InterruptedException _) {
                        // The controller is stopping.
                    }
                });
    }

    /** An event is only news, so one that cannot be made holds nothing up. */
    private void record(Pod pod, String type, String reason, String message, Instant now)
            throws InterruptedException {
        String name = pod.getMetadata().getName();
        String namespace = pod.getMetadata().getNamespace();
        var event =
                new EventBuilder()
                        .withNewMetadata()
                        .withGenerateName(name.replaceFirst("(.{200}).*", "$1") + "-")
                        .withNamespace(namespace)
                        .endMetadata()
                        .withNewInvolvedObject()
                        .withApiVersion("v1")
                        .withKind("Pod")
                        .withNamespace(namespace)
                        .withName(name)
                        .withUid(Pods.uid(pod))
                        .endInvolvedObject()
                        .withNewSource()
                        .withComponent(Pods.SCHEDULER)
                        .endSource()
                        .withType(type)
                        .withReason(reason)
                        .withMessage(shortened(message))
                        .withFirstTimestamp(stamp(now))
                        .withLastTimestamp(stamp(now))
                        .withCount(1)
                        .build();
        try {
            call(() -> client.raw("/api/v1/namespaces/" + namespace + "/events", "POST", event));
        } catch (KubernetesClientException failure) {
            LOG.warn(
                    "Cannot record an event for pod {}/{}: {}",
                    namespace,
                    name,
                    Failures.words(failure));
        }
    }

    private static String shortened(String message) {
        return Ascii.truncate(message, MAX_MESSAGE, "...");
    }

    private static String stamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** With the pod's own grace period, if a kubelet has anything to stop. */
    void delete(Pod pod) throws InterruptedException {
        boolean atOnce = Pods.isUntouched(pod) || Pods.hasEnded(pod);
        if (atOnce && !Objects.equals(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L)) {
            delete(
                    path(pod),
                    new DeleteOptionsBuilder()
                            .withGracePeriodSeconds(0L)
                            .withPreconditions(
                                    new Preconditions(
                                            pod.getMetadata().getResourceVersion(),
                                            Pods.uid(pod))));
        } else if (!pod.isMarkedForDeletion()) {
            delete(
                    path(pod),
                    new DeleteOptionsBuilder()
                            .withPreconditions(new Preconditions(null, Pods.uid(pod))));
        }
    }

    void delete(ResourceClaim claim) throws InterruptedException {
        for (String consumer : ClaimStatus.consumers(claim)) {
            release(consumer);
        }
        unguard(claim);
        if (!claim.isMarkedForDeletion()) {
            delete(
                    path(claim),
                    new DeleteOptionsBuilder()
                            .withPreconditions(new Preconditions(null, Pods.uid(claim))));
        }
    }

    void deleteSecret(String name) throws InterruptedException {
        delete(
                "/api/v1/namespaces/" + client.getNamespace() + "/secrets/" + name,
                new DeleteOptionsBuilder());
    }

    /** What is not there counts as deleted. */
    private void delete(String path, DeleteOptionsBuilder options) throws InterruptedException {
        try {
            call(() -> client.raw(path, "DELETE", options.build()));
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw failure;
            }
        }
    }

    @Override
    public void close() {
        announcer.shutdownNow();
        client.close();
    }
}
