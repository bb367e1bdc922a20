package dev.berth.cli.surface;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;

import dev.berth.controller.notify.Notifier;
import dev.berth.formats.tree.Node;
import dev.berth.scheduler.Notice;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The API's description, the keys of files and of JSON, and the names given to Kubernetes. */
final class FormatSurfaceTest {
    /** Each reader's table of keys, and where in which file they stand. */
    private static final String KEY_TABLES =
            """
            cluster.ClusterFileReader KEYS cluster:
            cluster.HostReader KEYS cluster:hosts[].
            cluster.HostReader SYSTEM_KEYS cluster:hosts[].system.
            cluster.HostReader BUSY_KEYS cluster:hosts[].busy.
            cluster.DeviceReader KEYS cluster:hosts[].devices[].
            cluster.DeviceReader LINK_KEYS cluster:hosts[].links[].
            cluster.ProcessorReader CORE_KEYS cluster:hosts[].cores[].
            cluster.ProcessorReader NODE_KEYS cluster:hosts[].numa_nodes[].
            cluster.SiteReader PARTITION_KEYS cluster:partitions[].
            cluster.SiteReader SWITCH_KEYS cluster:switches[].
            cluster.SiteReader SETTING_KEYS cluster:settings.
            cluster.SiteReader KEPT_KEYS cluster:settings.keep_per_idle_gpu.
            cluster.SiteReader DEFAULT_KEYS cluster:settings.defaults.
            cluster.MachineConfiguration KEYS config:
            cluster.MachineConfiguration HOST_KEYS config:host.
            cluster.MachineConfiguration HEALTH_KEYS config:health.
            cluster.DeviceDeclarations KEYS config:host.devices[].
            cluster.DeviceDeclarations MATCH_KEYS config:host.devices[].match.
            lease.LeaseFile KEYS lease:
            lease.LeaseFile NODE_KEYS lease:nodes[].
            """;

    @Test
    void theKeysOfFilesAreAsListed() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String row : KEY_TABLES.lines().toList()) {
            String[] words = row.split(" ", -1);
            for (Object key :
                    (List<?>) Tables.field(Tables.type("formats." + words[0]), words[1])) {
                lines.add(words[2].replace(":", " file: ") + key);
            }
        }
        for (String path : Sources.MAIN.keySet()) {
            if (path.matches("formats/.*/formats/(cluster|lease)/.*")) {
                String reader = path.replaceFirst(".*/(\\w+)/(\\w+)\\.java", "$1.$2");
                Sources.find(path, "List<String> (\\w*KEYS)")
                        .forEach(
                                table ->
                                        assertThat(KEY_TABLES)
                                                .contains(reader + " " + table + " "));
            }
        }
        Listing.named("files").check(lines);
    }

    /** Takes in the fields that SurfaceIT's instance has no cause to print, such as a stray's. */
    @Test
    void theNamesInJsonAreAsListed() throws IOException {
        Listing listing = Listing.named("json-names");
        // Slurm's JSON is Slurm's to define, the log is for the portal's own pages, and files have
        // their list.
        String writers =
                "(cli|formats|controller|portal)/.*(?<!SlurmJson|JobLog|ClusterFileWriter)\\.java";
        Set<String> names =
                Sources.find(
                        writers,
                        "(?:\\.write(?:\\w+Property|\\w+PropertyStart|Name)\\(|\\(\\s*json,)\\s*\"([a-z_]+)\"");
        // A name may move to where only a helper is given it.
        names.addAll(Sets.intersection(listing.lines(), Sources.find(writers, "\"([a-z_]+)\"")));
        listing.check(names);
    }

    @Test
    void whatIsSentToOtherSystemsIsAsListed() throws IOException {
        List<String> lines = new ArrayList<>();
        for (Notice.Kind kind :
                Sets.difference(
                        EnumSet.allOf(Notice.Kind.class),
                        (Set<?>) Tables.field(Notifier.class, "UNTOLD"))) {
            lines.add("webhook event " + kind.name().toLowerCase(Locale.ROOT).replace('_', '.'));
        }
        Sources.find("controller/.*/Webhook.java", "\"(Berth-\\w+)\"")
                .forEach(name -> lines.add("webhook header " + name));
        Sources.find("kubernetes/.*", "\"(berth/[\\w-]+)\"")
                .forEach(name -> lines.add("kubernetes label " + name));
        Sources.find("kubernetes/.*", "SCHEDULER = \"(.+)\"")
                .forEach(name -> lines.add("kubernetes schedulerName " + name));
        Sources.find("kubernetes/.*", "TEMPLATE = \"(.+)\"")
                .forEach(name -> lines.add("kubernetes PodTemplate " + name));
        Listing.named("integrations").check(lines);
    }

    @Test
    void theApiIsAsListed() throws IOException {
        Node document = (Node) Tables.field(Tables.type("portal.api.OpenApi"), "DOCUMENT");
        List<String> lines = new ArrayList<>();
        for (Node path : entries(document, "paths")) {
            for (Node operation : path.entries()) {
                String route = operation.key().toUpperCase(Locale.ROOT) + " " + path.key();
                at(operation, "parameters")
                        .map(Node::list)
                        .orElse(List.of())
                        .forEach(
                                parameter ->
                                        describe(
                                                route
                                                        + " "
                                                        + text(parameter, "in")
                                                        + " "
                                                        + text(parameter, "name"),
                                                at(parameter, "schema").orElseThrow(),
                                                lines));
                at(operation, "requestBody")
                        .ifPresent(body -> describeContent(route + " body", body, lines));
                entries(operation, "responses")
                        .forEach(
                                response ->
                                        describeContent(
                                                route + " " + response.key(), response, lines));
            }
        }
        for (Node schema : entries(at(document, "components").orElseThrow(), "schemas")) {
            describe(schema.key(), schema, lines);
        }
        Listing.named("api").check(lines);
    }

    private static void describeContent(String place, Node message, List<String> lines) {
        entries(message, "content")
                .forEach(content -> describe(place, at(content, "schema").orElseThrow(), lines));
    }

    private static void describe(String place, Node schema, List<String> lines) {
        at(schema, "$ref")
                .ifPresent(other -> lines.add(place + ": " + other.text().replaceFirst(".*/", "")));
        words(schema, "type")
                .filter(type -> !type.matches("object|array"))
                .forEach(type -> lines.add(place + ": " + type));
        words(schema, "enum").forEach(word -> lines.add(place + " may be \"" + word + "\""));
        words(schema, "required").forEach(name -> lines.add(place + "." + name + " is required"));
        entries(schema, "properties")
                .forEach(field -> describe(place + "." + field.key(), field, lines));
        at(schema, "items").ifPresent(items -> describe(place + "[]", items, lines));
        at(schema, "additionalProperties")
                .filter(Node::isMap)
                .ifPresent(values -> describe(place + ".*", values, lines));
    }

    private static Optional<Node> at(Node map, String key) {
        return map.entries().stream().filter(entry -> entry.key().equals(key)).findFirst();
    }

    private static String text(Node map, String key) {
        return at(map, key).orElseThrow().text();
    }

    private static List<Node> entries(Node map, String key) {
        return at(map, key).map(Node::entries).orElse(List.of());
    }

    private static Stream<String> words(Node map, String key) {
        return at(map, key).map(Node::oneOrMore).orElse(List.of()).stream().map(Node::text);
    }
}
