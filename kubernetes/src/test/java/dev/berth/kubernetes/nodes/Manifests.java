package dev.berth.kubernetes.nodes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Objects from the fields that a test cares about, in YAML's flow style. */
final class Manifests {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private Manifests() {}

    static Pod pod(String spec) {
        return pod("name: p, namespace: lab", spec);
    }

    static Pod pod(String metadata, String spec) {
        return read("metadata: {%s}\nspec: {%s}".formatted(metadata, spec), Pod.class);
    }

    static Node node(String labels, String spec) {
        return node(labels, spec, "capacity: {cpu: '8', memory: 32Gi}");
    }

    static Node node(String labels, String spec, String status) {
        return read(
                "metadata: {name: n1, labels: {%s}}\nspec: {%s}\nstatus: {%s}"
                        .formatted(labels, spec, status),
                Node.class);
    }

    static ResourceSlice slice(String driver, String... devices) {
        return sliceOfPool(driver, "name: n1, generation: 1, resourceSliceCount: 1", devices);
    }

    static ResourceSlice sliceOfPool(String driver, String pool, String... devices) {
        return read(
                "spec: {driver: %s, pool: {%s}, devices: [{%s}]}"
                        .formatted(driver, pool, String.join("}, {", devices)),
                ResourceSlice.class);
    }

    static <T> T read(String text, Class<T> type) {
        return YAML.unmarshal(text, type);
    }
}
