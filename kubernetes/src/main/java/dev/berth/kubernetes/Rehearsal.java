package dev.berth.kubernetes;

import dev.berth.kubernetes.claims.ClaimAllocations;
import dev.berth.kubernetes.claims.ClaimRequests;
import dev.berth.kubernetes.nodes.NodeHost;
import dev.berth.kubernetes.nodes.NodeReader;
import dev.berth.kubernetes.nodes.PodSizes;

import io.fabric8.kubernetes.api.model.Binding;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

import java.util.List;
import java.util.Map;

/**
 * Allocates a made-up claim in memory. The first real pod would otherwise wait for CEL and the JSON
 * mapper to load, and so would every pod behind it.
 */
final class Rehearsal {
    private static final String NODE =
            """
            {"metadata": {"name": "n"}, "spec": {}, "status": {"allocatable": {"cpu": "1", "memory": "1Gi", "pods": "1"}}}
            """;
    private static final String SLICE =
            """
            {"metadata": {"name": "s"}, "spec": {"driver": "gpu.example.com", "nodeName": "n",
             "pool": {"name": "n", "generation": 1, "resourceSliceCount": 1}, "devices": [{"name": "gpu-0"}]}}
            """;
    private static final String CLASS =
            """
            {"metadata": {"name": "gpu"}, "spec": {"selectors": [{"cel": {"expression": "device.driver != ''"}}]}}
            """;
    private static final String CLAIM =
            """
            {"metadata": {"name": "c"},
             "spec": {"devices": {"requests": [{"name": "r", "exactly": {"deviceClassName": "gpu"}}]}}}
            """;
    private static final String POD =
            """
            {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "resources": {}}]}, "status": {}}
            """;

    private Rehearsal() {}

    /** Returns the allocated claim. */
    static ResourceClaim run(KubernetesSerialization json) {
        NodeHost node =
                NodeReader.read(
                        json.unmarshal(NODE, Node.class),
                        List.of(json.unmarshal(SLICE, ResourceSlice.class)),
                        List.of());
        Map<String, DeviceClass> classes = Map.of("gpu", json.unmarshal(CLASS, DeviceClass.class));
        ResourceClaim claim = json.unmarshal(CLAIM, ResourceClaim.class);
        var _ = PodSizes.of(json.unmarshal(POD, Pod.class));
        var _ = ClaimRequests.read(List.of(claim), classes, node.host().hardware().devices());
        AllocationResult allocation =
                ClaimAllocations.of(
                                List.of(claim), classes, "n", List.copyOf(node.offers().values()))
                        .orElseThrow()
                        .getFirst();
        var _ = json.asJson(List.of(new Binding(), new Event()));
        return json.clone(
                claim.edit().editOrNewStatus().withAllocation(allocation).endStatus().build());
    }
}
