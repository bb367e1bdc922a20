package dev.berth.formats.cluster;

import dev.berth.formats.cluster.ClusterDraft.Entry;
import dev.berth.formats.slurm.Constraints;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One entry of {@code hosts}, laid over what earlier files said of the host. */
final class HostReader {
    static final List<String> KEYS =
            List.of(
                    "name",
                    "site",
                    "features",
                    "weight",
                    "sockets",
                    "cores_per_socket",
                    "threads_per_core",
                    "cpu_numbering",
                    "cores",
                    "numa_nodes",
                    "memory",
                    "disk",
                    "devices",
                    "links",
                    "system",
                    "out_of_service",
                    "busy");
    private static final List<String> SYSTEM_KEYS = List.of("cpus", "memory");
    private static final List<String> BUSY_KEYS =
            List.of("cpus", "memory", "disk", "devices", "shards", "shares");

    private final Node entry;
    private final Fields fields;
    private final Entry earlier;
    private final ClusterDraft draft;
    private final List<Outage> outages;

    HostReader(Node entry, Entry earlier, ClusterDraft draft) {
        this.entry = entry;
        this.fields = entry.fields(KEYS);
        this.earlier = earlier;
        this.draft = draft;
        this.outages = new ArrayList<>(earlier.outages());
    }

    /** Why something is out of service; empty if the value is a plain "false". */
    static Optional<String> reason(Node node) {
        String text = Values.text(node);
        return switch (node.isQuoted() ? "" : text.toLowerCase(Locale.ROOT)) {
            case "false", "no" -> Optional.empty();
            case "true", "yes" -> Optional.of("");
            default -> Optional.of(text);
        };
    }

    Entry read() {
        Hardware hardware = draft.share(hardware());
        Host host = withChoices(earlier.host().withHardware(hardware), fields);
        fields.optional("out_of_service")
                .ifPresent(
                        node -> {
                            outages.removeIf(Outage::isWholeHost);
                            reason(node).map(Outage::ofHost).ifPresent(outages::add);
                        });
        outages.sort(Comparator.comparing(outage -> !outage.isWholeHost()));
        Resources busy =
                fields.optional("busy")
                        .map(node -> busy(node.fields(BUSY_KEYS), hardware))
                        .orElse(earlier.busy());
        return new Entry(host, busy, List.copyOf(outages));
    }

    /** The host with the keys that are the site's choice: site, features, weight and system. */
    static Host withChoices(Host earlier, Fields fields) {
        Host host = earlier;
        Hardware hardware = host.hardware();
        host = fields.optional("site").map(HostReader::site).map(host::withSite).orElse(host);
        host =
                fields.optional("features")
                        .map(HostReader::features)
                        .map(host::withFeatures)
                        .orElse(host);
        host =
                host.withWeight(
                        fields.optional("weight")
                                .map(node -> (long) node.integer(0, Integer.MAX_VALUE))
                                .orElse(host.weight()));
        Optional<Fields> system = fields.optional("system").map(node -> node.fields(SYSTEM_KEYS));
        if (system.isPresent()) {
            host =
                    host.keepingForSystem(
                            cpus(system.get(), hardware),
                            amount(system.get(), "memory", hardware.memoryMib()));
        }
        return host;
    }

    private Hardware hardware() {
        Hardware before = earlier.host().hardware();
        Hardware.Builder builder = before.toBuilder();
        IdSet cpus = ProcessorReader.read(fields, before, builder);
        fields.optional("disk").map(Values::size).ifPresent(builder::diskMib);
        Optional<Node> listed = fields.optional("devices");
        if (listed.isPresent()) {
            outages.removeIf(outage -> !outage.isWholeHost());
            builder.links(List.of());
        }
        List<Device> devices =
                listed.map(node -> DeviceReader.devices(node, cpus, outages))
                        .orElse(before.devices());
        builder.devices(devices);
        fields.optional("links")
                .ifPresent(node -> builder.links(DeviceReader.links(node, devices)));
        return Values.checked(entry, builder::build);
    }

    private static String site(Node node) {
        String site = Values.text(node);
        if (site.contains(",") || !Texts.printable(site).equals(site)) {
            throw node.fault(
                    Texts.quote(site) + " cannot be given to --site; use one line without commas");
        }
        return site;
    }

    private static Set<String> features(Node list) {
        Set<String> features = new HashSet<>();
        for (Node node : list.oneOrMore()) {
            for (String part : Values.text(node).split(",", -1)) {
                if (!Constraints.isFeatureName(part.strip())) {
                    throw node.fault(
                            Texts.quote(part)
                                    + " cannot be asked for in --constraint; use one word without &"
                                    + " | * ! or brackets");
                }
                features.add(part.strip());
            }
        }
        return features;
    }

    private static Resources busy(Fields busy, Hardware hardware) {
        Set<String> whole = new LinkedHashSet<>();
        for (Node name : busy.optional("devices").map(Node::oneOrMore).orElse(List.of())) {
            whole.add(Values.device(name, name.text(), hardware.devices()).name());
        }
        Map<String, Long> shares = new HashMap<>();
        for (String key : List.of("shards", "shares")) {
            for (Node node : busy.optional(key).map(Node::entries).orElse(List.of())) {
                Device card = Values.device(node, node.key(), hardware.devices());
                long units = key.equals("shards") ? shards(node, card) : share(node, card);
                if (whole.contains(card.name()) || shares.put(card.name(), units) != null) {
                    throw node.fault("this card is already listed as busy; keep one of the two");
                }
            }
        }
        return new Resources(
                hardware.wholeCores(cpus(busy, hardware)),
                busyMemory(busy, hardware),
                amount(busy, "disk", hardware.diskMib()),
                whole,
                shares);
    }

    private static long shards(Node node, Device card) {
        if (card.shards() == 0) {
            throw node.fault(
                    "this card has no shards; give it some, or write shares: {"
                            + card.name()
                            + ": 0.5}");
        }
        return node.integer(0, card.shards());
    }

    private static long share(Node node, Device card) {
        double fraction = Values.decimal(node, "0.25");
        if (!card.isGpu() || fraction < 0 || fraction > 1) {
            throw node.fault("a share is a fraction of a GPU, from 0 to 1");
        }
        return Math.round(fraction * card.shareUnits());
    }

    private static Map<Integer, Long> busyMemory(Fields busy, Hardware hardware) {
        Optional<Node> byNode = busy.optional("memory").filter(Node::isMap);
        if (byNode.isEmpty()) {
            return hardware.spreadMemory(amount(busy, "memory", hardware.memoryMib()));
        }
        Map<Integer, Long> memory = new HashMap<>();
        for (Node node : byNode.get().entries()) {
            NumaNode numaNode =
                    hardware.numaNodes().stream()
                            .filter(
                                    candidate ->
                                            Integer.toString(candidate.id()).equals(node.key()))
                            .findFirst()
                            .orElseThrow(() -> node.fault("the host has no such NUMA node"));
            memory.put(numaNode.id(), within(node, OptionalLong.of(numaNode.memoryMib())));
        }
        return memory;
    }

    private static IdSet cpus(Fields part, Hardware hardware) {
        Optional<Node> node = part.optional("cpus");
        if (node.isPresent() && hardware.cores().isEmpty()) {
            throw node.get().fault("the host's cores are not described; add cores_per_socket");
        }
        return node.map(cpus -> Values.cpus(cpus, hardware.cpus())).orElse(IdSet.EMPTY);
    }

    private static long amount(Fields part, String key, OptionalLong all) {
        return part.optional(key).map(node -> within(node, all)).orElse(0L);
    }

    private static long within(Node node, OptionalLong all) {
        long size = Values.size(node);
        if (all.isEmpty()) {
            throw node.fault(
                    "the host does not say how much it has; give it a " + node.key() + " key too");
        }
        if (size > all.getAsLong()) {
            throw node.fault(
                    Sizes.printMib(size)
                            + " is more than the "
                            + Sizes.printMib(all.getAsLong())
                            + " that there is");
        }
        return size;
    }
}
