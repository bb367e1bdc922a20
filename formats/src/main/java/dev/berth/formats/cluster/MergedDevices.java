package dev.berth.formats.cluster;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.PciAddresses;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/** One host's devices and links, made from every file's word on them. */
final class MergedDevices {
    /** The attribute that holds what the system calls a NIC. */
    private static final String SYSTEM_NAME = "system_name";

    /** A maker's tool knows the name best, unless its table cut the name short. */
    private static final Comparator<DeviceSketch> BEST_MODEL =
            Comparator.comparing((DeviceSketch sketch) -> sketch.evidence != Evidence.DETECTED)
                    .thenComparing(sketch -> sketch.model.endsWith("..."))
                    .thenComparing(sketch -> sketch.index == null)
                    .thenComparing(sketch -> sketch.uuid.isEmpty());

    final List<Device> devices = new ArrayList<>();
    final List<Outage> outages = new ArrayList<>();
    final List<Inventory.Identity> identities = new ArrayList<>();
    final Set<String> busy = new LinkedHashSet<>();
    final Map<String, Long> busyShards = new HashMap<>();

    private final CoreLayout layout;
    private final Consumer<String> notes;
    private final boolean gpusWereDetected;
    private final Set<String> taken = new HashSet<>();
    private final Set<String> sliceNames = new HashSet<>();

    /** The devices that stand for each sketch: one, or a card's slices. */
    private final IdentityHashMap<DeviceSketch, List<String>> names = new IdentityHashMap<>();

    MergedDevices(List<MatchedDevice> matched, CoreLayout layout, Consumer<String> notes) {
        this.layout = layout;
        this.notes = notes;
        Map<String, List<MatchedDevice>> byKind = new LinkedHashMap<>();
        byKind.put(Device.GPU, new ArrayList<>());
        Map<MatchedDevice, List<MatchedDevice>> slices = new HashMap<>();
        for (MatchedDevice device : matched) {
            if (device.card == null) {
                byKind.computeIfAbsent(device.kind(), _ -> new ArrayList<>()).add(device);
            } else {
                slices.computeIfAbsent(device.card, _ -> new ArrayList<>()).add(device);
            }
        }
        gpusWereDetected =
                matched.stream()
                        .anyMatch(
                                one -> one.kind().equals(Device.GPU) && one.has(Evidence.DETECTED));
        byKind.values().forEach(ofKind -> addKind(ofKind, slices));
    }

    private void addKind(
            List<MatchedDevice> ofKind, Map<MatchedDevice, List<MatchedDevice>> slices) {
        ofKind.sort(Comparator.comparingInt(device -> device.index().orElse(Integer.MAX_VALUE)));
        int number = -1;
        for (MatchedDevice device : ofKind) {
            number = Math.max(number + 1, device.index().orElse(0));
            String name = newName(device, device.kind() + number);
            List<String> parts = new ArrayList<>();
            for (MatchedDevice slice : slices.getOrDefault(device, List.of())) {
                parts.add(newName(slice, name + "." + parts.size()));
                add(slice, parts.getLast());
            }
            if (parts.isEmpty()) {
                add(device, name);
            } else {
                sliceNames.addAll(parts);
                identities.add(new Inventory.Identity("", device.sketches));
                device.sketches.forEach(sketch -> names.put(sketch, parts));
            }
        }
    }

    private String newName(MatchedDevice device, String usual) {
        String wanted = device.text(sketch -> sketch.name);
        String base = Values.isName(wanted) ? wanted : usual;
        String name = base;
        for (int copy = 2; !taken.add("name " + name); copy++) {
            name = base + "-" + copy;
        }
        return name;
    }

    private void add(MatchedDevice matched, String name) {
        Place place = matched.first().place;
        if (!Values.isName(matched.kind())) {
            throw place.fault(Texts.quote(matched.kind()) + " cannot be a kind of device");
        }
        Device device = place.checked(() -> device(matched, name));
        if (!device.uuid().isEmpty() && !taken.add("UUID " + device.uuid())) {
            throw place.fault("two devices have the UUID " + Texts.shorten(device.uuid()));
        }
        devices.add(device);
        identities.add(new Inventory.Identity(name, matched.sketches));
        int shardsInUse = 0;
        String outage = null;
        for (DeviceSketch sketch : matched.sketches) {
            names.put(sketch, List.of(name));
            shardsInUse = Math.max(shardsInUse, Math.min(sketch.busyShards, device.shards()));
            outage = outage == null ? sketch.outage : outage;
        }
        if (matched.any(sketch -> sketch.busy)) {
            busy.add(name);
        } else if (shardsInUse > 0) {
            busyShards.put(name, (long) shardsInUse);
        }
        if (device.isGpu() && gpusWereDetected && !matched.has(Evidence.DETECTED)) {
            outage = "declared in " + place.file() + " but not detected";
            notes.accept("A GPU that is " + outage + " counts as out of service.");
        }
        if (outage != null) {
            outages.add(new Outage(name, outage));
        }
    }

    private Device device(MatchedDevice matched, String name) {
        MatchedDevice card = matched.card == null ? matched : matched.card;
        Device.Builder device =
                Device.builder(name, matched.kind())
                        .uuid(matched.text(sketch -> sketch.uuid))
                        .pciAddress(PciAddresses.normal(card.text(sketch -> sketch.pciAddress)))
                        .file(card.text(sketch -> sketch.file))
                        .dedicated(matched.any(sketch -> sketch.dedicated))
                        .onlyByType(matched.isSlice() || matched.any(sketch -> sketch.onlyByType));
        IdSet local = localCpus(card);
        device.cpus(local.isEmpty() ? localCpus(matched) : local);
        OptionalInt index = card.index();
        if (index.isPresent()
                && (matched.isSlice() || taken.add(matched.kind() + " " + index.getAsInt()))) {
            device.index(index.getAsInt());
        }
        String declaredType =
                matched.text(sketch -> sketch.evidence == Evidence.DECLARED ? sketch.type : "");
        device.type(declaredType.isEmpty() ? matched.text(sketch -> sketch.type) : declaredType);
        DeviceSketch named = null;
        for (DeviceSketch sketch : matched.sketches.reversed()) {
            if (!sketch.model.isEmpty()
                    && (named == null || BEST_MODEL.compare(sketch, named) <= 0)) {
                named = sketch;
            }
            if (sketch.memoryMib > 0) {
                device.memoryMib(sketch.memoryMib);
            }
            if (sketch.shards > 0 && sketch.kind.equals(Device.GPU)) {
                device.shards(sketch.shards);
            }
            if (!sketch.systemName.isEmpty()) {
                device.attribute(SYSTEM_NAME, new Attribute.Text(sketch.systemName));
            }
            sketch.attributes.forEach(device::attribute);
        }
        if (named != null && named.model.endsWith("...")) {
            notes.accept(
                    named.place.file()
                            + " cuts the cards' names short, so a type may not match; add the"
                            + " output of nvidia-smi -L.");
        }
        return device.model(named == null ? "" : named.model.strip()).build();
    }

    private IdSet localCpus(MatchedDevice device) {
        for (DeviceSketch sketch : device.sketches) {
            IdSet local = IdSet.EMPTY;
            if (!sketch.cpus.isEmpty()) {
                local =
                        layout.cores.isEmpty()
                                ? sketch.cpus
                                : sketch.cpus.intersection(layout.cpus);
            } else if (!sketch.logicalCores.isEmpty()) {
                local = layout.cpusOfCores(sketch.logicalCores);
                if (sketch.logicalCores.next(layout.cores.size()) >= 0) {
                    notes.accept(
                            sketch.place.file()
                                    + " puts a device beside cores that the host is not known to"
                                    + " have; those are left out.");
                }
            } else if (sketch.numaNode != null && layout.knowsNodes) {
                local = layout.cpusOfNode(sketch.numaNode);
            }
            if (!local.isEmpty()) {
                return local;
            }
        }
        return IdSet.EMPTY;
    }

    /** Every stated link. Of two words on one pair the later holds, so detected ones come last. */
    List<DeviceLink> links(List<HostSketch> ranked) {
        List<DeviceLink> links = new ArrayList<>();
        for (Evidence evidence : List.of(Evidence.DECLARED, Evidence.DETECTED)) {
            for (HostSketch sketch : ranked) {
                if (sketch.evidence == evidence) {
                    sketch.links.forEach(wire -> addLinks(wire, links));
                }
            }
        }
        return links;
    }

    private void addLinks(HostSketch.Wire wire, List<DeviceLink> links) {
        for (String first : names.getOrDefault(wire.first(), List.of())) {
            for (String second : names.getOrDefault(wire.second(), List.of())) {
                // Slices cannot use their cards' NVLinks.
                boolean sliced = sliceNames.contains(first) || sliceNames.contains(second);
                if (!first.equals(second)
                        && !(sliced && wire.link().isAtLeastAsCloseAs(Link.NV1))) {
                    links.add(new DeviceLink(first, second, wire.link()));
                }
            }
        }
    }
}
