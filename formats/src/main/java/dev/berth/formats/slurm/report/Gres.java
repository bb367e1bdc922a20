package dev.berth.formats.slurm.report;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;

/** A host's devices in Slurm's notation: {@code gpu:a100:8(S:0-1)}. */
final class Gres {
    static final String SHARD = "shard";

    private Gres() {}

    static String entry(String kind, String type, long count) {
        return kind + ":" + (type.isEmpty() ? "" : type + ":") + count;
    }

    /** All that the host has, and the sockets that it sits on. */
    static String installed(HostView host) {
        Hardware hardware = host.host().hardware();
        return entries(
                hardware,
                "(null)",
                true,
                _ -> 1,
                Device::shards,
                (alike, _) -> {
                    Set<Integer> sockets = new HashSet<>();
                    for (Core core : hardware.cores()) {
                        for (Device device : alike) {
                            if (device.cpus().intersects(core.cpus())) {
                                sockets.add(core.socket());
                            }
                        }
                    }
                    return sockets.isEmpty() ? "" : "(S:" + IdSet.copyOf(sockets) + ")";
                });
    }

    /** What is taken, and its positions among the devices of its kind. */
    static String used(HostView host) {
        return positioned(host.host().hardware(), host.taken(), Device.GPU + ":0", true);
    }

    /** What one job has on a host. */
    static String given(Hardware hardware, Resources resources) {
        return positioned(hardware, resources, "", false);
    }

    /** The devices that are out of service by themselves. */
    static String drained(HostView host) {
        Set<String> devices = new HashSet<>();
        host.outages().forEach(outage -> devices.add(outage.device()));
        return positioned(
                host.host().hardware(),
                new Resources(IdSet.EMPTY, Map.of(), 0, devices, Map.of()),
                "N/A",
                false);
    }

    /** What a job has on all of its hosts. */
    static String totals(Map<HostPlacement, Hardware> parts) {
        Map<List<String>, Long> totals = new LinkedHashMap<>();
        parts.forEach(
                (part, hardware) -> {
                    for (Device device : hardware.devices()) {
                        long shards = part.resources().shares().getOrDefault(device.name(), 0L);
                        if (part.resources().devices().contains(device.name())) {
                            totals.merge(List.of(device.kind(), type(device)), 1L, Long::sum);
                        } else if (shards > 0 && device.shards() > 0) {
                            totals.merge(List.of(SHARD, type(device)), shards, Long::sum);
                        }
                    }
                });
        StringJoiner entries = new StringJoiner(",");
        totals.forEach((key, count) -> entries.add(entry(key.getFirst(), key.getLast(), count)));
        return entries.toString();
    }

    private static String positioned(
            Hardware hardware, Resources taken, String none, boolean withUnused) {
        return entries(
                hardware,
                none,
                withUnused,
                device -> taken.devices().contains(device.name()) ? 1 : 0,
                device -> taken.shares().getOrDefault(device.name(), 0L),
                (alike, amount) -> {
                    Set<Integer> positions = new HashSet<>();
                    int position = 0;
                    for (Device device : hardware.devices()) {
                        if (device.kind().equals(alike.getFirst().kind())) {
                            if (amount.applyAsLong(device) > 0 && alike.contains(device)) {
                                positions.add(position);
                            }
                            position++;
                        }
                    }
                    return "(IDX:" + (positions.isEmpty() ? "N/A" : IdSet.copyOf(positions)) + ")";
                });
    }

    private static String entries(
            Hardware hardware,
            String none,
            boolean withUnused,
            ToLongFunction<Device> whole,
            ToLongFunction<Device> shards,
            BiFunction<List<Device>, ToLongFunction<Device>, String> detail) {
        StringJoiner entries = new StringJoiner(",").setEmptyValue(none);
        for (boolean sharded : new boolean[] {false, true}) {
            Map<List<String>, List<Device>> groups = new LinkedHashMap<>();
            for (Device device : hardware.devices()) {
                if (!sharded || device.shards() > 0) {
                    groups.computeIfAbsent(
                                    List.of(sharded ? SHARD : device.kind(), device.label()),
                                    _ -> new ArrayList<>())
                            .add(device);
                }
            }
            ToLongFunction<Device> amount = sharded ? shards : whole;
            groups.values()
                    .removeIf(alike -> !withUnused && alike.stream().mapToLong(amount).sum() == 0);
            groups.forEach(
                    (key, alike) ->
                            entries.add(
                                    entry(
                                                    key.getFirst(),
                                                    type(alike.getFirst()),
                                                    alike.stream().mapToLong(amount).sum())
                                            + detail.apply(alike, amount)));
        }
        return entries.toString();
    }

    /** One word that {@code --gres} takes back. */
    private static String type(Device device) {
        if (!device.type().isEmpty()) {
            return device.type();
        }
        StringBuilder word = new StringBuilder();
        for (int at = 0; at < device.model().length(); at++) {
            char next = device.model().charAt(at);
            word.append(
                    Character.isLetterOrDigit(next) || next == '-'
                            ? Character.toLowerCase(next)
                            : '_');
        }
        return word.toString();
    }
}
