package dev.berth.kubernetes.nodes;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the parts of a pod that kube-scheduler acts on and Berth does not. */
final class UnsupportedFeatures {
    private static final Set<String> COUNTED =
            Set.of(ResourceLists.CPU, ResourceLists.MEMORY, ResourceLists.DISK);

    /** An event's message is short, and a pod may have any number of volumes and ports. */
    private static final int MAX_NAMED = 4;

    private final Set<String> found = new LinkedHashSet<>();

    private UnsupportedFeatures() {}

    /** Each by name, with what would work in its place. */
    static List<String> of(Pod pod) {
        PodSpec spec = pod.getSpec();
        UnsupportedFeatures features = new UnsupportedFeatures();
        if (spec.getAffinity() != null) {
            features.affinity(spec.getAffinity());
        }
        features.addIf(!spec.getTopologySpreadConstraints().isEmpty(), "topologySpreadConstraints");
        features.addIf(
                isInGroup(spec), "scheduling in a group (sbatch starts a job's pods together)");
        features.addIf(
                namesPriorityClass(pod),
                "the priorityClassName "
                        + spec.getPriorityClassName()
                        + " (its queue has its own order)");
        for (List<Container> containers : List.of(spec.getInitContainers(), spec.getContainers())) {
            for (Container container : containers) {
                features.resources(container.getResources());
                features.ports(container, Boolean.TRUE.equals(spec.getHostNetwork()));
            }
        }
        features.resources(spec.getResources());
        features.resources(spec.getOverhead());
        spec.getVolumes().forEach(features::volume);
        return features.found.stream().limit(MAX_NAMED).toList();
    }

    private void addIf(boolean used, String feature) {
        if (used) {
            found.add(feature);
        }
    }

    private void affinity(Affinity affinity) {
        var toPods = affinity.getPodAffinity();
        addIf(
                toPods != null
                        && !(toPods.getRequiredDuringSchedulingIgnoredDuringExecution().isEmpty()
                                && toPods.getPreferredDuringSchedulingIgnoredDuringExecution()
                                        .isEmpty()),
                "podAffinity (choose nodes by nodeSelector or required nodeAffinity)");
        var fromPods = affinity.getPodAntiAffinity();
        addIf(
                fromPods != null
                        && !(fromPods.getRequiredDuringSchedulingIgnoredDuringExecution().isEmpty()
                                && fromPods.getPreferredDuringSchedulingIgnoredDuringExecution()
                                        .isEmpty()),
                "podAntiAffinity (choose nodes by nodeSelector or required nodeAffinity)");
        var toNodes = affinity.getNodeAffinity();
        addIf(
                toNodes != null
                        && !toNodes.getPreferredDuringSchedulingIgnoredDuringExecution().isEmpty(),
                "preferred nodeAffinity (make it required, or remove it)");
    }

    private void ports(Container container, boolean hostNetwork) {
        for (ContainerPort port : container.getPorts()) {
            Integer number = hostNetwork ? port.getContainerPort() : port.getHostPort();
            addIf(
                    number != null && number > 0,
                    "the hostPort "
                            + number
                            + (hostNetwork ? " that comes of hostNetwork" : "")
                            + " (use a Service)");
        }
    }

    private void resources(@Nullable ResourceRequirements resources) {
        if (resources != null) {
            resources(ResourceLists.orElse(resources.getRequests(), resources.getLimits()));
        }
    }

    private void resources(Map<String, Quantity> amounts) {
        new TreeMap<>(amounts)
                .forEach(
                        (name, amount) ->
                                addIf(
                                        !COUNTED.contains(name) && ResourceLists.of(amount, 1) > 0,
                                        name.startsWith("hugepages-")
                                                ? "the resource " + name + " (ask for memory)"
                                                : "the extended resource "
                                                        + name
                                                        + " (ask for devices in a ResourceClaim)"));
    }

    /** These tie a pod to some nodes, or count against a node's limit of attached disks. */
    private void volume(Volume volume) {
        volume(volume, volume.getPersistentVolumeClaim(), "persistentVolumeClaim");
        volume(volume, volume.getEphemeral(), "ephemeral");
        volume(volume, volume.getAwsElasticBlockStore(), "awsElasticBlockStore");
        volume(volume, volume.getAzureDisk(), "azureDisk");
        volume(volume, volume.getCinder(), "cinder");
        volume(volume, volume.getGcePersistentDisk(), "gcePersistentDisk");
        volume(volume, volume.getIscsi(), "iscsi");
        volume(volume, volume.getPortworxVolume(), "portworxVolume");
        volume(volume, volume.getRbd(), "rbd");
        volume(volume, volume.getVsphereVolume(), "vsphereVolume");
    }

    private void volume(Volume volume, @Nullable Object source, String kind) {
        addIf(
                source != null,
                "the %s volume %s (use an nfs, csi, hostPath or emptyDir volume)"
                        .formatted(kind, volume.getName()));
    }

    /** The field has had two names. */
    private static boolean isInGroup(PodSpec spec) {
        return spec.getSchedulingGroup() != null
                || spec.getAdditionalProperties().containsKey("workloadRef");
    }

    /**
     * The API server writes the cluster's default class into every pod. It does so after it has
     * recorded which fields the pod's author set, and that tells the two apart.
     */
    private static boolean namesPriorityClass(Pod pod) {
        String name = pod.getSpec().getPriorityClassName();
        if (name == null || name.isEmpty()) {
            return false;
        }
        List<ManagedFieldsEntry> authors = pod.getMetadata().getManagedFields();
        return authors.isEmpty()
                || authors.stream()
                        .anyMatch(
                                author ->
                                        author.getFieldsV1() != null
                                                && author.getFieldsV1()
                                                                .getAdditionalProperties()
                                                                .get("f:spec")
                                                        instanceof Map<?, ?> fields
                                                && fields.containsKey("f:priorityClassName"));
    }
}
