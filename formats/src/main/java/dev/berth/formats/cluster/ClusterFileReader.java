package dev.berth.formats.cluster;

import dev.berth.formats.cluster.ClusterDraft.Entry;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.placement.cluster.Cluster;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds one cluster file to a draft. */
final class ClusterFileReader {
    private static final List<String> KEYS = List.of("hosts", "partitions", "switches", "settings");

    private final Source source;
    private final ClusterDraft draft;
    private final Map<String, String> placesOfHosts = new HashMap<>();
    private final List<Node> unnamed = new ArrayList<>();
    private @Nullable Described previous;

    private record Described(Node node, Entry entry) {}

    ClusterFileReader(Source source, ClusterDraft draft) {
        this.source = source;
        this.draft = draft;
    }

    void read() {
        Node root =
                Trees.read(source.text(), source.name(), "hosts", this::readHosts)
                        .orElseThrow(
                                () ->
                                        source.at(0)
                                                .fault(
                                                        "the file is empty; expected YAML or JSON"
                                                                + " that starts with hosts:, as in"
                                                                + " examples/lab.yaml"));
        if (!root.isMap()) {
            throw ClusterSources.unknownFormat(source);
        }
        for (Node entry : root.entries()) {
            if (HostReader.KEYS.contains(entry.key())) {
                throw entry.fault("this describes a host; indent it under an entry of hosts:");
            }
        }
        Fields fields = root.fields(KEYS);
        fields.list("hosts").forEach(this::readHosts);
        readUnnamed();
        new SiteReader(draft).read(fields);
    }

    private void readHosts(Node entry) {
        Optional<Node> name = entry.fields(HostReader.KEYS).optional("name");
        if (name.isEmpty()) {
            unnamed.add(entry);
            return;
        }
        if (!source.hosts().isEmpty()) {
            throw name.get().fault("this file names its own hosts; give it without HOSTLIST=");
        }
        List<String> names = Values.hostNames(name.get());
        for (String each : names) {
            String earlier = placesOfHosts.put(each, name.get().place());
            if (earlier != null) {
                throw name.get()
                        .fault(
                                each
                                        + " is already described at "
                                        + earlier
                                        + "; rename or remove one");
            }
        }
        describe(names, entry);
    }

    private void readUnnamed() {
        if (unnamed.isEmpty()) {
            return;
        }
        Node entry = unnamed.getFirst();
        if (unnamed.size() > 1 || !placesOfHosts.isEmpty()) {
            throw entry.fault("name is missing; add name: gpu01");
        }
        if (!source.hosts().isEmpty()) {
            describe(source.hosts(), entry);
            return;
        }
        draft.unnamedHosts.add(
                () -> {
                    if (draft.hosts.size() > 1) {
                        throw entry.fault(
                                "name is missing, and the cluster has several hosts; add one, or"
                                        + " give the file as HOSTLIST=FILE");
                    }
                    describe(
                            draft.hosts.isEmpty()
                                    ? List.of(draft.blank.host().name())
                                    : List.copyOf(draft.hosts.keySet()),
                            entry);
                });
    }

    private void describe(List<String> names, Node node) {
        IdentityHashMap<Entry, Entry> byEarlier = new IdentityHashMap<>();
        for (String name : names) {
            Entry entry =
                    byEarlier.computeIfAbsent(
                            draft.hosts.getOrDefault(name, draft.blank),
                            earlier -> readEntry(node, earlier));
            draft.hosts.put(
                    name, new Entry(entry.host().withName(name), entry.busy(), entry.outages()));
        }
        if (draft.hosts.size() > Cluster.MAX_HOSTS) {
            throw node.fault("too many hosts; the limit is " + Cluster.MAX_HOSTS);
        }
    }

    /** Generated files list thousands of hosts that differ only in name. Those are read once. */
    private Entry readEntry(Node node, Entry earlier) {
        if (!earlier.equals(Entry.BLANK)) {
            return new HostReader(node, earlier, draft).read();
        }
        if (previous == null || !differOnlyInName(previous.node.entries(), node.entries())) {
            previous = new Described(node, new HostReader(node, earlier, draft).read());
        }
        return previous.entry;
    }

    private static boolean differOnlyInName(List<Node> first, List<Node> second) {
        boolean alike = first.size() == second.size();
        for (int at = 0; alike && at < first.size(); at++) {
            Node one = first.get(at);
            Node other = second.get(at);
            alike =
                    one.saysTheSameAs(other)
                            || (one.key().equals("name") && other.key().equals("name"));
        }
        return alike;
    }
}
