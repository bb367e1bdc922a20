package dev.berth.cli.endtoend;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.internal.SSLUtils;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

import javax.net.ssl.SSLContext;

/** A real API server of a test's own, from scripts/control-plane. It ends when this JVM does. */
final class ControlPlane implements AutoCloseable {
    private final Path folder;
    private final Process script;
    private final URI server;
    private final KubernetesClient administrator;

    /** The test is skipped if Kubernetes is not installed. */
    ControlPlane(Path folder) throws IOException {
        assumeTrue(System.getenv("BERTH_KUBERNETES_BIN") != null, "Kubernetes is not installed");
        this.folder = folder;
        script =
                new ProcessBuilder(Lab.CHECKOUT + "/scripts/control-plane", folder.toString())
                        .start();
        server = awaitServer();
        Config config = Config.fromKubeconfig(folder.resolve("admin.kubeconfig").toFile());
        config.setWatchReconnectInterval(50);
        administrator = new KubernetesClientBuilder().withConfig(config).build();
    }

    private URI awaitServer() throws IOException {
        String line = script.inputReader().readLine();
        if (line == null) {
            throw new IOException(script.errorReader().readAllAsString());
        }
        return URI.create(line);
    }

    KubernetesClient administrator() {
        return administrator;
    }

    int port() {
        return server.getPort();
    }

    /** Serves as the API server's own certificate does, and trusts it. */
    SSLContext tls() throws IOException, GeneralSecurityException {
        String certificate = folder.resolve("server.crt").toString();
        String key = folder.resolve("server.key").toString();
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(
                SSLUtils.keyManagers(null, certificate, null, key, "EC", "unused", null, null),
                SSLUtils.trustManagers(administrator.getConfiguration()),
                null);
        return tls;
    }

    /** For Berth's service account, and a server on this port. */
    String kubeconfig(int port, String namespace) {
        String token =
                administrator
                        .serviceAccounts()
                        .inNamespace("berth")
                        .withName("berth")
                        .tokenRequest(new TokenRequestBuilder().withNewSpec().endSpec().build())
                        .getStatus()
                        .getToken();
        return """
        apiVersion: v1
        kind: Config
        clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
        users: [{name: berth, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: berth, namespace: %s}}]
        current-context: test
        """
                .formatted(port, folder.resolve("server.crt"), token, namespace);
    }

    /** No watch can go on from before this, since the server forgets what changed. */
    void crashAndRestart() throws IOException {
        script.getOutputStream().write('\n');
        script.getOutputStream().flush();
        awaitServer();
    }

    @Override
    public void close() throws IOException {
        administrator.close();
        script.getOutputStream().close();
        script.onExit().join();
    }
}
