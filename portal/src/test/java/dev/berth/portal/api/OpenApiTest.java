package dev.berth.portal.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.answer.HostsJson;
import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.JobsJson;
import dev.berth.formats.tree.Node;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.lease.Lease;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds the description against the routes. ApiIT holds it against real answers. */
final class OpenApiTest {
    private static Optional<Node> find(Node start, String... keys) {
        Optional<Node> node = Optional.of(start);
        for (String key : keys) {
            node =
                    node.flatMap(
                            map ->
                                    map.entries().stream()
                                            .filter(entry -> entry.key().equals(key))
                                            .findFirst());
        }
        return node;
    }

    private static Node at(Node start, String... keys) {
        return find(start, keys)
                .orElseThrow(() -> new AssertionError("nothing is at " + List.of(keys)));
    }

    private static Node referred(String reference) {
        return at(OpenApi.DOCUMENT, reference.substring("#/".length()).split("/", -1));
    }

    private static List<String> parameters(Node operation, String place) {
        return find(operation, "parameters").map(Node::list).orElse(List.of()).stream()
                .filter(each -> at(each, "in").text().equals(place))
                .map(each -> at(each, "name").text())
                .toList();
    }

    @Test
    void everyRouteIsDescribedAndEveryDescriptionIsARoute() {
        List<String> served = new ArrayList<>();
        new Api()
                .addTo(
                        new Routes() {
                            @Override
                            public void add(
                                    HandlerType method, String path, Consumer<Visitor> handler) {
                                served.add(method.name().toLowerCase(Locale.ROOT) + " " + path);
                            }

                            @Override
                            public void open(String path, Consumer<Context> handler) {
                                throw new AssertionError(path + " needs no token");
                            }
                        });
        assertThat(
                        at(OpenApi.DOCUMENT, "paths").entries().stream()
                                .flatMap(
                                        path ->
                                                path.entries().stream()
                                                        .map(
                                                                method ->
                                                                        method.key()
                                                                                + " "
                                                                                + path.key())))
                .containsExactlyInAnyOrderElementsOf(served);
    }

    @Test
    void eachRouteTakesExactlyWhatIsDescribed() {
        for (Operation operation : Api.OPERATIONS) {
            Node described =
                    at(
                            OpenApi.DOCUMENT,
                            "paths",
                            Api.ROOT + operation.path(),
                            operation.method().name().toLowerCase(Locale.ROOT));
            assertThat(parameters(described, "query"))
                    .as(operation.path())
                    .isEqualTo(operation.parameters());
            assertThat(parameters(described, "path"))
                    .as(operation.path())
                    .isEqualTo(
                            Pattern.compile("\\{(\\w+)}")
                                    .matcher(operation.path())
                                    .results()
                                    .map(name -> name.group(1))
                                    .toList());
            assertThat(
                            find(
                                            described,
                                            "requestBody",
                                            "content",
                                            "application/json",
                                            "schema",
                                            "$ref")
                                    .stream()
                                    .flatMap(
                                            reference ->
                                                    at(referred(reference.text()), "properties")
                                                            .entries()
                                                            .stream())
                                    .map(Node::key)
                                    .toList())
                    .as(operation.path())
                    .isEqualTo(operation.fields());
        }
    }

    @Test
    void everyReferenceLeadsSomewhereAndEverySchemaIsUsed() {
        Set<String> used =
                Pattern.compile("\"\\$ref\":\"([^\"]+)\"")
                        .matcher(OpenApi.JSON)
                        .results()
                        .map(reference -> referred(reference.group(1)).key())
                        .collect(Collectors.toSet());
        assertThat(at(OpenApi.DOCUMENT, "components", "schemas").entries())
                .extracting(Node::key)
                .containsExactlyInAnyOrderElementsOf(used);
        assertThat(OpenApi.JSON)
                .contains(
                        "\"version\":\"1\"",
                        "\"required\":true",
                        "\"maximum\":1000",
                        "[\"string\",\"null\"]");
    }

    @Test
    void everyStateIsDescribed() {
        assertThat(states("Host")).isEqualTo(HostsJson.STATES);
        assertThat(states("Job")).isEqualTo(JobsJson.STATES.stream().map(JobText::word).toList());
        assertThat(states("Lease"))
                .isEqualTo(
                        Stream.of(Lease.Phase.values())
                                .map(phase -> phase.name().toLowerCase(Locale.ROOT))
                                .toList());
    }

    private static List<String> states(String schema) {
        return at(OpenApi.DOCUMENT, "components", "schemas", schema, "properties", "state", "enum")
                .list()
                .stream()
                .map(Node::text)
                .toList();
    }
}
