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
import dev.berth.placement.index.IntMap;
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
import java.util.function.IntFunction;

/** What every view of one cluster shares: the cluster, and its hosts when empty. */
record Ground(
        Cluster cluster,
        boolean nested,
        Map<String, Integer> positions,
        IntMap<HostView> emptyHosts,
        HostIndex emptyIndex) {

    /** Hardware less what tells one copy from another. */
    private record Wiring(
            List<Core> cores,
            List<NumaNode> numaNodes,
            OptionalLong diskMib,
            List<Device> devices,
            List<DeviceLink> links) {
        static Wiring of(Hardware hardware) {
            List<Device> devices =
                    hardware.devices().stream()
                            .map(device -> device.toBuilder().uuid("").pciAddress("").build())
                            .toList();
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

    static Ground of(Cluster cluster) {
        Map<Wiring, Topology> byWiring = new HashMap<>();
        Map<Hardware, Topology> byHardware = new HashMap<>();
        Function<Host, Topology> topology =
                host ->
                        byHardware.computeIfAbsent(
                                host.hardware(),
                                hardware ->
                                        byWiring.computeIfAbsent(
                                                Wiring.of(hardware), _ -> new Topology(hardware)));
        return of(
                cluster,
                false,
                cluster.hosts().stream().map(HostView::empty).toList(),
                topology,
                true);
    }

    static Ground nested(List<HostView> views, Function<Host, Topology> topology) {
        return of(
                Cluster.of(views.stream().map(HostView::host).toList()),
                true,
                views,
                topology,
                true);
    }

    /** The same, with each host a kind of its own. */
    Ground hostByHost() {
        return of(
                cluster,
                nested,
                emptyHosts.values(),
                host ->
                        emptyIndex
                                .kind(Objects.requireNonNull(positions.get(host.name())))
                                .topology(),
                false);
    }

    private static Ground of(
            Cluster cluster,
            boolean nested,
            List<HostView> views,
            Function<Host, Topology> topologies,
            boolean merge) {
        Map<String, Integer> positions = new HashMap<>();
        IntMap<HostView> hosts = IntMap.empty();
        Map<KindKey, HostKind> kinds = new HashMap<>();
        List<HostKind> kindOfHost = new ArrayList<>();
        for (HostView view : views) {
            Host host = view.host();
            int position = positions.size();
            positions.put(host.name(), position);
            hosts = hosts.put(position, view);
            Topology topology = topologies.apply(host);
            IntFunction<HostKind> newKind =
                    id -> new HostKind(id, host, topology, view.supply(topology), nested);
            List<Partition> partitions =
                    cluster.partitions().stream()
                            .filter(partition -> partition.contains(host.name()))
                            .toList();
            KindKey key =
                    new KindKey(
                            topology,
                            view.capacity(),
                            host.site(),
                            host.features(),
                            host.weight(),
                            partitions);
            kindOfHost.add(
                    merge
                            ? kinds.computeIfAbsent(key, _ -> newKind.apply(kinds.size()))
                            : newKind.apply(position));
        }
        return new Ground(
                cluster,
                nested,
                positions,
                hosts,
                HostIndex.of(kindOfHost, new Network(cluster.switches(), positions)));
    }
}
