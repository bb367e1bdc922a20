package dev.berth.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.google.common.base.Throwables;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.text.Texts;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

import tools.jackson.databind.json.JsonMapper;

import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import java.util.List;

import javax.net.ssl.SSLHandshakeException;

/**
 * A Kubernetes cluster, and which of its nodes are Berth's to use.
 *
 * @param kubeconfig an empty path stands for the service account of the pod that this runs in
 * @param nodeSelector a label selector; empty for every node
 */
public record Target(Path kubeconfig, String nodeSelector) {
    private static final String NAMESPACE_VARIABLE = "BERTH_KUBERNETES_NAMESPACE";
    private static final String DEVICES_API = "/apis/resource.k8s.io/v1";
    private static final List<String> WATCHED =
            List.of(
                    "/api/v1/pods",
                    DEVICES_API + "/resourceslices",
                    DEVICES_API + "/deviceclasses",
                    DEVICES_API + "/resourceclaims");
    private static final int REQUEST_TIMEOUT_MILLIS = 10_000;
    private static final int FIRST_RECONNECT_MILLIS = 100;

    /** Connects, and returns what it found, such as "2 Kubernetes nodes". */
    public String check() throws IOException {
        KubernetesClient client = connect();
        String server = "Kubernetes at " + Texts.printable(client.getMasterUrl().getAuthority());
        try (client) {
            if (client.raw(DEVICES_API) == null) {
                throw new IOException(
                        server
                                + " does not serve resource.k8s.io/v1; Berth needs Kubernetes 1.34"
                                + " or later");
            }
            // A watch that is not allowed would only be tried again and again.
            for (String watched : WATCHED) {
                var _ = client.raw(watched + "?limit=1");
            }
            int nodes = client.nodes().withLabelSelector(nodeSelector).list().getItems().size();
            return Words.count(nodes, "Kubernetes node")
                    + (nodeSelector.isEmpty() ? "" : " with " + Texts.quote(nodeSelector));
        } catch (KubernetesClientException failure) {
            String words = Failures.words(failure);
            if (failure.getCode() == HttpURLConnection.HTTP_BAD_REQUEST
                    && !nodeSelector.isEmpty()) {
                throw new BadInputException(
                        "--node-selector "
                                + Texts.quote(nodeSelector)
                                + " is not a label selector such as 'pool=gpu,!spot': "
                                + words);
            }
            throw new IOException(
                    server
                            + switch (failure.getCode()) {
                                case HttpURLConnection.HTTP_UNAUTHORIZED ->
                                        " does not accept the token or certificate; it may have"
                                                + " expired";
                                case HttpURLConnection.HTTP_FORBIDDEN ->
                                        " refuses: "
                                                + words
                                                + ". packaging/kubernetes has the roles that Berth"
                                                + " needs";
                                default -> silence(failure);
                            });
        }
    }

    private static String silence(KubernetesClientException failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof ConnectException) {
                return " cannot be reached; check that it is up, and the kubeconfig's server";
            }
            if (cause instanceof SSLHandshakeException) {
                return " is not trusted; check the kubeconfig's certificate-authority ("
                        + Failures.words(failure)
                        + ")";
            }
        }
        return " does not answer: " + Failures.words(failure);
    }

    /** The client's namespace is the one for batch jobs. */
    KubernetesClient connect() {
        boolean inCluster = kubeconfig.toString().isEmpty();
        Config config =
                inCluster ? Kubeconfigs.ofPod(System.getenv()) : Kubeconfigs.read(kubeconfig);
        String namespace = inCluster ? System.getenv(NAMESPACE_VARIABLE) : null;
        config.setNamespace(
                requireNonNullElse(
                        namespace, requireNonNullElse(config.getNamespace(), "default")));
        config.setUserAgent(Pods.SCHEDULER);
        config.setRequestTimeout(REQUEST_TIMEOUT_MILLIS);
        // A write is repeated only after a fresh look at what it would change.
        config.setRequestRetryBackoffLimit(0);
        config.setWatchReconnectInterval(FIRST_RECONNECT_MILLIS);
        try {
            return new KubernetesClientBuilder()
                    .withKubernetesSerialization(serialization())
                    .withConfig(config)
                    .build();
        } catch (RuntimeException failure) {
            throw new BadInputException(
                    "the kubeconfig's server, certificate or key cannot be used: "
                            + Failures.words(failure));
        }
    }

    /**
     * Who wrote each field is most of an object. The server keeps that when a write leaves it out.
     */
    static KubernetesSerialization serialization() {
        var skipped = JsonIgnoreProperties.Value.forIgnoredProperties("managedFields");
        return new KubernetesSerialization(
                JsonMapper.builder()
                        .withConfigOverride(
                                ObjectMeta.class, override -> override.setIgnorals(skipped))
                        .build(),
                true);
    }
}
