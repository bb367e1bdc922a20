package dev.berth.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.berth.formats.answer.Words;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A Kubernetes cluster, and which of its nodes are Berth's to use.
 *
 * @param kubeconfig an empty path stands for the service account of the pod that this runs in
 * @param nodeSelector a label selector; empty for every node
 */
public record Target(Path kubeconfig, String nodeSelector) {
    private static final String NAMESPACE_VARIABLE = "BERTH_KUBERNETES_NAMESPACE";
    private static final int REQUEST_TIMEOUT_MILLIS = 10_000;
    private static final int FIRST_RECONNECT_MILLIS = 100;

    /** Connects, and returns what it found, such as "2 Kubernetes nodes". */
    public String check() throws IOException {
        try (KubernetesClient client = connect()) {
            if (client.raw("/apis/resource.k8s.io/v1") == null) {
                throw new IOException(
                        "the cluster does not serve resource.k8s.io/v1; Berth needs Kubernetes 1.34"
                                + " or later");
            }
            int nodes = client.nodes().withLabelSelector(nodeSelector).list().getItems().size();
            return Words.count(nodes, "Kubernetes node");
        } catch (KubernetesClientException failure) {
            throw new IOException("Kubernetes does not answer: " + Failures.words(failure));
        }
    }

    /** The client's namespace is the one for batch jobs. */
    KubernetesClient connect() {
        boolean inCluster = kubeconfig.toString().isEmpty();
        Config config =
                inCluster ? Config.autoConfigure(null) : Config.fromKubeconfig(kubeconfig.toFile());
        String namespace = inCluster ? System.getenv(NAMESPACE_VARIABLE) : null;
        config.setNamespace(
                requireNonNullElse(
                        namespace, requireNonNullElse(config.getNamespace(), "default")));
        config.setUserAgent(Pods.SCHEDULER);
        config.setRequestTimeout(REQUEST_TIMEOUT_MILLIS);
        // A write is repeated only after a fresh look at what it would change.
        config.setRequestRetryBackoffLimit(0);
        config.setWatchReconnectInterval(FIRST_RECONNECT_MILLIS);
        return new KubernetesClientBuilder().withConfig(config).build();
    }
}
