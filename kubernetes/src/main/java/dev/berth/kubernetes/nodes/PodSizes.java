package dev.berth.kubernetes.nodes;

import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a pod takes of a node, as the kubelet counts it when it admits the pod. */
public final class PodSizes {
    private static final long MIB_PER_GIB = 1024;

    private PodSizes() {}

    public static Size of(Pod pod) {
        PodSpec spec = pod.getSpec();
        if (spec == null) {
            return Size.NOTHING;
        }
        // Init containers run one at a time, each beside the sidecars that are listed before it.
        Size lasting = Size.NOTHING;
        Size peak = Size.NOTHING;
        for (Container container : spec.getInitContainers()) {
            Size together = lasting.plus(of(container, pod));
            peak = larger(peak, together);
            if ("Always".equals(container.getRestartPolicy())) {
                lasting = together;
            }
        }
        for (Container container : spec.getContainers()) {
            lasting = lasting.plus(of(container, pod));
        }
        return withPodLevel(larger(peak, lasting), spec.getResources())
                .plus(ResourceLists.size(spec.getOverhead()));
    }

    /** One task on one host. CPUs are whole, and there is at least one. */
    public static List<Clause> clauses(Size size) {
        long millis = size.cpuMillis();
        String cpu =
                millis % ResourceLists.MILLIS_PER_CPU == 0
                        ? Long.toString(Math.max(1, millis / ResourceLists.MILLIS_PER_CPU))
                        : millis + "m";
        List<Clause> clauses = new ArrayList<>();
        clauses.add(new Clause(new Requirement.HostCount(1, 1), Origin.user("one node")));
        clauses.add(count(Quantity.TASKS, 1, "one pod"));
        clauses.add(
                count(
                        Quantity.CPUS_PER_TASK,
                        Math.max(1, Math.ceilDiv(millis, ResourceLists.MILLIS_PER_CPU)),
                        ResourceLists.CPU + "=" + cpu));
        if (size.memoryBytes() > 0) {
            clauses.add(bytes(Quantity.MEMORY_PER_HOST, ResourceLists.MEMORY, size.memoryBytes()));
        }
        if (size.diskBytes() > 0) {
            clauses.add(bytes(Quantity.DISK_PER_HOST, ResourceLists.DISK, size.diskBytes()));
        }
        return List.copyOf(clauses);
    }

    private static Clause bytes(Quantity quantity, String resource, long bytes) {
        long mib = Math.ceilDiv(bytes, ResourceLists.MIB);
        String amount = mib % MIB_PER_GIB == 0 ? mib / MIB_PER_GIB + "Gi" : mib + "Mi";
        return count(quantity, mib, resource + "=" + amount);
    }

    private static Clause count(Quantity quantity, long value, String text) {
        return new Clause(new Requirement.Count(quantity, value), Origin.user(text));
    }

    /** While a container is resized it holds the larger of its old and new sizes. */
    private static Size of(Container container, Pod pod) {
        Size size = requested(container.getResources());
        if (pod.getStatus() == null) {
            return size;
        }
        for (List<ContainerStatus> statuses :
                List.of(
                        pod.getStatus().getContainerStatuses(),
                        pod.getStatus().getInitContainerStatuses())) {
            for (ContainerStatus status : statuses) {
                if (Objects.equals(status.getName(), container.getName())) {
                    size = larger(size, requested(status.getResources()));
                    size = larger(size, ResourceLists.size(status.getAllocatedResources()));
                }
            }
        }
        return size;
    }

    /** A limit with no request is the request too. */
    private static Size requested(@Nullable ResourceRequirements resources) {
        return resources == null
                ? Size.NOTHING
                : ResourceLists.size(
                        ResourceLists.orElse(resources.getRequests(), resources.getLimits()));
    }

    /** The pod's own requests stand in for its containers'. It can have none for disk. */
    private static Size withPodLevel(Size containers, @Nullable ResourceRequirements resources) {
        if (resources == null) {
            return containers;
        }
        Size own = ResourceLists.size(resources.getRequests());
        return new Size(
                resources.getRequests().containsKey(ResourceLists.CPU)
                        ? own.cpuMillis()
                        : containers.cpuMillis(),
                resources.getRequests().containsKey(ResourceLists.MEMORY)
                        ? own.memoryBytes()
                        : containers.memoryBytes(),
                containers.diskBytes());
    }

    private static Size larger(Size one, Size other) {
        return new Size(
                Math.max(one.cpuMillis(), other.cpuMillis()),
                Math.max(one.memoryBytes(), other.memoryBytes()),
                Math.max(one.diskBytes(), other.diskBytes()));
    }
}
