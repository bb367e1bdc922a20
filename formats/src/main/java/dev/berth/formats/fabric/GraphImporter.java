package dev.berth.formats.fabric;

import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.JsonDocuments;
import dev.berth.formats.inventory.Neighbours;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.inventory.XmlElement;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.placement.hardware.Device;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads FABRIC's GraphML models of a site, or a broker's of several. */
public final class GraphImporter implements Importer {
    private static final Pattern ROOT = Pattern.compile("(?m)(?:^[ \\t]*+|>)<graphml[\\s>]");

    /** A node of the graph, with its properties by name. */
    private record Vertex(Place place, Map<String, String> properties) {
        String get(String name) {
            return properties.getOrDefault(name, "");
        }

        boolean is(String wanted) {
            return get("Class").equals(wanted) || get("labels").matches(".*:" + wanted + "(:.*)?");
        }

        /** A property that holds JSON. */
        Optional<Node> json(String name) {
            String text = get(name);
            if (text.isEmpty() || text.equals("None")) {
                return Optional.empty();
            }
            return Optional.of(
                    place.checked(
                            () ->
                                    JsonDocuments.read(
                                            new Source(name, text, List.of(), Neighbours.NONE))));
        }

        /** What the vertex has itself, or failing that what it has delegated. */
        Optional<Node> capacities() {
            return json("Capacities")
                    .or(
                            () ->
                                    json("CapacityDelegations")
                                            .flatMap(
                                                    all ->
                                                            place.checked(
                                                                    () ->
                                                                            all.entries().stream()
                                                                                    .flatMap(
                                                                                            each ->
                                                                                                    JsonDocuments
                                                                                                            .find(
                                                                                                                    each,
                                                                                                                    "capacities")
                                                                                                            .stream())
                                                                                    .findFirst())));
        }

        int capacity(String key) {
            return number(capacities(), key);
        }

        int allocated(String key) {
            return number(json("CapacityAllocations"), key);
        }

        private int number(Optional<Node> counts, String key) {
            return place.checked(
                    () ->
                            counts.flatMap(map -> JsonDocuments.find(map, key))
                                    .map(value -> value.integer(0, Worker.MAX_COUNT))
                                    .orElse(0));
        }

        /** A card with several ports goes by the first. */
        String address() {
            Optional<Node> labels = json("Labels");
            return place.checked(
                    () ->
                            labels.flatMap(map -> JsonDocuments.find(map, "bdf"))
                                    .flatMap(
                                            all ->
                                                    all.oneOrMore().stream()
                                                            .map(Node::text)
                                                            .sorted()
                                                            .findFirst())
                                    .orElse(""));
        }
    }

    @Override
    public String format() {
        return "a FABRIC GraphML model";
    }

    @Override
    public boolean recognises(String text) {
        return ROOT.matcher(text).region(0, Math.min(text.length(), 4096)).find();
    }

    @Override
    public void read(Source source, Survey survey) {
        Worker.refuseHostList(source);
        XmlElement root = XmlElement.read(source);
        XmlElement graph =
                root.child("graph")
                        .orElseThrow(() -> root.place().fault("the GraphML has no graph"));
        Map<String, Vertex> vertices = vertices(root, graph);
        Map<String, Set<String>> neighbours = new HashMap<>();
        for (XmlElement edge : graph.children("edge")) {
            String from = edge.attribute("source");
            String to = edge.attribute("target");
            if (!vertices.containsKey(from) || !vertices.containsKey(to)) {
                throw edge.place()
                        .fault(
                                "this edge leads to a node that is not in the file; was part of it"
                                        + " removed?");
            }
            neighbours.computeIfAbsent(from, _ -> new LinkedHashSet<>()).add(to);
            neighbours.computeIfAbsent(to, _ -> new LinkedHashSet<>()).add(from);
        }
        Map<String, String> states = states(vertices.values());
        int before = survey.hosts().size();
        vertices.forEach(
                (id, vertex) -> {
                    if (vertex.is("NetworkNode") && vertex.get("Type").equals("Server")) {
                        List<Vertex> near =
                                neighbours.getOrDefault(id, Set.of()).stream()
                                        .map(vertices::get)
                                        .toList();
                        worker(vertex, near, states, survey);
                    }
                });
        if (survey.hosts().size() == before) {
            throw vertices.values().stream()
                    .filter(vertex -> vertex.is("CompositeNode"))
                    .findFirst()
                    .map(site -> Worker.siteTotals(site.place(), site.get("Name")))
                    .orElseGet(
                            () ->
                                    graph.place()
                                            .fault(
                                                    "this GraphML has no FABRIC workers; give a"
                                                            + " site's or a broker's model"));
        }
    }

    private static Map<String, Vertex> vertices(XmlElement root, XmlElement graph) {
        Map<String, String> names = new HashMap<>();
        root.children("key")
                .forEach(key -> names.put(key.attribute("id"), key.attribute("attr.name")));
        Map<String, Vertex> vertices = new LinkedHashMap<>();
        for (XmlElement node : graph.children("node")) {
            Map<String, String> properties = new HashMap<>();
            properties.put("labels", node.attribute("labels"));
            for (XmlElement data : node.children("data")) {
                properties.put(
                        names.getOrDefault(data.attribute("key"), data.attribute("key")),
                        data.text());
            }
            if (vertices.put(node.attribute("id"), new Vertex(node.place(), properties)) != null) {
                throw node.place()
                        .fault("two nodes have the id " + Texts.quote(node.attribute("id")));
            }
        }
        return vertices;
    }

    /** The states that are on record, by the name of a site or of a worker. */
    private static Map<String, String> states(Collection<Vertex> vertices) {
        Map<String, String> states = new HashMap<>();
        for (Vertex vertex : vertices) {
            Optional<Node> record = vertex.json("MaintenanceInfo");
            for (Node entry :
                    vertex.place().checked(() -> record.map(Node::entries).orElse(List.of()))) {
                states.put(
                        entry.key(),
                        vertex.place().checked(() -> JsonDocuments.text(entry, "state")));
            }
        }
        return states;
    }

    private static void worker(
            Vertex server, List<Vertex> near, Map<String, String> states, Survey survey) {
        Worker worker = new Worker(server.get("Name"), server.place(), survey);
        worker.cores(server.capacity("core"), server.capacity("cpu"), server.allocated("core"));
        worker.memory(server.capacity("ram"), server.allocated("ram"));
        worker.disk(server.capacity("disk"), server.allocated("disk"));
        worker.state(states.getOrDefault(server.get("Site"), ""));
        worker.state(states.getOrDefault(server.get("Name"), ""));
        for (Vertex part : near) {
            if (part.is("Component")) {
                int units = part.capacities().isEmpty() ? 1 : part.capacity("unit");
                worker.add(
                        component(part),
                        units,
                        part.allocated("unit"),
                        units == 1 ? part.address() : "",
                        part.place());
            }
        }
        worker.finish();
    }

    private static Component component(Vertex part) {
        String type = part.get("Type").toLowerCase(Locale.ROOT);
        if (!type.matches("[a-z]\\w*")) {
            throw part.place().fault("this component has no readable Type");
        }
        return switch (type) {
            case "sharednic" -> Component.SHARED_NIC;
            case "smartnic" -> Component.of(Device.NIC, part.get("Model"));
            default -> Component.of(type, part.get("Model"));
        };
    }
}
