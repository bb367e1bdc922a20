package dev.berth.kubernetes.nodes;

import dev.berth.kubernetes.claims.DeviceId;
import dev.berth.kubernetes.claims.Devices;
import dev.berth.kubernetes.claims.Offer;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Outage;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A node's devices under Berth's names: GPUs, then NICs, then the rest, each in natural order. */
record NodeDevices(List<Device> devices, Map<String, Offer> offers, List<Outage> outages) {
    /** Stands for the devices past a host's limit. No driver can use the name. */
    private static final Device REST = Device.builder("left_out", "other").build();

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private record Entry(Offer offer, String sortKey, Optional<String> trouble) {
        Device device() {
            return offer.device();
        }

        int rank() {
            return device().isGpu() ? 0 : device().isNic() ? 1 : 2;
        }
    }

    static NodeDevices of(List<ResourceSlice> slices) {
        List<Entry> all = entries(PooledDevice.in(slices));
        Set<String> kept = withinLimits(all);
        List<Device> devices = new ArrayList<>();
        Map<String, Offer> offers = new LinkedHashMap<>();
        List<Outage> outages = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        for (Entry entry : all) {
            String name = entry.device().name();
            if (kept.contains(name)) {
                devices.add(entry.device());
                offers.put(name, entry.offer());
                entry.trouble().ifPresent(reason -> outages.add(new Outage(name, reason)));
            } else {
                leftOut.add(name);
            }
        }
        if (!leftOut.isEmpty()) {
            devices.add(REST);
            outages.add(
                    new Outage(
                            REST.name(),
                            "%d more of the node's devices, such as %s: a host may have %d GPUs and %d devices"
                                    .formatted(
                                            leftOut.size(),
                                            leftOut.getFirst(),
                                            Hardware.MAX_GPUS,
                                            Hardware.MAX_DEVICES)));
        }
        return new NodeDevices(devices, Collections.unmodifiableMap(offers), outages);
    }

    private static List<Entry> entries(List<PooledDevice> published) {
        Map<String, Integer> uses = new HashMap<>();
        for (PooledDevice device : published) {
            spellings(device.id()).forEach(name -> uses.merge(name, 1, Integer::sum));
        }
        List<Entry> entries = new ArrayList<>();
        for (PooledDevice device : published) {
            List<String> names = spellings(device.id());
            entries.add(
                    entry(
                            device,
                            names.stream()
                                    .filter(name -> uses.getOrDefault(name, 0) == 1)
                                    .findFirst()
                                    .orElse(names.getLast())));
        }
        entries.sort(
                Comparator.comparingInt(Entry::rank)
                        .thenComparing(Entry::sortKey)
                        .thenComparing(entry -> entry.device().name()));
        return entries;
    }

    /** A device is known by the shortest of these that no other on the node has. */
    private static List<String> spellings(DeviceId id) {
        return List.of(
                id.device(),
                id.driver() + "/" + id.device(),
                id.driver() + "/" + id.pool() + "/" + id.device());
    }

    private static Entry entry(PooledDevice published, String name) {
        // A number's length goes before it, so that gpu-2 sorts before gpu-10.
        String sortKey =
                DIGITS.matcher(name)
                        .replaceAll(
                                digits ->
                                        "%03d%s"
                                                .formatted(
                                                        digits.group().length(), digits.group()));
        try {
            Device device = Devices.read(published.id().driver(), published.source());
            return new Entry(
                    new Offer(published.id(), device.toBuilder().name(name).build()),
                    sortKey,
                    published.trouble());
        } catch (IllegalArgumentException | ArithmeticException unreadable) {
            return new Entry(
                    new Offer(published.id(), Device.builder(name, REST.kind()).build()),
                    sortKey,
                    Optional.of("Berth cannot read it: " + unreadable.getMessage()));
        }
    }

    /** The names of as many as a host may have, leaving room for the stand-in if it is needed. */
    private static Set<String> withinLimits(List<Entry> all) {
        long gpus = all.stream().filter(entry -> entry.device().isGpu()).count();
        boolean allFit = all.size() <= Hardware.MAX_DEVICES && gpus <= Hardware.MAX_GPUS;
        int room = allFit ? all.size() : Hardware.MAX_DEVICES - 1;
        int roomForGpus = Hardware.MAX_GPUS;
        Set<String> kept = new HashSet<>();
        for (Entry entry : all) {
            if (kept.size() < room && (!entry.device().isGpu() || roomForGpus-- > 0)) {
                kept.add(entry.device().name());
            }
        }
        return kept;
    }
}
