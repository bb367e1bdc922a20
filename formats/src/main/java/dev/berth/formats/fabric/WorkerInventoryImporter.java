package dev.berth.formats.fabric;

import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.JsonDocuments;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.tree.Node;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the operators' JSON inventory of a site's workers. */
public final class WorkerInventoryImporter implements Importer {
    /** What every shared card in FABRIC's site models has. */
    private static final int VIRTUAL_FUNCTIONS = 127;

    private static final Pattern START =
            Pattern.compile("(?m)^[ \\t]*+\\{\\s*+\"(?:DataPlane|Nodes|PTP|Storage|P4)\"\\s*+:");
    private static final Pattern CATALOGUE =
            Pattern.compile(
                    "\\s*+\\[\\s*+\\{\\s*+\"Model\"[^{}]*\"Type\"\\s*+:\\s*+\"(?:GPU|S\\w+NIC|NVME|FPGA)\"");

    @Override
    public String format() {
        return "a FABRIC worker inventory";
    }

    @Override
    public boolean recognises(String text) {
        String head = text.substring(0, Math.min(text.length(), 4096));
        return START.matcher(head).find() || CATALOGUE.matcher(head).lookingAt();
    }

    @Override
    public void read(Source source, Survey survey) {
        Worker.refuseHostList(source);
        Node root = JsonDocuments.read(source);
        if (root.isList()) {
            throw source.at(0)
                    .fault(
                            "this is FABRIC's catalogue of components, which lists no hosts; give"
                                    + " the output of fablib.list_hosts(output=\"json\") instead");
        }
        List<Node> nodes = JsonDocuments.require(root, "Nodes").list();
        if (nodes.isEmpty()) {
            throw source.at(0).fault("this inventory lists no workers");
        }
        for (Node node : nodes) {
            Worker worker =
                    new Worker(
                            JsonDocuments.require(node, "Name").text(),
                            JsonDocuments.place(node),
                            survey);
            Node model = JsonDocuments.require(node, "Model");
            worker.cores(count(model, "Core"), count(model, "CPU"), 0);
            worker.memory(gib(model, "RAM"), 0);
            worker.disk(gib(model, "Disk"), 0);
            components(
                    JsonDocuments.find(node, "Components").map(Node::list).orElse(List.of()),
                    worker,
                    survey);
            worker.finish();
        }
    }

    private static void components(List<Node> components, Worker worker, Survey survey) {
        Map<String, List<Node>> portsByCard = new LinkedHashMap<>();
        for (Node component : components) {
            String type = JsonDocuments.require(component, "Type").text();
            if (type.equals("EthernetCardPF")) {
                String address = JsonDocuments.require(component, "BDF").text();
                portsByCard
                        .computeIfAbsent(
                                address.replaceFirst("\\.\\w+$", ""), _ -> new ArrayList<>())
                        .add(component);
            } else if (type.matches("(?i)GPU|NVMe|FPGA")) {
                add(type.toLowerCase(Locale.ROOT), component, worker);
            }
        }
        for (List<Node> ports : portsByCard.values()) {
            if (ports.size() > 1) {
                add(
                        Device.NIC,
                        ports.stream()
                                .min(Comparator.comparing(port -> JsonDocuments.text(port, "BDF")))
                                .orElseThrow(),
                        worker);
            } else {
                worker.add(
                        Component.SHARED_NIC,
                        VIRTUAL_FUNCTIONS,
                        0,
                        "",
                        JsonDocuments.place(ports.getFirst()));
                survey.note(
                        "A worker inventory does not mark shared NICs: a card with one listed port is taken as shared, with %d virtual functions."
                                .formatted(VIRTUAL_FUNCTIONS));
            }
        }
    }

    private static void add(String kind, Node component, Worker worker) {
        worker.add(
                Component.of(kind, JsonDocuments.text(component, "Model")),
                1,
                0,
                JsonDocuments.text(component, "BDF"),
                JsonDocuments.place(component));
    }

    private static int count(Node model, String key) {
        return JsonDocuments.find(model, key)
                .map(value -> value.integer(0, Worker.MAX_COUNT))
                .orElse(0);
    }

    private static long gib(Node model, String key) {
        return JsonDocuments.find(model, key)
                .map(value -> value.read(text -> Sizes.parseMib(text.replace(" ", "")) / 1024))
                .orElse(0L);
    }
}
