package dev.berth.formats.cluster;

import dev.berth.formats.cluster.ClusterDraft.Entry;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.slurm.Constraints;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Makes one host of its sketches. What is detected beats what is declared. */
final class HostMerger {
    /** A merged host, which still has a stand-in for a name. */
    record Merged(Entry entry, Inventory.Account account, Set<String> notes) {}

    private record ShapeKey(HostSketch.Shape shape, Set<IdSet> affinities) {}

    private record HardwareKey(
            CoreLayout layout,
            List<NumaNode> nodes,
            Optional<Long> memoryMib,
            Optional<Long> diskMib,
            List<Device> devices,
            List<DeviceLink> links) {}

    // A report of thousands of hosts has a sketch for each, but few kinds of hardware.
    private final Map<ShapeKey, CoreLayout> layouts = new HashMap<>();
    private final Map<HardwareKey, Hardware> built = new HashMap<>();

    Merged merge(List<HostSketch> sketches) {
        sketches.forEach(HostMerger::checkFeatures);
        List<HostSketch> ranked = sketches.size() == 1 ? sketches : DeviceMatcher.ranked(sketches);
        Place place = ranked.getFirst().place;
        Set<String> notes = new LinkedHashSet<>();
        List<MatchedDevice> matched = DeviceMatcher.match(ranked, notes::add);
        CoreLayout layout = layout(ranked, matched);
        if (!layout.note.isEmpty()) {
            notes.add(layout.note);
        }
        MergedDevices devices = new MergedDevices(matched, layout, notes::add);
        noteUnlistedGpus(ranked, matched, notes);
        Hardware hardware = place.checked(() -> hardware(ranked, layout, devices));
        Host host = place.checked(() -> host(ranked, layout, hardware));
        List<Outage> outages = new ArrayList<>();
        first(ranked, sketch -> sketch.outage).map(Outage::ofHost).ifPresent(outages::add);
        outages.addAll(devices.outages);
        Resources busy = place.checked(() -> busy(ranked, layout, host, devices, notes));
        return new Merged(
                new Entry(host, busy, List.copyOf(outages)),
                new Inventory.Account(sketches, devices.identities),
                notes);
    }

    private static void checkFeatures(HostSketch sketch) {
        for (String feature : sketch.features) {
            if (!Constraints.isFeatureName(feature)) {
                throw sketch.place.fault(
                        Texts.quote(feature)
                                + " cannot be a feature; use one word without & | * ! or brackets");
            }
        }
    }

    private CoreLayout layout(List<HostSketch> ranked, List<MatchedDevice> matched) {
        for (HostSketch sketch : ranked) {
            if (!sketch.cores.isEmpty()) {
                return new CoreLayout(sketch.cores, true, "");
            }
        }
        Map<IdSet, Integer> affinities = new LinkedHashMap<>();
        boolean everyGpuHasSome = true;
        for (MatchedDevice device : matched) {
            for (DeviceSketch sketch : device.sketches) {
                if (!sketch.cpus.isEmpty()) {
                    affinities.merge(
                            sketch.cpus, sketch.numaNode == null ? -1 : sketch.numaNode, Math::max);
                }
            }
            if (device.kind().equals(Device.GPU) && !device.isSlice()) {
                everyGpuHasSome &= device.any(sketch -> !sketch.cpus.isEmpty());
            }
        }
        for (HostSketch sketch : ranked) {
            if (sketch.shape != null) {
                return layouts.computeIfAbsent(
                        new ShapeKey(sketch.shape, affinities.keySet()),
                        key ->
                                sketch.place.checked(
                                        () -> CoreLayout.of(key.shape(), key.affinities())));
            }
        }
        return affinities.isEmpty() || !everyGpuHasSome
                ? CoreLayout.UNSAID
                : ranked.getFirst().place.checked(() -> CoreLayout.around(affinities));
    }

    private static void noteUnlistedGpus(
            List<HostSketch> ranked, List<MatchedDevice> matched, Set<String> notes) {
        if (ranked.size() == 1) {
            return;
        }
        List<MatchedDevice> detected =
                matched.stream()
                        .filter(one -> one.kind().equals(Device.GPU) && !one.isSlice())
                        .filter(one -> one.has(Evidence.DETECTED))
                        .toList();
        for (HostSketch sketch : ranked) {
            long listed =
                    sketch.devices.stream()
                            .filter(one -> one.kind.equals(Device.GPU) && one.parent == null)
                            .count();
            if (listed > 0 && listed < detected.size()) {
                notes.add(
                        "%s has only %d of the %d GPUs that were detected. All of them are used."
                                .formatted(sketch.place.file(), listed, detected.size()));
            }
        }
    }

    private Hardware hardware(List<HostSketch> ranked, CoreLayout layout, MergedDevices devices) {
        List<NumaNode> nodes = List.of();
        Long memory = null;
        for (HostSketch sketch : ranked) {
            long inNodes = sketch.numaNodes.stream().mapToLong(NumaNode::memoryMib).sum();
            if (inNodes > 0 || sketch.memoryMib != null) {
                Set<Integer> ids =
                        sketch.numaNodes.stream().map(NumaNode::id).collect(Collectors.toSet());
                if (inNodes > 0
                        && layout.cores.stream().allMatch(core -> ids.contains(core.numaNode()))) {
                    nodes = sketch.numaNodes;
                } else {
                    memory = Objects.requireNonNullElse(sketch.memoryMib, inNodes);
                }
                break;
            }
        }
        return built.computeIfAbsent(
                new HardwareKey(
                        layout,
                        nodes,
                        Optional.ofNullable(memory),
                        first(ranked, sketch -> sketch.diskMib),
                        devices.devices,
                        devices.links(ranked)),
                key -> {
                    Hardware.Builder builder =
                            Hardware.builder()
                                    .cores(key.layout().cores)
                                    .numaNodes(key.nodes())
                                    .devices(key.devices())
                                    .links(key.links());
                    key.memoryMib().ifPresent(builder::memoryMib);
                    key.diskMib().ifPresent(builder::diskMib);
                    return builder.build();
                });
    }

    private static Host host(List<HostSketch> ranked, CoreLayout layout, Hardware hardware) {
        Set<String> features = new HashSet<>();
        IdSet systemCpus = IdSet.EMPTY;
        for (HostSketch sketch : ranked.reversed()) {
            features.addAll(sketch.features);
            if (!sketch.systemLogicalCpus.isEmpty()) {
                systemCpus = layout.cpusOfThreads(sketch.systemLogicalCpus);
            } else if (sketch.systemCoreCount > 0) {
                systemCpus = layout.lastCores(sketch.systemCoreCount);
            }
        }
        return new Host(
                Entry.BLANK.host().name(),
                first(ranked, sketch -> sketch.site.isEmpty() ? null : sketch.site).orElse(""),
                features,
                first(ranked, sketch -> sketch.weight).orElse(Host.DEFAULT_WEIGHT),
                hardware,
                systemCpus,
                most(ranked, sketch -> sketch.systemMemoryMib, hardware.memoryMib().orElse(0)));
    }

    private static Resources busy(
            List<HostSketch> ranked,
            CoreLayout layout,
            Host host,
            MergedDevices devices,
            Set<String> notes) {
        Hardware hardware = host.hardware();
        int cpus = (int) most(ranked, sketch -> sketch.busyCpuCount, layout.cpus.size());
        IdSet near = IdSet.EMPTY;
        for (Device device : devices.devices) {
            if (devices.busy.contains(device.name())
                    || devices.busyShards.containsKey(device.name())) {
                near = near.union(device.cpus());
            }
        }
        if (cpus > 0 && cpus < layout.cpus.size()) {
            notes.add(
                    "The files say how many CPUs are in use but not which. Those beside busy"
                            + " devices are taken first, then the lowest.");
        }
        long memory = most(ranked, sketch -> sketch.busyMemoryMib, hardware.memoryMib().orElse(0));
        return new Resources(
                cpus == 0 ? IdSet.EMPTY : layout.someCores(cpus, near, host.systemCpus()),
                memory == 0 ? Map.of() : hardware.spreadMemory(memory),
                most(ranked, sketch -> sketch.busyDiskMib, hardware.diskMib().orElse(0)),
                devices.busy,
                devices.busyShards);
    }

    private static <T> Optional<T> first(
            List<HostSketch> ranked, Function<HostSketch, @Nullable T> field) {
        for (HostSketch sketch : ranked) {
            T value = field.apply(sketch);
            if (value != null) {
                return Optional.of(value);
            }
        }
        return Optional.empty();
    }

    private static long most(
            List<HostSketch> ranked, ToLongFunction<HostSketch> field, long limit) {
        long most = 0;
        for (HostSketch sketch : ranked) {
            most = Math.max(most, field.applyAsLong(sketch));
        }
        return Math.min(most, limit);
    }
}
