package dev.berth.kubernetes;

import com.google.common.base.Strings;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;

import dev.berth.kubernetes.batch.JobPods;
import dev.berth.kubernetes.claims.DeviceId;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Cache;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The cluster's objects, kept current by watches. Thread-safe. */
final class Mirror implements AutoCloseable {
    private static final String TEMPLATE = "berth-job";
    private static final String NODE = "node";
    private static final String UID = "uid";
    private static final String CLAIM = "claim";
    private static final String DEVICE = "device";
    private static final String CONSUMER = "consumer";
    private static final String INSTANCE = "instance";
    private static final String REPELS = "repels";
    private static final int MAX_DEPARTED = 10_000;

    final Watched<Node> nodes;

    /** Those that the node selector picks. */
    final Watched<Node> chosen;

    final Watched<ResourceSlice> slices;
    final Watched<DeviceClass> classes;
    final Watched<ResourceClaim> claims;
    final Watched<Pod> pods;
    final Watched<PodTemplate> templates;

    private final String namespace;

    /** A pod can end and be deleted before its job has looked. */
    private final Map<String, Pod> departed =
            CacheBuilder.newBuilder()
                    .maximumSize(MAX_DEPARTED)
                    .expireAfterWrite(Duration.ofMinutes(1))
                    .<String, Pod>build()
                    .asMap();

    Mirror(KubernetesClient client, String nodeSelector) {
        namespace = client.getNamespace();
        nodes = new Watched<>(client.nodes(), Map.of());
        chosen =
                nodeSelector.isEmpty()
                        ? nodes
                        : new Watched<>(client.nodes().withLabelSelector(nodeSelector), Map.of());
        slices =
                new Watched<>(
                        client.resources(ResourceSlice.class),
                        Map.of(NODE, slice -> listOf(slice.getSpec().getNodeName())));
        classes = new Watched<>(client.resources(DeviceClass.class), Map.of());
        claims =
                new Watched<>(
                        client.resources(ResourceClaim.class).inAnyNamespace(),
                        Map.of(
                                DEVICE,
                                        claim ->
                                                Lists.transform(
                                                        ClaimStatus.devices(claim),
                                                        DeviceId::toString),
                                CONSUMER, ClaimStatus::consumers,
                                INSTANCE, this::instance));
        pods =
                new Watched<>(
                        client.pods().inAnyNamespace(),
                        Map.of(
                                UID, pod -> List.of(Pods.uid(pod)),
                                NODE,
                                        pod ->
                                                Pods.hasEnded(pod)
                                                        ? List.of()
                                                        : listOf(pod.getSpec().getNodeName()),
                                CLAIM, Pods::claimKeys,
                                REPELS, pod -> repelsAny(pod) ? List.of(REPELS) : List.of(),
                                INSTANCE, this::instance),
                        pod -> {
                            if (Pods.hasEnded(pod)) {
                                departed.put(Pods.uid(pod), pod);
                            }
                        });
        templates =
                new Watched<>(
                        client.resources(PodTemplate.class)
                                .inNamespace(namespace)
                                .withField("metadata.name", TEMPLATE),
                        Map.of());
    }

    private static List<String> listOf(@Nullable String text) {
        return Strings.isNullOrEmpty(text) ? List.of() : List.of(text);
    }

    /** Anyone may put the label on an object of their own, but not in Berth's namespace. */
    List<String> instance(HasMetadata object) {
        return namespace.equals(object.getMetadata().getNamespace())
                ? listOf(object.getMetadata().getLabels().get(JobPods.INSTANCE))
                : List.of();
    }

    static boolean repelsAny(Pod pod) {
        Affinity affinity = pod.getSpec().getAffinity();
        return affinity != null
                && affinity.getPodAntiAffinity() != null
                && !Pods.node(pod).isEmpty()
                && !Pods.hasEnded(pod);
    }

    private Stream<Watched<?>> kinds() {
        return Stream.<Watched<?>>of(nodes, chosen, slices, classes, claims, pods, templates)
                .distinct();
    }

    CompletableFuture<Void> start() {
        return CompletableFuture.allOf(
                kinds().map(Watched::start).toArray(CompletableFuture<?>[]::new));
    }

    boolean isWatching() {
        return kinds().allMatch(Watched::isWatching);
    }

    Optional<Pod> pod(String uid) {
        return pods.by(UID, uid).stream().findFirst();
    }

    /** A pod that ended and was deleted a moment ago. */
    Optional<Pod> departed(String uid) {
        return Optional.ofNullable(departed.get(uid));
    }

    /** Those that have not ended. */
    List<Pod> podsOn(String node) {
        return pods.by(NODE, node);
    }

    List<Pod> podsOf(ResourceClaim claim) {
        return pods.by(CLAIM, Cache.metaNamespaceKeyFunc(claim));
    }

    /** The bound pods that have an anti-affinity. */
    List<Pod> repellingPods() {
        return pods.by(REPELS, REPELS);
    }

    List<Pod> podsOfInstance(String instance) {
        return pods.by(INSTANCE, instance);
    }

    List<ResourceClaim> claimsOfInstance(String instance) {
        return claims.by(INSTANCE, instance);
    }

    List<ResourceClaim> holders(DeviceId device) {
        return claims.by(DEVICE, device.toString());
    }

    List<ResourceClaim> reservedFor(String podUid) {
        return claims.by(CONSUMER, podUid);
    }

    List<ResourceSlice> slicesOf(String node) {
        return slices.by(NODE, node);
    }

    Map<String, DeviceClass> classesByName() {
        return Maps.uniqueIndex(classes.all(), each -> each.getMetadata().getName());
    }

    Optional<PodTemplateSpec> template() {
        return templates
                .get(Cache.namespaceKeyFunc(namespace, TEMPLATE))
                .map(PodTemplate::getTemplate);
    }

    @Override
    public void close() {
        kinds().forEach(Watched::close);
    }
}
