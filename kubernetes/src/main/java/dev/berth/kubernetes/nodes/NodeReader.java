package dev.berth.kubernetes.nodes;

import dev.berth.formats.slurm.Constraints;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.Nodes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads a node and its ResourceSlices as a host. Kubernetes tells only how many CPUs there are, so
 * each is a core of one socket, its number means nothing, and no device is nearer to one than to
 * another.
 */
public final class NodeReader {
    private static final String ZONE = "topology.kubernetes.io/zone";

    /** The kubelet's default. */
    private static final int USUAL_MAX_PODS = 110;

    /** Labels that tell one node from all others. As features they would make no two alike. */
    private static final Pattern IDENTITY =
            Pattern.compile(
                    "(.*[/._-])?(hostname|node-?name|(node|instance|machine|host)-?id|uu?id"
                            + "|serial(-?number)?|timestamp|(in|ex)ternal-ip)"
                            + "|topology\\..*/node|.*[/-]topology-host",
                    Pattern.CASE_INSENSITIVE);

    private NodeReader() {}

    /**
     * Never throws: a node that cannot be read is a host with an outage that says why.
     *
     * @param tolerations those of batch jobs' pods
     */
    public static NodeHost read(
            Node node, List<ResourceSlice> slices, List<Toleration> tolerations) {
        try {
            return readOrThrow(node, slices, tolerations);
        } catch (RuntimeException unreadable) {
            return new NodeHost(
                    node,
                    Host.of(node.getMetadata().getName(), hardware(Size.NOTHING).build()),
                    List.of(
                            Outage.ofHost(
                                    "Berth cannot read the node: " + unreadable.getMessage())),
                    Map.of(),
                    Size.NOTHING,
                    0);
        }
    }

    private static NodeHost readOrThrow(
            Node node, List<ResourceSlice> slices, List<Toleration> tolerations) {
        NodeStatus status = node.getStatus();
        Map<String, Quantity> resources =
                status == null
                        ? Map.of()
                        : ResourceLists.orElse(status.getAllocatable(), status.getCapacity());
        Size allocatable = ResourceLists.size(resources);
        Quantity pods = resources.get("pods");
        int maxPods =
                pods == null
                        ? USUAL_MAX_PODS
                        : Math.clamp(ResourceLists.of(pods, 1), 0, Integer.MAX_VALUE);
        NodeDevices devices = NodeDevices.of(slices);
        Hardware hardware =
                hardware(allocatable)
                        .devices(devices.devices())
                        .links(Wiring.of(devices.devices()))
                        .build();
        Host host =
                Host.of(node.getMetadata().getName(), hardware)
                        .withSite(node.getMetadata().getLabels().getOrDefault(ZONE, ""))
                        .withFeatures(features(node, tolerations))
                        .withWeight(Host.DEFAULT_WEIGHT + Taints.discouraging(node, tolerations));
        List<Outage> outages = new ArrayList<>();
        Taints.outage(node)
                .or(() -> lack(allocatable))
                .ifPresent(reason -> outages.add(Outage.ofHost(reason)));
        outages.addAll(devices.outages());
        return new NodeHost(
                node, host, List.copyOf(outages), devices.offers(), allocatable, maxPods);
    }

    /** All three are always stated, since what is unsaid would be taken to fit any request. */
    private static Hardware.Builder hardware(Size size) {
        return Hardware.builder()
                .cpusAreNameless(true)
                .cores(
                        1,
                        Math.clamp(
                                size.cpuMillis() / ResourceLists.MILLIS_PER_CPU,
                                1,
                                Hardware.MAX_CPUS),
                        1)
                .memoryMib(size.memoryBytes() / ResourceLists.MIB)
                .diskMib(size.diskBytes() / ResourceLists.MIB);
    }

    private static Optional<String> lack(Size allocatable) {
        if (allocatable.cpuMillis() < ResourceLists.MILLIS_PER_CPU) {
            return Optional.of("the node has less than one CPU for pods");
        }
        return allocatable.memoryBytes() < ResourceLists.MIB
                ? Optional.of("the node has no memory for pods")
                : Optional.empty();
    }

    /** A label is the feature "key=value", or "key" if it has no value. */
    private static Set<String> features(Node node, List<Toleration> tolerations) {
        Set<String> features = new HashSet<>();
        node.getMetadata()
                .getLabels()
                .forEach(
                        (key, value) -> {
                            String feature = value.isEmpty() ? key : key + "=" + value;
                            if (!IDENTITY.matcher(key).matches()
                                    && Constraints.isFeatureName(feature)) {
                                features.add(feature);
                            }
                        });
        features.remove(Nodes.TAINTED);
        // A batch script needs Linux, and not every site taints its other nodes.
        boolean isLinux =
                node.getMetadata()
                        .getLabels()
                        .getOrDefault("kubernetes.io/os", "linux")
                        .equals("linux");
        if (!isLinux || Taints.forbidding(node, tolerations).isPresent()) {
            features.add(Nodes.TAINTED);
        }
        return features;
    }
}
