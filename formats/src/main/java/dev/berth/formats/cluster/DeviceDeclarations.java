package dev.berth.formats.cluster;

import dev.berth.formats.inventory.PciAddresses;
import dev.berth.formats.text.Links;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.Outage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The entries of a host's configuration that change its discovered devices or add to them. */
final class DeviceDeclarations {
    private static final List<String> CHANGES =
            List.of("rename", "exclude", "type", "shards", "dedicated");
    private static final List<String> KEYS =
            Stream.concat(Stream.of("match", "add"), CHANGES.stream()).toList();
    private static final List<String> MATCH_KEYS = List.of("uuid", "pci_address", "name", "model");
    private static final int MAX_LISTED = 32;

    private record Change(
            Node match,
            List<Node> tests,
            Optional<Node> rename,
            boolean exclude,
            Optional<String> type,
            Optional<Integer> shards,
            Optional<Boolean> dedicated) {}

    private final List<Change> changes = new ArrayList<>();
    private final List<Node> additions = new ArrayList<>();

    DeviceDeclarations(List<Node> entries) {
        for (Node entry : entries) {
            if (changes.size() + additions.size() == Hardware.MAX_DEVICES) {
                throw entry.fault("too many entries; the limit is " + Hardware.MAX_DEVICES);
            }
            Fields fields = entry.fields(KEYS);
            Optional<Node> added = fields.optional("add");
            if (added.isEmpty()) {
                changes.add(change(entry, fields));
            } else if (entry.entries().size() > 1) {
                throw entry.fault("add stands alone; put all about the new device inside it");
            } else {
                additions.add(added.get());
            }
        }
        DeviceReader.devices(List.of(), additions, IdSet.EMPTY, new ArrayList<>());
    }

    private static Change change(Node entry, Fields fields) {
        Node match = fields.required("match", "{name: gpu0}");
        Fields keys = match.fields(MATCH_KEYS);
        List<Node> tests = MATCH_KEYS.stream().flatMap(key -> keys.optional(key).stream()).toList();
        if (tests.isEmpty() || tests.stream().anyMatch(test -> Values.text(test).isEmpty())) {
            throw match.fault("give a uuid, pci_address, name or model to match");
        }
        if (CHANGES.stream().allMatch(key -> fields.optional(key).isEmpty())) {
            throw entry.fault("this changes nothing; add one of " + String.join(", ", CHANGES));
        }
        fields.optional("rename").ifPresent(Values::name);
        return new Change(
                match,
                tests,
                fields.optional("rename"),
                fields.optional("exclude").map(Node::bool).orElse(false),
                fields.optional("type").map(Values::text),
                fields.optional("shards").map(node -> node.integer(0, DeviceReader.MAX_SHARDS)),
                fields.optional("dedicated").map(Node::bool));
    }

    /** Every match is against what was discovered. {@code outages} is brought up to date. */
    Hardware apply(Hardware found, List<Outage> outages) {
        List<Device> devices = new ArrayList<>(found.devices());
        for (Change change : changes) {
            for (Device device : matches(change, found.devices())) {
                int position = found.position(device.name());
                devices.set(position, changed(devices.get(position), change));
                if (change.exclude) {
                    exclude(device, found, change.match, outages);
                }
            }
        }
        for (Change change : changes) {
            change.rename.ifPresent(node -> checkUnique(node, devices));
        }
        UnaryOperator<String> renamed =
                name ->
                        found.device(name).isEmpty()
                                ? name
                                : devices.get(found.position(name)).name();
        outages.replaceAll(outage -> new Outage(renamed.apply(outage.device()), outage.reason()));
        Hardware.Builder builder =
                found.toBuilder()
                        .devices(DeviceReader.devices(devices, additions, found.cpus(), outages))
                        .links(Links.renamed(found.links(), renamed));
        return additions.isEmpty()
                ? builder.build()
                : Values.checked(additions.getLast(), builder::build);
    }

    private static void checkUnique(Node rename, List<Device> devices) {
        String name = Values.name(rename);
        if (devices.stream().filter(device -> device.name().equals(name)).count() > 1) {
            throw rename.fault(
                    "two devices would be named "
                            + name
                            + "; match one device, and give it a name of its own");
        }
    }

    /** A card takes its slices with it. */
    private static void exclude(Device device, Hardware found, Node match, List<Outage> outages) {
        for (Device each : found.devices()) {
            boolean slice =
                    isSlice(each)
                            && !isSlice(device)
                            && !device.pciAddress().isEmpty()
                            && each.pciAddress().equals(device.pciAddress());
            if (slice || each.equals(device)) {
                outages.removeIf(outage -> outage.device().equals(each.name()));
                outages.add(new Outage(each.name(), "excluded by " + match.place()));
            }
        }
    }

    private static Device changed(Device device, Change change) {
        if (change.shards.orElse(0) > 0 && !device.isGpu()) {
            throw change.match.fault(
                    "only a GPU can be cut into shards, and this matches " + device.name());
        }
        Device.Builder builder = device.toBuilder();
        change.rename.map(Values::name).ifPresent(builder::name);
        change.type.ifPresent(builder::type);
        change.shards.ifPresent(builder::shards);
        change.dedicated.ifPresent(builder::dedicated);
        return builder.build();
    }

    private static List<Device> matches(Change change, List<Device> devices) {
        List<Device> matches =
                devices.stream()
                        .filter(
                                device ->
                                        change.tests.stream()
                                                .allMatch(test -> passes(device, test)))
                        .toList();
        if (matches.isEmpty()) {
            throw change.match.fault(
                    "this matches no device. Mend or remove it, or load the device's driver; the"
                            + " host has "
                            + listed(devices));
        }
        return matches;
    }

    /** A slice shares its card's address, but is meant only if it is named. */
    private static boolean passes(Device device, Node test) {
        String wanted = Values.text(test);
        return switch (test.key()) {
            case "uuid" -> device.uuid().equalsIgnoreCase(wanted);
            case "name" -> device.name().equals(wanted);
            case "pci_address" ->
                    !isSlice(device)
                            && !device.pciAddress().isEmpty()
                            && PciAddresses.normal(device.pciAddress())
                                    .equals(PciAddresses.normal(wanted));
            default -> device.matchesType(wanted);
        };
    }

    private static boolean isSlice(Device device) {
        return device.uuid().startsWith("MIG-");
    }

    private static String listed(List<Device> devices) {
        if (devices.isEmpty()) {
            return "none";
        }
        return devices.stream()
                        .limit(MAX_LISTED)
                        .map(
                                device ->
                                        Stream.of(
                                                        device.name(),
                                                        device.label(),
                                                        device.pciAddress(),
                                                        device.uuid())
                                                .filter(part -> !part.isEmpty())
                                                .collect(Collectors.joining("  ", "\n  ", "")))
                        .collect(Collectors.joining("", "these:", ""))
                + (devices.size() > MAX_LISTED
                        ? "\n  and " + (devices.size() - MAX_LISTED) + " more"
                        : "");
    }
}
