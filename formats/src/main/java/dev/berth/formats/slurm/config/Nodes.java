package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** The nodes that slurm.conf declares and that scontrol shows. */
final class Nodes {
    private static final Pattern OUT_OF_SERVICE =
            Pattern.compile(
                    "(?<!POWER_|POWERED_|POWERING_)DOWN|DRAIN|FAIL|FUTURE|MAINT|INVAL|ERROR"
                            + "|NOT_RESPONDING|\\*");

    final Map<String, NodeLine> declared = new LinkedHashMap<>();
    final Map<String, NodeLine> reported = new LinkedHashMap<>();

    private final Map<String, String> outages = new HashMap<>();
    private final List<Flaw> flaws;
    private List<Statement.Setting> defaults = List.of();

    Nodes(List<Flaw> flaws) {
        this.flaws = flaws;
    }

    void declare(Statement written) {
        Statement line = written.over(defaults);
        NodeLine node = NodeLine.of(written, line, false);
        if (line.value("NodeName").orElse("").equalsIgnoreCase("DEFAULT")) {
            defaults = line.settings();
            return;
        }
        List<String> again = new ArrayList<>();
        String outage = outage(line);
        for (String name : names(line, "NodeName", declared.size())) {
            if (declared.putIfAbsent(name, node) != null) {
                again.add(name);
            } else if (!outage.isEmpty()) {
                outages.put(name, outage);
            }
        }
        if (!again.isEmpty()) {
            Place first =
                    Objects.requireNonNull(declared.get(again.getFirst())).statement().place();
            flaws.add(
                    new Flaw(
                            line.place(),
                            true,
                            again,
                            "A node is declared twice, so Slurm does not start. The first"
                                    + " declaration, at "
                                    + first
                                    + ", was used.",
                            "take " + HostLists.compress(again) + " off this line"));
        }
    }

    void report(Statement record) {
        NodeLine node = NodeLine.of(record, record, true);
        names(record, "NodeName", reported.size()).forEach(name -> reported.put(name, node));
    }

    void down(Statement line) {
        String outage = outage(line.value("State").isEmpty() ? line.with("State", "DOWN") : line);
        if (!outage.isEmpty()) {
            names(line, "DownNodes", outages.size()).forEach(name -> outages.put(name, outage));
        }
    }

    private static List<String> names(Statement line, String key, int soFar) {
        List<String> names = line.read(HostLists::expand, key).orElse(List.of());
        if (names.isEmpty()) {
            throw line.fault(key + "= names no node");
        }
        if (soFar + names.size() > Cluster.MAX_HOSTS) {
            throw line.fault("too many hosts; the limit is " + Cluster.MAX_HOSTS);
        }
        return names;
    }

    Set<String> names() {
        Set<String> names = new LinkedHashSet<>(declared.keySet());
        names.addAll(reported.keySet());
        return names;
    }

    /** What Slurm shows now beats the state that a node was declared to start in. */
    String outage(String name) {
        NodeLine report = reported.get(name);
        return report == null ? outages.getOrDefault(name, "") : outage(report.statement());
    }

    private static String outage(Statement line) {
        String state =
                (line.value("State").orElse("")
                                + line.value("StateFlags").map("+"::concat).orElse(""))
                        .toUpperCase(Locale.ROOT)
                        .replace(',', '+');
        return OUT_OF_SERVICE.matcher(state).find()
                ? state + " in Slurm" + line.value("Reason").map(": "::concat).orElse("")
                : "";
    }
}
