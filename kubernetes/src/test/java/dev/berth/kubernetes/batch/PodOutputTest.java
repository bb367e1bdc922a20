package dev.berth.kubernetes.batch;

import static dev.berth.kubernetes.batch.BatchJobs.ADA;
import static dev.berth.kubernetes.batch.BatchJobs.START;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;

import dev.berth.controller.Audience;
import dev.berth.controller.store.Database;
import dev.berth.controller.store.Registry;
import dev.berth.controller.store.Term;
import dev.berth.kubernetes.batch.LogCursor.Position;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Streams;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

class PodOutputTest {
    private record Line(int rank, Instant time, String text) {}

    private enum Mood {
        WELL,
        NO_KUBELET,
        STALLING
    }

    private final List<Line> lines = new CopyOnWriteArrayList<>();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile Mood mood = Mood.WELL;
    private volatile int errorCode;

    @TempDir Path folder;
    private HttpServer server;
    private KubernetesClient client;
    private Database database;
    private Term term;
    private Registry registry;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/api/v1/namespaces/jobs/pods/", this::answer);
        server.start();
        client =
                new KubernetesClientBuilder()
                        .withConfig(
                                new ConfigBuilder(Config.empty())
                                        .withMasterUrl(
                                                "http://127.0.0.1:" + server.getAddress().getPort())
                                        .build())
                        .build();
        database = Database.open(folder.resolve("state.db").toString());
        term = database.tryLead("").orElseThrow();
        registry = term.registry();
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
        term.close();
        database.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        String[] query = exchange.getRequestURI().getQuery().split("sinceTime=", -1);
        Instant since = query.length > 1 ? Instant.parse(query[1]) : Instant.EPOCH;
        String body =
                mood == Mood.NO_KUBELET
                        ? "{\"kind\":\"Status\",\"message\":\"no route to \\\"node\\\"\"}"
                        : lines.stream()
                                .filter(
                                        line ->
                                                exchange.getRequestURI()
                                                                .getPath()
                                                                .endsWith(line.rank() + "/log")
                                                        && !line.time().isBefore(since))
                                .map(line -> line.time() + " " + line.text())
                                .collect(Collectors.joining());
        exchange.sendResponseHeaders(mood == Mood.NO_KUBELET ? errorCode : 200, 0);
        exchange.getResponseBody().write(body.getBytes(ISO_8859_1));
        exchange.getResponseBody().flush();
        if (mood != Mood.STALLING) {
            exchange.close();
        }
    }

    private void print(int rank, int second, String text) {
        lines.add(new Line(rank, START.plusSeconds(second), text));
    }

    private Job job(Streams streams) {
        return BatchJobs.job(ADA, "train", BatchJobs.program(folder.toString(), streams, "ubuntu"));
    }

    private PodOutput output(Streams streams) {
        return new PodOutput(client, new Audience(ADA.uid(), false), registry, job(streams));
    }

    private PodOutput output() {
        return output(BatchJobs.to("%j.out", false));
    }

    private List<Pod> pods(String phase) {
        JobPods pods = new JobPods("one", "jobs", job(BatchJobs.to("", false)), Optional.empty());
        return Stream.of(0, 1)
                .map(
                        rank ->
                                pods.pod(rank, BatchJobs.host(rank), Set.of(), false)
                                        .edit()
                                        .withNewStatus()
                                        .withPhase(phase)
                                        .endStatus()
                                        .build())
                .toList();
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name), ISO_8859_1);
    }

    @Test
    void theFileIsThereBeforeAnyPodRuns() throws IOException {
        output().finish(pods("Pending"));
        assertThat(read("7.out")).isEmpty();
        assertThat(Files.getPosixFilePermissions(folder.resolve("7.out")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(requests).hasValue(0);
    }

    @Test
    void aRestartNeitherLosesNorRepeats() throws IOException {
        Files.writeString(folder.resolve("7.out"), "an earlier job's\n");
        print(0, 5, "a\n");
        print(1, 5, "b\377\n");
        output().copy(pods("Running"));
        print(0, 5, "c\n");
        print(1, 9, "d");
        PodOutput later = output();
        later.copy(pods("Running"));
        later.finish(pods("Succeeded"));
        later.say("berth: bye");
        assertThat(read("7.out")).isEqualTo("a\nb\377\nc\nd\nberth: bye\n");
        later.forget();
        assertThat(registry.list("pod-output")).isEmpty();
    }

    @Test
    void aWriteThatACrashPreventedIsMadeUp() throws IOException {
        print(0, 1, "a\n");
        print(1, 1, "b\n");
        assertThat(output().open()).isEmpty();
        registry.put(
                "pod-output",
                "7.0.1",
                new Bookmark(Position.START, new Position(START.plusSeconds(1), 2), 0).encode());
        output().copy(pods("Running").subList(0, 1));
        output().copy(pods("Running"));
        assertThat(read("7.out")).isEqualTo("a\nb\n");
    }

    @Test
    void eachPodCanAppendToAFileOfItsOwn() throws IOException {
        Files.writeString(folder.resolve("node1-1"), "old\n");
        print(1, 1, "new\n");
        output(new Streams("/dev/null", "%N-%t", "errors", true, false))
                .copy(pods("Running").subList(1, 2));
        assertThat(read("node0-0")).isEmpty();
        assertThat(read("node1-1")).isEqualTo("old\nnew\n");
        assertThat(read("errors")).contains("errors with its output", "node0-0");
    }

    @Test
    void aLineLongerThanAWriteIsWhole() throws IOException {
        String line = "0123456789".repeat(300_000) + "\n";
        print(0, 1, line);
        PodOutput output = output();
        output.copy(pods("Running"));
        output.finish(pods("Failed"));
        assertThat(read("7.out").equals(line)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 500})
    void aMissingLogIsSaidOnceAndNotAskedForAgain(int code) throws IOException {
        errorCode = code;
        mood = Mood.NO_KUBELET;
        PodOutput output = output();
        output.copy(pods("Running"));
        assertThat(read("7.out")).isEmpty();
        output.finish(pods("Succeeded"));
        output.finish(pods("Succeeded"));
        assertThat(read("7.out"))
                .isEqualTo(
                        "berth: output from node[0-1] may be missing: its log could not be fetched:"
                                + " the API server answered "
                                + code
                                + " (no route to \"node\")\n");
        assertThat(requests).hasValue(4);
    }

    @Test
    void anAnswerThatStallsIsKeptAsFarAsItCame() throws IOException {
        mood = Mood.STALLING;
        print(0, 1, "a\n");
        output().finish(pods("Failed").subList(0, 1));
        assertThat(read("7.out"))
                .startsWith("a\nberth: output from node0 may be missing")
                .contains("no answer");
    }

    @Test
    void saysWhyAFileCannotBeWritten() {
        assertThat(output(BatchJobs.to("absent/out", false)).open())
                .get()
                .asString()
                .contains("absent/out: its folder does not exist");
        assertThat(output(BatchJobs.to(".", false)).open())
                .get()
                .asString()
                .contains("not a regular file");
        assertThat(output(BatchJobs.to("/dev/null", false)).open()).isEmpty();
    }

    @Test
    void neverWritesWithTheDaemonsRightsForAnotherUser() {
        PodOutput output =
                new PodOutput(
                        client, new Audience(0, true), registry, job(BatchJobs.to("out", false)));
        assertThat(output.open()).get().asString().contains("cannot act as ada");
        assertThat(folder.resolve("out")).doesNotExist();
    }
}
