package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The lines of gres.conf, by the hosts that they are for. */
final class GresFile {
    private static final int MAX_LINES_PER_HOST = 2 * Hardware.MAX_DEVICES;
    private static final long MAX_USES = 10_000_000;

    private final Map<String, List<GresLine>> named = new LinkedHashMap<>();

    /** From files that the user gave for certain hosts. They replace the shared file there. */
    private final Map<String, List<GresLine>> own = new LinkedHashMap<>();

    private final List<GresLine> unnamed = new ArrayList<>();
    private final Map<String, Boolean> autoDetect = new HashMap<>();
    private final List<Flaw> flaws;
    private boolean autoDetectsAll;
    private boolean isGiven;
    private long uses;

    GresFile(List<Flaw> flaws) {
        this.flaws = flaws;
    }

    static boolean owns(Statement line) {
        return line.value("Name", "AutoDetect").isPresent()
                || (line.startsWith("NodeName") && line.value("File", "Type", "Count").isPresent());
    }

    /** Whether there is a gres.conf that is not for certain hosts alone. */
    boolean isGiven() {
        return isGiven;
    }

    void add(Statement statement, List<String> givenFor) {
        isGiven |= givenFor.isEmpty();
        List<String> hosts = statement.read(HostLists::expand, "NodeName").orElse(givenFor);
        Optional<Boolean> detects =
                statement.value("AutoDetect").map(v -> !v.equalsIgnoreCase("off"));
        if (detects.isPresent()) {
            hosts.forEach(host -> autoDetect.put(host, detects.get()));
            autoDetectsAll = hosts.isEmpty() ? detects.get() : autoDetectsAll;
        }
        if (statement.value("Name").isEmpty()) {
            if (detects.isEmpty()) {
                throw statement.fault("this line has no Name=, such as Name=gpu");
            }
            return;
        }
        GresLine line = GresLine.of(statement);
        if (hosts.isEmpty()) {
            append(unnamed, line);
        }
        for (String host : hosts) {
            append(
                    (givenFor.isEmpty() ? named : own)
                            .computeIfAbsent(host, _ -> new ArrayList<>()),
                    line);
        }
    }

    private void append(List<GresLine> lines, GresLine line) {
        if (lines.size() == MAX_LINES_PER_HOST || ++uses > MAX_USES) {
            throw line.statement()
                    .fault(
                            "too many lines; the limits are %d for a host and %d over all hosts"
                                    .formatted(MAX_LINES_PER_HOST, MAX_USES));
        }
        lines.add(line);
    }

    Set<String> names() {
        Set<String> names = new LinkedHashSet<>(named.keySet());
        names.addAll(own.keySet());
        return names;
    }

    List<GresLine> linesOf(String host, boolean takesUnnamed) {
        List<GresLine> lines = new ArrayList<>(takesUnnamed ? unnamed : List.of());
        lines.addAll(named.getOrDefault(host, List.of()));
        return own.getOrDefault(host, lines);
    }

    boolean autoDetects(String host) {
        return autoDetect.getOrDefault(host, autoDetectsAll);
    }

    void checkNames(Set<String> nodes) {
        Map<Place, List<String>> strangers = new LinkedHashMap<>();
        for (String host : names()) {
            if (!nodes.contains(host)) {
                strangers
                        .computeIfAbsent(
                                linesOf(host, false).getFirst().statement().place(),
                                _ -> new ArrayList<>())
                        .add(host);
            }
        }
        strangers.forEach(
                (place, hosts) ->
                        flaws.add(
                                new Flaw(
                                        place,
                                        false,
                                        hosts,
                                        "gres.conf has devices for a node that slurm.conf does not"
                                                + " declare, so nothing can schedule them.",
                                        "correct the name, or add to slurm.conf: NodeName="
                                                + HostLists.compress(hosts))));
    }
}
