package dev.berth.placement.view;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.NumaNode;
import dev.berth.placement.index.HostIndex;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.HostTable;
import dev.berth.placement.index.Network;
import dev.berth.placement.index.Topology;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** What every view of one cluster shares: the cluster, and its hosts when empty. */
record Ground(
        Cluster cluster,
        boolean nested,
        Map<String, Integer> positions,
        HostTable<HostView> emptyHosts,
        HostIndex emptyIndex) {

    /** Hardware less what tells one copy from another. */
    private record Wiring(
            List<Core> cores,
            List<NumaNode> numaNodes,
            OptionalLong diskMib,
            List<Device> devices,
            List<DeviceLink> links) {
        static Wiring of(Hardware hardware) {
            List<Device> devices = hardware.devices().stream().map(Device::anonymous).toList();
            return new Wiring(
                    hardware.cores(),
                    hardware.numaNodes(),
                    hardware.diskMib(),
                    devices,
                    hardware.links());
        }
    }

    /** Hosts with equal keys are of one kind. */
    private record KindKey(
            Topology topology,
            Resources capacity,
            String site,
            Set<String> features,
            long weight,
            List<Partition> partitions) {
        @Override
        public int hashCode() {
            // A partition's own hash would read all of its hosts.
            return Objects.hash(
                    topology,
                    capacity,
                    site,
                    features,
                    weight,
                    partitions.stream().map(Partition::name).toList());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof KindKey that
                    && topology.equals(that.topology)
                    && capacity.equals(that.capacity)
                    && site.equals(that.site)
                    && features.equals(that.features)
                    && weight == that.weight
                    && partitions.equals(that.partitions);
        }
    }

    /** Sorts a cluster's hosts into kinds, as they are added in order. */
    private static final class Builder {
        private final Cluster cluster;
        private final boolean nested;
        private final Map<String, Integer> positions;
        private final List<HostView> views = new ArrayList<>();
        private final List<HostKind> kindOfHost = new ArrayList<>();
        private final Map<KindKey, HostKind> kinds = new HashMap<>();

        Builder(Cluster cluster, boolean nested) {
            this.cluster = cluster;
            this.nested = nested;
            positions = HashMap.newHashMap(cluster.hosts().size());
        }

        HostKind kindOf(HostView view, Topology topology) {
            Host host = view.host();
            List<Partition> partitions =
                    cluster.partitions().stream()
                            .filter(partition -> partition.contains(host.name()))
                            .toList();
            return kinds.computeIfAbsent(
                    new KindKey(
                            topology,
                            view.capacity(),
                            host.site(),
                            host.features(),
                            host.weight(),
                            partitions),
                    _ -> newKind(kinds.size(), view, topology));
        }

        HostKind newKind(int id, HostView view, Topology topology) {
            return new HostKind(id, view.host(), topology, view.supply(topology), nested);
        }

        void add(HostView view, HostKind kind) {
            positions.put(view.name(), views.size());
            views.add(view);
            kindOfHost.add(kind);
        }

        Ground build() {
            return new Ground(
                    cluster,
                    nested,
                    positions,
                    HostTable.of(views),
                    HostIndex.of(kindOfHost, new Network(cluster.switches(), positions)));
        }
    }

    static Ground of(Cluster cluster) {
        return new Builder(Cluster.of(List.of()), false).build().changedTo(cluster);
    }

    /** As {@link #of}, but the hosts that stay as they were are not worked out again. */
    Ground changedTo(Cluster changed) {
        Map<Wiring, Topology> byWiring = new HashMap<>();
        Map<Hardware, Topology> byHardware = new HashMap<>();
        for (HostKind kind : emptyIndex.fixed().kinds()) {
            byWiring.putIfAbsent(Wiring.of(kind.topology().hardware()), kind.topology());
        }
        boolean kindsStay = !nested && changed.partitions().equals(cluster.partitions());
        Map<HostKind, HostKind> successors = new HashMap<>();
        Builder builder = new Builder(changed, false);
        for (Host host : changed.hosts()) {
            Integer before = kindsStay ? positions.get(host.name()) : null;
            HostView old = before == null ? null : emptyHosts.get(before);
            if (before != null && old != null && old.host().equals(host)) {
                builder.add(
                        old,
                        successors.computeIfAbsent(
                                emptyIndex.kind(before),
                                kind -> builder.kindOf(old, kind.topology())));
            } else {
                HostView view = HostView.empty(host);
                Topology topology =
                        byHardware.computeIfAbsent(
                                host.hardware(),
                                hardware ->
                                        byWiring.computeIfAbsent(
                                                Wiring.of(hardware), _ -> new Topology(hardware)));
                builder.add(view, builder.kindOf(view, topology));
            }
        }
        return builder.build();
    }

    static Ground nested(List<HostView> views, Function<Host, Topology> topology) {
        Builder builder =
                new Builder(Cluster.of(views.stream().map(HostView::host).toList()), true);
        views.forEach(view -> builder.add(view, builder.kindOf(view, topology.apply(view.host()))));
        return builder.build();
    }

    /** The same, with each host a kind of its own. */
    Ground hostByHost() {
        Builder builder = new Builder(cluster, nested);
        int position = 0;
        for (HostView view : emptyHosts.values()) {
            builder.add(
                    view, builder.newKind(position, view, emptyIndex.kind(position).topology()));
            position++;
        }
        return builder.build();
    }
}
