package dev.berth.formats.cluster;

import dev.berth.formats.text.Links;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A host's devices and the links between them. */
final class DeviceReader {
    private static final List<String> KEYS =
            List.of(
                    "kind",
                    "model",
                    "memory",
                    "capability",
                    "cpus",
                    "shards",
                    "count",
                    "name",
                    "type",
                    "uuid",
                    "pci_address",
                    "file",
                    "index",
                    "dedicated",
                    "only_by_type",
                    "attributes",
                    "out_of_service");
    private static final List<String> LINK_KEYS = List.of("between", "link");
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,18}");
    static final int MAX_SHARDS = 1_000_000;

    private DeviceReader() {}

    /** The devices; those that are out of service are also added to {@code outages}. */
    static List<Device> devices(Node list, IdSet cpus, List<Outage> outages) {
        return devices(List.of(), list.list(), cpus, outages);
    }

    /** The devices that a host has already, and after them those of the entries. */
    static List<Device> devices(
            List<Device> earlier, List<Node> entries, IdSet cpus, List<Outage> outages) {
        List<Device> devices = new ArrayList<>(earlier);
        Map<String, Integer> countsByKind = new HashMap<>();
        Set<String> identities = new HashSet<>();
        for (Device device : earlier) {
            countsByKind.merge(device.kind(), 1, Integer::sum);
            identities.addAll(identities(device));
        }
        for (Node entry : entries) {
            Fields fields = entry.fields(KEYS);
            String kind = Values.name(fields.required("kind", "gpu")).toLowerCase(Locale.ROOT);
            int count =
                    fields.optional("count")
                            .map(node -> node.integer(1, Hardware.MAX_DEVICES))
                            .orElse(1);
            for (int copy = 0; copy < count; copy++) {
                int order = countsByKind.merge(kind, 1, Integer::sum) - 1;
                String name = fields.optional("name").map(Values::name).orElse(kind + order);
                Device device = Values.checked(entry, () -> device(fields, name, kind, cpus));
                for (String identity : identities(device)) {
                    if (!identities.add(identity)) {
                        throw entry.fault(
                                "two devices have the "
                                        + Texts.shorten(identity)
                                        + "; each needs its own");
                    }
                }
                fields.optional("out_of_service")
                        .flatMap(HostReader::reason)
                        .ifPresent(reason -> outages.add(new Outage(name, reason)));
                devices.add(device);
            }
            if (devices.size() > Hardware.MAX_DEVICES) {
                throw entry.fault(
                        "too many devices; the limit is " + Hardware.MAX_DEVICES + " a host");
            }
        }
        return devices;
    }

    /** An entry links every two of its devices. Where entries overlap, the smaller one holds. */
    static List<DeviceLink> links(Node list, List<Device> devices) {
        record Stated(DeviceLink link, Node entry, int size) {}
        Map<List<String>, Stated> byPair = new HashMap<>();
        for (Node entry : list.list()) {
            Fields fields = entry.fields(LINK_KEYS);
            Link link = fields.required("link", "PIX").read(Links::parse);
            Node between = fields.required("between", "[gpu0, gpu1]");
            List<String> names = new ArrayList<>();
            for (Node name : between.list()) {
                names.add(Values.device(name, name.text(), devices).name());
            }
            if (names.size() < 2 || new HashSet<>(names).size() < names.size()) {
                throw between.fault("name two or more different devices, as in [gpu0, gpu1]");
            }
            names.sort(null);
            for (int second = 1; second < names.size(); second++) {
                for (int first = 0; first < second; first++) {
                    List<String> pair = List.of(names.get(first), names.get(second));
                    Stated earlier = byPair.get(pair);
                    if (earlier == null || earlier.size > names.size()) {
                        byPair.put(
                                pair,
                                new Stated(
                                        new DeviceLink(pair.getFirst(), pair.getLast(), link),
                                        entry,
                                        names.size()));
                    } else if (earlier.size == names.size() && earlier.link.link() != link) {
                        throw entry.fault(
                                String.join(" and ", pair)
                                        + " are already linked by "
                                        + earlier.link.link()
                                        + " at "
                                        + earlier.entry.place()
                                        + "; keep one");
                    }
                }
            }
        }
        return byPair.values().stream().map(Stated::link).toList();
    }

    private static Device device(Fields fields, String name, String kind, IdSet cpus) {
        Device.Builder builder = Device.builder(name, kind);
        fields.optional("model").map(Values::text).ifPresent(builder::model);
        fields.optional("type").map(Values::text).ifPresent(builder::type);
        fields.optional("uuid").map(Values::text).ifPresent(builder::uuid);
        fields.optional("pci_address").map(Values::text).ifPresent(builder::pciAddress);
        fields.optional("file").map(Values::text).ifPresent(builder::file);
        fields.optional("index").ifPresent(node -> builder.index(node.integer(0, IdSet.MAX_ID)));
        fields.optional("memory").map(Values::size).ifPresent(builder::memoryMib);
        fields.optional("cpus").ifPresent(node -> builder.cpus(Values.cpus(node, cpus)));
        fields.optional("shards").ifPresent(node -> builder.shards(node.integer(0, MAX_SHARDS)));
        fields.optional("dedicated").map(Node::bool).ifPresent(builder::dedicated);
        fields.optional("only_by_type").map(Node::bool).ifPresent(builder::onlyByType);
        for (Node entry : fields.optional("attributes").map(Node::entries).orElse(List.of())) {
            builder.attribute(entry.key(), attribute(entry));
        }
        fields.optional("capability")
                .ifPresent(
                        node ->
                                builder.attribute(
                                        Device.CAPABILITY,
                                        new Attribute.Decimal(Values.decimal(node, "8.6"))));
        Device device = builder.build();
        if (device.shards() > 0 && !device.isGpu()) {
            throw fields.required("shards", "8").fault("only a GPU can be cut into shards");
        }
        return device;
    }

    private static Attribute attribute(Node node) {
        String text = Values.text(node);
        if (node.isQuoted()) {
            return new Attribute.Text(text);
        }
        if (WHOLE.matcher(text).matches()) {
            return new Attribute.Whole(Long.parseLong(text));
        }
        if (Values.isDecimal(text)) {
            return new Attribute.Decimal(Double.parseDouble(text));
        }
        boolean truth = text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
        return truth ? new Attribute.Truth(node.bool()) : new Attribute.Text(text);
    }

    private static List<String> identities(Device device) {
        List<String> identities = new ArrayList<>(List.of("name " + device.name()));
        if (!device.uuid().isEmpty()) {
            identities.add("UUID " + device.uuid());
        }
        // The slices of one card share its index.
        if (device.index().isPresent() && !device.onlyByType()) {
            identities.add(device.kind() + " index " + device.index().getAsInt());
        }
        return identities;
    }
}
