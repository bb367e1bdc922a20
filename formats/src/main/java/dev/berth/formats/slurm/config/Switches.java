package dev.berth.formats.slurm.config;

import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Names;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.NetworkSwitch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tree of topology.conf. A block is read as a leaf switch. */
final class Switches {
    private static final int MAX_DEPTH = 64;

    private record Entry(Statement line, NetworkSwitch value) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Integer> heights = new HashMap<>();
    private final List<Flaw> flaws;
    private final Set<String> notes;

    Switches(List<Flaw> flaws, Set<String> notes) {
        this.flaws = flaws;
        this.notes = notes;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    void declare(Statement line) {
        String name =
                line.read(Names::checked, "SwitchName", "BlockName")
                        .orElseThrow(() -> line.fault("this switch has no name"));
        if (line.startsWith("BlockName")) {
            notes.add("Each block of topology.conf was read as a leaf switch.");
        }
        List<String> below = line.names("Switches");
        // scontrol also lists, for an upper switch, every node beneath it.
        List<String> hosts = below.isEmpty() ? line.names("Nodes") : List.of();
        if (entries.put(name, new Entry(line, new NetworkSwitch(name, hosts, below))) != null) {
            throw line.fault("the switch " + Texts.quote(name) + " is declared twice; remove one");
        }
    }

    Set<String> hosts() {
        Set<String> hosts = new LinkedHashSet<>();
        entries.values().forEach(entry -> hosts.addAll(entry.value.hosts()));
        return hosts;
    }

    void checkNames(Set<String> nodes) {
        for (Entry entry : entries.values()) {
            List<String> strangers =
                    entry.value.hosts().stream().filter(host -> !nodes.contains(host)).toList();
            if (!strangers.isEmpty()) {
                flaws.add(
                        new Flaw(
                                entry.line.place(),
                                false,
                                strangers,
                                "topology.conf lists a node that slurm.conf does not declare. If"
                                        + " the name is a slip, the node meant is on no switch.",
                                "correct or remove " + HostLists.compress(strangers)));
            }
        }
    }

    List<NetworkSwitch> finish() {
        List<NetworkSwitch> all = new ArrayList<>();
        for (Entry entry : entries.values()) {
            height(entry, 0);
            NetworkSwitch value = entry.value;
            List<String> below = value.switches().stream().filter(entries::containsKey).toList();
            if (below.size() < value.switches().size()) {
                flaws.add(
                        new Flaw(
                                entry.line.place(),
                                true,
                                List.of(),
                                "Switch "
                                        + value.name()
                                        + " lists a switch that is not declared, so Slurm does not"
                                        + " start.",
                                "declare it, or write: Switches=" + HostLists.compress(below)));
            }
            all.add(new NetworkSwitch(value.name(), value.hosts(), below));
        }
        return all;
    }

    private int height(Entry entry, int depth) {
        if (depth > MAX_DEPTH) {
            throw entry.line.fault(
                    "the switches form a loop, or a tree of over " + MAX_DEPTH + " levels");
        }
        Integer known = heights.get(entry.value.name());
        if (known != null) {
            return known;
        }
        int height = 0;
        for (String name : entry.value.switches()) {
            Entry below = entries.get(name);
            height = below == null ? height : Math.max(height, 1 + height(below, depth + 1));
        }
        heights.put(entry.value.name(), height);
        return height;
    }
}
