package dev.berth.formats.amd;

import dev.berth.formats.inventory.JsonDocuments;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.tree.Node;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON of both tools. */
final class AmdJson {
    private static final Pattern CARD = Pattern.compile("card(\\d+)");
    private static final Pattern PAIR =
            Pattern.compile("\\(Topology\\) (.*) between DRM devices (\\d+) and (\\d+)");

    private AmdJson() {}

    static void read(Source source, Report report) {
        Node root = JsonDocuments.read(source);
        Optional<Node> list =
                root.isList() ? Optional.of(root) : JsonDocuments.find(root, "gpu_data");
        if (list.isPresent()) {
            list.get().list().forEach(gpu -> amdSmi(gpu, report));
        } else if (JsonDocuments.find(root, "gpu").isPresent()) {
            amdSmi(root, report);
        } else {
            rocmSmi(root, report);
        }
    }

    private static void rocmSmi(Node root, Report report) {
        for (Node entry : root.entries()) {
            Matcher name = CARD.matcher(entry.key());
            if (name.matches()) {
                Place place = JsonDocuments.place(entry);
                facts(entry, "", report.card(Report.index(name.group(1), place), place));
            }
        }
        boolean linksOnly = report.isEmpty();
        for (Node entry : JsonDocuments.find(root, "system").map(Node::entries).orElse(List.of())) {
            Matcher pair = PAIR.matcher(entry.key());
            if (pair.matches()) {
                Place place = JsonDocuments.place(entry);
                int first = Report.index(pair.group(2), place);
                int second = Report.index(pair.group(3), place);
                if (linksOnly) {
                    report.card(first, place);
                    report.card(second, place);
                }
                report.route(first, second, Route.Fact.of(pair.group(1)), entry.text(), place);
            }
        }
    }

    private static void amdSmi(Node gpu, Report report) {
        int index = number(gpu);
        facts(gpu, "", report.card(index, JsonDocuments.place(gpu)));
        for (Node link : JsonDocuments.find(gpu, "links").map(Node::list).orElse(List.of())) {
            int other = number(link);
            for (Node fact : link.entries()) {
                if (fact.isScalar()) {
                    report.route(
                            index,
                            other,
                            Route.Fact.of(fact.key()),
                            fact.text(),
                            JsonDocuments.place(fact));
                }
            }
        }
    }

    private static int number(Node gpu) {
        return Report.index(JsonDocuments.require(gpu, "gpu").text(), JsonDocuments.place(gpu));
    }

    private static void facts(Node map, String prefix, Card card) {
        for (Node entry : map.entries()) {
            String key = prefix + entry.key();
            if (entry.isScalar()) {
                card.put(key, entry.text(), JsonDocuments.place(entry));
            } else if (entry.isMap() && prefix.isEmpty()) {
                facts(entry, key + ".", card);
            } else if (entry.isMap()) {
                JsonDocuments.find(entry, "value")
                        .filter(value -> value.isScalar() && !value.text().equals("N/A"))
                        .map(value -> value.text() + " " + JsonDocuments.text(entry, "unit"))
                        .ifPresent(amount -> card.put(key, amount, JsonDocuments.place(entry)));
            }
        }
    }
}
