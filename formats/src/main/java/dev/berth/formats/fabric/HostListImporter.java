package dev.berth.formats.fabric;

import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.JsonDocuments;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads what fablib's {@code list_hosts(output="json")} returns. */
public final class HostListImporter implements Importer {
    private static final String CAPACITY = "_capacity";
    private static final Pattern COUNT =
            Pattern.compile("\"\\w+_(?:capacity|allocated|available)\"\\s*+:");
    private static final Pattern START = Pattern.compile("(?m)^[ \\t]*+\\[\\s*+\\{");
    private static final Set<String> NOT_DEVICES = Set.of("cores", "ram", "disk");

    @Override
    public String format() {
        return "fablib's list_hosts JSON";
    }

    @Override
    public boolean recognises(String text) {
        String head = text.substring(0, Math.min(text.length(), 4096));
        return START.matcher(head).find() && COUNT.matcher(head).find();
    }

    @Override
    public void read(Source source, Survey survey) {
        Worker.refuseHostList(source);
        Set<String> names = new HashSet<>();
        for (Node entry : JsonDocuments.read(source).list()) {
            Place place = JsonDocuments.place(entry);
            String name = JsonDocuments.require(entry, "name").text();
            if (!name.contains("-") && !name.contains(".")) {
                throw Worker.siteTotals(place, name);
            }
            if (!names.add(name)) {
                throw place.fault("the host " + Texts.quote(name) + " is listed twice");
            }
            Worker worker = new Worker(name, place, survey);
            worker.state(JsonDocuments.text(entry, "state"));
            worker.cores(capacity(entry, "cores"), 1, busy(entry, "cores"));
            worker.memory(capacity(entry, "ram"), busy(entry, "ram"));
            worker.disk(capacity(entry, "disk"), busy(entry, "disk"));
            for (String resource : resources(entry)) {
                int count = capacity(entry, resource);
                Optional<Component> component =
                        count == 0 ? Optional.empty() : Component.counted(resource);
                if (component.isPresent()) {
                    worker.add(component.get(), count, busy(entry, resource), "", place);
                } else if (count > 0) {
                    survey.note(
                            "%s counts %s, which is not a known component and is left out."
                                    .formatted(source.name(), Texts.quote(resource)));
                }
            }
            worker.finish();
        }
    }

    private static Set<String> resources(Node host) {
        Set<String> resources = new LinkedHashSet<>();
        for (Node entry : host.entries()) {
            String key = entry.key();
            if (key.endsWith(CAPACITY)
                    || key.endsWith("_available")
                    || key.endsWith("_allocated")) {
                resources.add(key.substring(0, key.lastIndexOf('_')));
            }
        }
        resources.removeAll(NOT_DEVICES);
        return resources;
    }

    /** A list narrowed by {@code fields=} may lack the capacity, but then needs the other two. */
    private static int capacity(Node host, String resource) {
        Optional<Integer> capacity = number(host, resource + CAPACITY, 0);
        if (capacity.isPresent()) {
            return capacity.get();
        }
        Optional<Integer> allocated = number(host, resource + "_allocated", 0);
        Optional<Integer> available = available(host, resource);
        if (allocated.isPresent() != available.isPresent()) {
            throw JsonDocuments.place(host)
                    .fault(
                            "this host has no "
                                    + Texts.quote(resource + CAPACITY)
                                    + "; call list_hosts without fields=");
        }
        return Math.max(0, allocated.orElse(0) + available.orElse(0));
    }

    /** Where the two counts disagree, the one that leaves less free. */
    private static int busy(Node host, String resource) {
        int capacity = capacity(host, resource);
        return Math.max(
                number(host, resource + "_allocated", 0).orElse(0),
                capacity - available(host, resource).orElse(capacity));
    }

    /** It is negative on a host that is oversubscribed. */
    private static Optional<Integer> available(Node host, String resource) {
        return number(host, resource + "_available", -Worker.MAX_COUNT);
    }

    private static Optional<Integer> number(Node host, String key, int least) {
        // Counts that have been through a data frame end in ".0".
        return JsonDocuments.find(host, key)
                .map(
                        value ->
                                value.read(
                                        text ->
                                                Numbers.parse(
                                                        text.endsWith(".0")
                                                                ? text.substring(
                                                                        0, text.length() - 2)
                                                                : text,
                                                        least,
                                                        Worker.MAX_COUNT)));
    }
}
