package dev.berth.formats.cluster;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Setting;

import tools.jackson.core.JsonGenerator;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Writes a cluster file, as JSON, that reads back the same. What is unsaid is left out. */
public final class ClusterFileWriter {
    private final JsonGenerator json;

    private ClusterFileWriter(JsonGenerator json) {
        this.json = json;
    }

    /** The file, with a line to each host. What is taken is written as busy. */
    public static String write(ClusterView view) {
        String hosts =
                view.hosts().stream()
                        .map(
                                host ->
                                        JsonWriter.object(
                                                json -> new ClusterFileWriter(json).host(host)))
                        .collect(Collectors.joining(",\n"));
        String site = JsonWriter.object(json -> new ClusterFileWriter(json).site(view.cluster()));
        return "{\"hosts\":[\n"
                + hosts
                + "\n]"
                + (site.equals("{}") ? "" : ",\n")
                + site.substring(1)
                + "\n";
    }

    /**
     * The site's choices without its hardware, as the configuration of a controller whose hosts
     * discover their own.
     */
    public static String writeConfiguration(ClusterView view) {
        Map<String, List<HostView>> alike = new LinkedHashMap<>();
        for (HostView host : view.hosts()) {
            alike.computeIfAbsent(
                            JsonWriter.object(json -> new ClusterFileWriter(json).choices(host)),
                            _ -> new ArrayList<>())
                    .add(host);
        }
        return JsonWriter.object(
                json -> {
                    ClusterFileWriter writer = new ClusterFileWriter(json);
                    writer.objects(
                            "joined",
                            alike.values(),
                            hosts -> {
                                writer.text(
                                        "name",
                                        HostLists.compress(
                                                hosts.stream().map(HostView::name).toList()));
                                writer.choices(hosts.getFirst());
                            });
                    writer.site(view.cluster());
                });
    }

    private void choices(HostView view) {
        labels(view.host());
        system(view.host());
        List<Device> devices = view.host().hardware().devices();
        List<Device> cards =
                devices.stream().filter(device -> device.isGpu() && !device.onlyByType()).toList();
        // Discovery may number mixed cards otherwise than the file, and must not swap their types.
        boolean mixed = cards.stream().map(Device::type).distinct().count() > 1;
        Map<String, Device> declared = new LinkedHashMap<>();
        for (Device device : devices) {
            if (!device.isGpu() && !device.kind().equals("nic")) {
                declared.put(device.name(), device);
            } else if (cards.contains(device)
                    && (!device.type().isEmpty() || device.shards() > 0)) {
                declared.putIfAbsent(
                        mixed && !device.type().isEmpty() ? device.type() : device.name(), device);
            }
        }
        objects(
                "devices",
                declared.entrySet(),
                entry -> {
                    Device device = entry.getValue();
                    if (device.isGpu()) {
                        json.writeObjectPropertyStart("match");
                        text(
                                entry.getKey().equals(device.name()) ? "name" : "model",
                                entry.getKey());
                        json.writeEndObject();
                        text("type", device.type());
                        number("shards", device.shards());
                    } else {
                        json.writeObjectPropertyStart("add");
                        device(device, List.of());
                        json.writeEndObject();
                    }
                });
        outage("", view.outages());
    }

    private void labels(Host host) {
        text("site", host.site());
        if (!host.features().isEmpty()) {
            JsonWriter.strings(json, "features", host.features());
        }
        if (host.weight() != Host.DEFAULT_WEIGHT) {
            json.writeNumberProperty("weight", host.weight());
        }
    }

    private void system(Host host) {
        if (!host.systemCpus().isEmpty() || host.systemMemoryMib() > 0) {
            json.writeObjectPropertyStart("system");
            text("cpus", host.systemCpus().toString());
            size("memory", host.systemMemoryMib());
            json.writeEndObject();
        }
    }

    private void host(HostView view) {
        Host host = view.host();
        Hardware hardware = host.hardware();
        text("name", host.name());
        labels(host);
        cores(hardware.cores());
        hardware.memoryMib().ifPresent(mib -> text("memory", Sizes.printMib(mib)));
        numaNodes(hardware);
        hardware.diskMib().ifPresent(mib -> text("disk", Sizes.printMib(mib)));
        objects("devices", hardware.devices(), device -> device(device, view.outages()));
        objects(
                "links",
                hardware.links(),
                link -> {
                    JsonWriter.strings(json, "between", List.of(link.first(), link.second()));
                    text("link", link.link().name());
                });
        system(host);
        outage("", view.outages());
        if (!view.taken().isEmpty()) {
            busy(view.taken(), hardware);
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
                number("sockets", sockets);
                number("cores_per_socket", cores.size() / sockets);
                number("threads_per_core", threads);
                text(
                        "cpu_numbering",
                        numbering == CpuNumbering.THREADS_LAST ? "" : numbering.word());
                return;
            }
        }
        objects(
                "cores",
                cores,
                core -> {
                    json.writeNumberProperty("socket", core.socket());
                    text("cpus", core.cpus().toString());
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
        objects(
                "numa_nodes",
                cpus.entrySet(),
                node -> {
                    json.writeNumberProperty("id", node.getKey());
                    text("cpus", node.getValue().toString());
                    text("memory", memory.getOrDefault(node.getKey(), ""));
                });
    }

    private void device(Device device, List<Outage> outages) {
        text("name", device.name());
        text("kind", device.kind());
        text("model", device.model());
        text("type", device.type());
        text("uuid", device.uuid());
        text("pci_address", device.pciAddress());
        text("file", device.file());
        device.index().ifPresent(index -> json.writeNumberProperty("index", index));
        size("memory", device.memoryMib());
        Map<String, Attribute> attributes = new TreeMap<>(device.attributes());
        if (attributes.get(Device.CAPABILITY) instanceof Attribute.Decimal(double capability)) {
            json.writeNumberProperty("capability", capability);
            attributes.remove(Device.CAPABILITY);
        }
        text("cpus", device.cpus().toString());
        number("shards", device.shards());
        truth("dedicated", device.dedicated());
        truth("only_by_type", device.onlyByType());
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

    private void outage(String device, List<Outage> outages) {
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
        text("cpus", taken.cpus().toString());
        Map<Integer, Long> spread = new TreeMap<>(hardware.spreadMemory(taken.memoryMib()));
        spread.values().removeIf(mib -> mib == 0);
        if (spread.equals(taken.memoryByNode())) {
            size("memory", taken.memoryMib());
        } else {
            json.writeObjectPropertyStart("memory");
            taken.memoryByNode().forEach((node, mib) -> size(node.toString(), mib));
            json.writeEndObject();
        }
        size("disk", taken.diskMib());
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
                number(card.name(), units);
            } else {
                json.writeNumberProperty(card.name(), card.fraction(units));
            }
        }
        json.writeEndObject();
    }

    private void site(Cluster cluster) {
        objects("partitions", cluster.partitions(), this::partition);
        objects("switches", cluster.switches(), this::networkSwitch);
        Settings settings = cluster.settings();
        if (settings.equals(Settings.NONE)) {
            return;
        }
        json.writeObjectPropertyStart("settings");
        defaults(settings.defaults());
        text(
                "placement",
                settings.placement() == PlacementPolicy.BERTH ? "" : settings.placement().word());
        for (Setting<?> setting : Setting.ALL) {
            Optional.ofNullable(settings.carried().get(setting.name()))
                    .ifPresent(plain -> setting(setting, plain));
        }
        if (settings.cpusPerIdleGpu() > 0 || settings.memoryPerIdleGpuMib() > 0) {
            json.writeObjectPropertyStart("keep_per_idle_gpu");
            number("cpus", settings.cpusPerIdleGpu());
            size("memory", settings.memoryPerIdleGpuMib());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void partition(Partition partition) {
        text("name", partition.name());
        text("hosts", HostLists.compress(partition.hosts()));
        truth("default", partition.isDefault());
        text("default_time", partition.defaultTime().map(Durations::print).orElse(""));
        text("max_time", partition.maxTime().map(Durations::print).orElse(""));
        Partition.Limits limits = partition.limits();
        number("min_hosts", limits.minHosts() > 1 ? limits.minHosts() : 0);
        number("max_hosts", limits.maxHosts() < Cluster.MAX_HOSTS ? limits.maxHosts() : 0);
        size("max_memory", limits.maxMemoryMib());
        truth("closed", limits.closed());
        defaults(partition.defaults());
    }

    private void networkSwitch(NetworkSwitch networkSwitch) {
        text("name", networkSwitch.name());
        text("hosts", HostLists.compress(networkSwitch.hosts()));
        text("switches", HostLists.compress(networkSwitch.switches()));
    }

    private void setting(Setting<?> setting, String plain) {
        if (setting.kind() == Setting.Kind.NUMBER || setting.kind() == Setting.Kind.SWITCH) {
            json.writeName(setting.name()).writeRawValue(plain);
        } else {
            text(setting.name(), SettingText.write(setting, plain));
        }
    }

    private void defaults(Defaults defaults) {
        if (defaults.equals(Defaults.NONE)) {
            return;
        }
        json.writeObjectPropertyStart("defaults");
        text("flags", RequestFlags.print(defaults.added()));
        number("cpus_per_gpu", defaults.cpusPerGpu());
        truth("proportional_cpus", defaults.proportionalCpus());
        size("memory_per_gpu", defaults.memoryPerGpuMib());
        size("memory_per_cpu", defaults.memoryPerCpuMib());
        size("memory_per_host", defaults.memoryPerHostMib());
        truth("proportional_memory", defaults.proportionalMemory());
        json.writeEndObject();
    }

    private <T> void objects(String key, Collection<T> items, Consumer<T> properties) {
        if (!items.isEmpty()) {
            JsonWriter.objects(json, key, items, properties);
        }
    }

    private void text(String key, String value) {
        if (!value.isEmpty()) {
            json.writeStringProperty(key, value);
        }
    }

    private void number(String key, long value) {
        if (value != 0) {
            json.writeNumberProperty(key, value);
        }
    }

    private void size(String key, long mib) {
        text(key, mib == 0 ? "" : Sizes.printMib(mib));
    }

    private void truth(String key, boolean value) {
        if (value) {
            json.writeBooleanProperty(key, true);
        }
    }
}
