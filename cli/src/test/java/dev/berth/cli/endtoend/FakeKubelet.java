package dev.berth.cli.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;

import javax.net.ssl.SSLContext;

/** Does for every node what a kubelet would tell the API server. It runs nothing. */
final class FakeKubelet implements AutoCloseable {
    private record Line(Instant time, String text) {}

    private final KubernetesClient client;
    private final HttpsServer server;
    private final Map<String, List<Line>> logs = new ConcurrentHashMap<>();

    FakeKubelet(KubernetesClient client, SSLContext tls) throws IOException {
        this.client = client;
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/containerLogs/", this::serveLog);
        // A connection that the API server keeps spare would block the one default thread.
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    void run(Pod pod) {
        report(pod, "Running", "{\"running\": {\"startedAt\": \"%s\"}}".formatted(now()));
    }

    void print(Pod pod, String line) {
        logs.computeIfAbsent(pod.getMetadata().getName(), _ -> new CopyOnWriteArrayList<>())
                .add(new Line(Instant.now(), line));
    }

    void exit(Pod pod, int status) {
        report(
                pod,
                status == 0 ? "Succeeded" : "Failed",
                "{\"terminated\": {\"exitCode\": %d, \"finishedAt\": \"%s\"}}"
                        .formatted(status, now()));
    }

    /** Waits until somebody deletes the pod, then stops it and removes it. */
    void obeyDeletion(Pod pod) {
        Kube.await(
                "the deletion of " + pod.getMetadata().getName(),
                () -> client.resource(pod).get().isMarkedForDeletion());
        exit(pod, 128 + 15);
        client.resource(pod).withGracePeriod(0).delete();
    }

    private void report(Pod pod, String phase, String state) {
        String status =
                """
                {"status": {"phase": "%s", "startTime": "%s", "containerStatuses": [
                  {"name": "%s", "image": "any", "imageID": "", "ready": false, "restartCount": 0, "state": %s}]}}
                """
                        .formatted(
                                phase,
                                pod.getMetadata().getCreationTimestamp(),
                                pod.getSpec().getContainers().getFirst().getName(),
                                state);
        client.pods()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(pod.getMetadata().getName())
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), status);
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }

    /** The path is /containerLogs/NAMESPACE/POD/CONTAINER. */
    private void serveLog(HttpExchange exchange) throws IOException {
        URI uri = exchange.getRequestURI();
        Map<String, String> options =
                Splitter.on('&')
                        .omitEmptyStrings()
                        .withKeyValueSeparator('=')
                        .split(Objects.requireNonNullElse(uri.getQuery(), ""));
        Instant since = Instant.parse(options.getOrDefault("sinceTime", Instant.EPOCH.toString()));
        DateTimeFormatter stamp =
                DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.nnnnnnnnnX ")
                        .withZone(ZoneOffset.UTC);
        StringBuilder log = new StringBuilder();
        for (Line line :
                logs.getOrDefault(Path.of(uri.getPath()).getName(2).toString(), List.of())) {
            if (!line.time().isBefore(since)) {
                log.append(options.containsKey("timestamps") ? stamp.format(line.time()) : "");
                log.append(line.text()).append('\n');
            }
        }
        try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(log.toString().getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
