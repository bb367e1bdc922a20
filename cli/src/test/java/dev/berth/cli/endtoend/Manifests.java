package dev.berth.cli.endtoend;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Kubernetes objects as YAML. A {@code more} argument is further entries of a flow mapping. */
final class Manifests {
    static final String GPU = "{name: gpus, exactly: {deviceClassName: gpu}}";
    static final String NIC = "{name: nic, exactly: {deviceClassName: nic}}";
    static final String ONE_ROOT =
            "constraints: [{matchAttribute: resource.kubernetes.io/pcieRoot}]";
    static final String CLASSES =
            deviceClass("gpu", "gpu.nvidia.com") + deviceClass("nic", "dra.net");

    private Manifests() {}

    static String object(String version, String kind, String name, String body) {
        return "---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n"
                .formatted(version, kind, name, body);
    }

    private static String resource(String kind, String name, String spec) {
        return object("resource.k8s.io/v1", kind, name, "spec: {" + spec + "}");
    }

    private static String deviceClass(String name, String driver) {
        return resource(
                "DeviceClass",
                name,
                "selectors: [{cel: {expression: 'device.driver == \"" + driver + "\"'}}]");
    }

    /** 8 CPUs and 32 GiB. */
    static String node(String name, String labels, int kubeletPort) {
        return object(
                "v1",
                "Node",
                name + ", labels: {" + labels + "}",
                """
                status: {capacity: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}],
                  addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}
                """
                        .formatted(kubeletPort));
    }

    /**
     * As NVIDIA's driver publishes them. The even ones are under one PCIe root and the odd under
     * another.
     */
    static String gpus(String node, String product, int count) {
        return slice(
                node,
                "gpu.nvidia.com",
                count,
                index ->
                        """
                        {name: gpu-%d, capacity: {memory: {value: 80Gi}}, attributes: {%s,
                          type: {string: gpu}, productName: {string: %s}, uuid: {string: GPU-%s-%1$d}, brand: {string: Nvidia},
                          cudaComputeCapability: {version: 9.0.0}, pcieBusID: {string: '0000:1%1$d:00.0'}}}
                        """
                                .formatted(index, root(index), product, node));
    }

    /** One under each root. */
    static String nics(String node) {
        return slice(
                node,
                "dra.net",
                2,
                index ->
                        "{name: nic-%d, attributes: {%s, rdma: {bool: true}}}"
                                .formatted(index, root(index)));
    }

    private static String root(int index) {
        return "resource.kubernetes.io/pcieRoot: {string: 'pci0000:%d0'}".formatted(index % 2);
    }

    private static String slice(String node, String driver, int count, IntFunction<String> device) {
        return resource(
                "ResourceSlice",
                node + "-" + driver,
                "driver: %s, nodeName: %s, pool: {name: %2$s, generation: 1, resourceSliceCount: 1}, devices: %s"
                        .formatted(
                                driver, node, IntStream.range(0, count).mapToObj(device).toList()));
    }

    static String gpuRequest(int count) {
        return "{name: gpus, exactly: {deviceClassName: gpu, count: " + count + "}}";
    }

    static String gpuWhere(String expression) {
        return "{name: gpus, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: '"
                + expression
                + "'}}]}}";
    }

    static String claim(String name, String requests, String more) {
        return resource(
                "ResourceClaim", name, "devices: {requests: [" + requests + "], " + more + "}");
    }

    static String template(String name, String requests) {
        return resource(
                "ResourceClaimTemplate", name, "spec: {devices: {requests: [" + requests + "]}}");
    }

    static String pod(String name, String scheduler, int cpus, String more) {
        return object(
                "v1",
                "Pod",
                name,
                "spec: {schedulerName: %s, restartPolicy: Never, containers: [{name: main, image: any, resources: {requests: {cpu: '%d'}}}], %s}"
                        .formatted(scheduler, cpus, more));
    }

    /** One CPU, for Berth to place. */
    static String pod(String name, String more) {
        return pod(name, "berth", 1, more);
    }

    static String using(String claim) {
        return "resourceClaims: [{name: devices, resourceClaimName: " + claim + "}]";
    }

    /** A claim, and a pod of the same name that uses it. */
    static String podWith(String name, String requests) {
        return claim(name, requests, "") + pod(name, using(name));
    }
}
