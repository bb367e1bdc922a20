package dev.berth.formats.cluster;

import dev.berth.formats.text.Sizes;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import tools.jackson.core.JsonGenerator;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Writes one host's entry. */
final class HostWriter {
    private final JsonGenerator json;
    private final KeyWriter keys;

    HostWriter(JsonGenerator json) {
        this.json = json;
        keys = new KeyWriter(json);
    }

    void write(HostView view) {
        Host host = view.host();
        Hardware hardware = host.hardware();
        keys.text("name", host.name());
        labels(host);
        cores(hardware.cores());
        hardware.memoryMib().ifPresent(mib -> keys.text("memory", Sizes.printMib(mib)));
        numaNodes(hardware);
        hardware.diskMib().ifPresent(mib -> keys.text("disk", Sizes.printMib(mib)));
        keys.objects("devices", hardware.devices(), device -> device(device, view.outages()));
        keys.objects(
                "links",
                hardware.links(),
                link -> {
                    JsonWriter.strings(json, "between", List.of(link.first(), link.second()));
                    keys.text("link", link.link().name());
                });
        system(host);
        outage("", view.outages());
        if (!view.taken().isEmpty()) {
            busy(view.taken(), hardware);
        }
    }

    void labels(Host host) {
        keys.text("site", host.site());
        if (!host.features().isEmpty()) {
            JsonWriter.strings(json, "features", host.features());
        }
        if (host.weight() != Host.DEFAULT_WEIGHT) {
            json.writeNumberProperty("weight", host.weight());
        }
    }

    void system(Host host) {
        if (!host.systemCpus().isEmpty() || host.systemMemoryMib() > 0) {
            json.writeObjectPropertyStart("system");
            keys.text("cpus", host.systemCpus().toString());
            keys.size("memory", host.systemMemoryMib());
            json.writeEndObject();
        }
    }

    private void cores(List<Core> cores) {
        if (cores.isEmpty()) {
            return;
        }
        List<Core> plain =
                cores.stream()
                        .map(core -> new Core(core.socket(), core.socket(), core.cpus()))
                        .toList();
        int sockets = (int) cores.stream().mapToInt(Core::socket).distinct().count();
        int threads = cores.getFirst().cpus().size();
        for (CpuNumbering numbering : CpuNumbering.values()) {
            if (numbering.cores(sockets, cores.size() / sockets, threads).equals(plain)) {
                keys.number("sockets", sockets);
                keys.number("cores_per_socket", cores.size() / sockets);
                keys.number("threads_per_core", threads);
                keys.text(
                        "cpu_numbering",
                        numbering == CpuNumbering.THREADS_LAST ? "" : numbering.word());
                return;
            }
        }
        keys.objects(
                "cores",
                cores,
                core -> {
                    json.writeNumberProperty("socket", core.socket());
                    keys.text("cpus", core.cpus().toString());
                });
    }

    private void numaNodes(Hardware hardware) {
        Hardware.Builder even = Hardware.builder().cores(hardware.cores());
        hardware.memoryMib().ifPresent(even::memoryMib);
        if (hardware.cores().stream().allMatch(core -> core.numaNode() == core.socket())
                && even.build().numaNodes().equals(hardware.numaNodes())) {
            return;
        }
        Map<Integer, IdSet> cpus = new TreeMap<>();
        Map<Integer, String> memory = new TreeMap<>();
        hardware.numaNodes()
                .forEach(node -> memory.put(node.id(), Sizes.printMib(node.memoryMib())));
        memory.keySet().forEach(id -> cpus.put(id, IdSet.EMPTY));
        hardware.cores().forEach(core -> cpus.merge(core.numaNode(), core.cpus(), IdSet::union));
        keys.objects(
                "numa_nodes",
                cpus.entrySet(),
                node -> {
                    json.writeNumberProperty("id", node.getKey());
                    keys.text("cpus", node.getValue().toString());
                    keys.text("memory", memory.getOrDefault(node.getKey(), ""));
                });
    }

    void device(Device device, List<Outage> outages) {
        keys.text("name", device.name());
        keys.text("kind", device.kind());
        keys.text("model", device.model());
        keys.text("type", device.type());
        keys.text("uuid", device.uuid());
        keys.text("pci_address", device.pciAddress());
        keys.text("file", device.file());
        device.index().ifPresent(index -> json.writeNumberProperty("index", index));
        keys.size("memory", device.memoryMib());
        Map<String, Attribute> attributes = new TreeMap<>(device.attributes());
        if (attributes.get(Device.CAPABILITY) instanceof Attribute.Decimal(double capability)) {
            json.writeNumberProperty("capability", capability);
            attributes.remove(Device.CAPABILITY);
        }
        keys.text("cpus", device.cpus().toString());
        keys.number("shards", device.shards());
        keys.truth("dedicated", device.dedicated());
        keys.truth("only_by_type", device.onlyByType());
        if (!attributes.isEmpty()) {
            json.writeObjectPropertyStart("attributes");
            attributes.forEach(this::attribute);
            json.writeEndObject();
        }
        outage(device.name(), outages);
    }

    private void attribute(String key, Attribute attribute) {
        switch (attribute) {
            case Attribute.Text(String value) -> json.writeStringProperty(key, value);
            case Attribute.Whole(long value) -> json.writeNumberProperty(key, value);
            case Attribute.Decimal(double value) -> json.writeNumberProperty(key, value);
            case Attribute.Truth(boolean value) -> json.writeBooleanProperty(key, value);
        }
    }

    void outage(String device, List<Outage> outages) {
        List<String> reasons =
                outages.stream()
                        .filter(outage -> outage.device().equals(device))
                        .map(Outage::reason)
                        .toList();
        if (!reasons.isEmpty()) {
            json.writeStringProperty("out_of_service", String.join("; ", reasons));
        }
    }

    private void busy(Resources taken, Hardware hardware) {
        json.writeObjectPropertyStart("busy");
        keys.text("cpus", taken.cpus().toString());
        Map<Integer, Long> spread = new TreeMap<>(hardware.spreadMemory(taken.memoryMib()));
        spread.values().removeIf(mib -> mib == 0);
        if (spread.equals(taken.memoryByNode())) {
            keys.size("memory", taken.memoryMib());
        } else {
            json.writeObjectPropertyStart("memory");
            taken.memoryByNode().forEach((node, mib) -> keys.size(node.toString(), mib));
            json.writeEndObject();
        }
        keys.size("disk", taken.diskMib());
        if (!taken.devices().isEmpty()) {
            JsonWriter.strings(json, "devices", taken.devices());
        }
        List<Device> cards =
                hardware.devices().stream()
                        .filter(card -> taken.shares().containsKey(card.name()))
                        .toList();
        shares("shards", cards.stream().filter(card -> card.shards() > 0).toList(), taken);
        shares("shares", cards.stream().filter(card -> card.shards() == 0).toList(), taken);
        json.writeEndObject();
    }

    private void shares(String key, List<Device> cards, Resources taken) {
        if (cards.isEmpty()) {
            return;
        }
        json.writeObjectPropertyStart(key);
        for (Device card : cards) {
            long units = Objects.requireNonNull(taken.shares().get(card.name()));
            if (card.shards() > 0) {
                keys.number(card.name(), units);
            } else {
                json.writeNumberProperty(card.name(), card.fraction(units));
            }
        }
        json.writeEndObject();
    }
}
