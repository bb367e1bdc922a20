package dev.berth.placement.proof;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Clusters of random machines, partly busy and partly out of service. */
final class RandomClusters {
    static final List<String> SITES = List.of("east", "west");
    static final List<String> FEATURES = List.of("a", "b", "c");

    private RandomClusters() {}

    static ClusterView next(Dice dice, Scale scale) {
        List<Host> hosts = new ArrayList<>();
        boolean weighted = dice.percent(25);
        for (int count = dice.between(scale.hosts() / 2 + 1, scale.hosts());
                hosts.size() < count; ) {
            Hardware hardware =
                    hosts.isEmpty() || dice.percent(50)
                            ? RandomHardware.next(dice, scale)
                            : dice.of(hosts).hardware();
            boolean keeps = dice.percent(8);
            hosts.add(
                    new Host(
                            "h" + hosts.size(),
                            SITES.get(dice.of(0, 0, 1)),
                            Set.copyOf(dice.some(FEATURES, 60)),
                            weighted ? dice.between(1, 3) : 1,
                            hardware,
                            keeps ? IdSet.of(hardware.cpus().first()) : IdSet.EMPTY,
                            keeps ? 2 : 0));
        }
        List<String> names = hosts.stream().map(Host::name).toList();
        ClusterView view =
                ClusterView.empty(
                        new Cluster(
                                hosts,
                                partitions(dice, names),
                                switches(dice, names),
                                settings(dice)));
        for (HostView host : view.hosts()) {
            view = view.with(failing(dice, busy(dice, host)));
        }
        return view;
    }

    private static List<Partition> partitions(Dice dice, List<String> names) {
        if (names.size() == 1 || dice.percent(85)) {
            return List.of();
        }
        return List.of(
                Partition.of("p0", Set.copyOf(dice.some(names, 70)), dice.percent(50)),
                Partition.of("p1", Set.copyOf(dice.some(names, 50)), false));
    }

    private static List<NetworkSwitch> switches(Dice dice, List<String> names) {
        if (names.size() == 1 || dice.percent(50)) {
            return List.of();
        }
        Map<String, List<String>> leaves = new TreeMap<>();
        for (String name : names) {
            leaves.computeIfAbsent(
                            "s" + dice.between(0, 1 + names.size() / 4), _ -> new ArrayList<>())
                    .add(name);
        }
        List<NetworkSwitch> switches = new ArrayList<>();
        leaves.forEach((name, hosts) -> switches.add(new NetworkSwitch(name, hosts, List.of())));
        switches.add(new NetworkSwitch("top", List.of(), List.copyOf(leaves.keySet())));
        return switches;
    }

    private static Settings settings(Dice dice) {
        Defaults defaults = Defaults.NONE;
        if (dice.percent(12)) {
            defaults =
                    new Defaults(
                            dice.percent(30)
                                    ? Request.of(
                                            new Requirement.Option(
                                                    Requirement.Option.Kind.ENFORCE_BINDING))
                                    : Request.EMPTY,
                            dice.of(0, 0, 2),
                            dice.percent(50),
                            dice.of(0, 0, 4),
                            dice.of(0, 0, 2),
                            dice.of(0, 0, 6),
                            dice.percent(50));
        }
        return new Settings(defaults, dice.percent(6) ? 1 : 0, dice.percent(4) ? 2 : 0);
    }

    private static HostView busy(Dice dice, HostView host) {
        int chance = dice.of(0, 0, 15, 35);
        Hardware hardware = host.host().hardware();
        Resources all = host.capacity();
        IdSet cpus =
                dice.some(hardware.cores(), chance).stream()
                        .map(Core::cpus)
                        .reduce(IdSet.EMPTY, IdSet::union);
        Map<Integer, Long> memory = new TreeMap<>();
        all.memoryByNode()
                .forEach((node, mib) -> memory.put(node, dice.percent(chance) ? mib / 2 : 0));
        Set<String> whole = new LinkedHashSet<>();
        Map<String, Long> shares = new TreeMap<>();
        for (Device device : dice.some(hardware.devices(), chance)) {
            if (device.isGpu() && dice.percent(30)) {
                shares.put(device.name(), device.shareUnits() * dice.between(2, 4) / 4);
            } else {
                whole.add(device.name());
            }
        }
        long disk = dice.percent(chance) ? all.diskMib() / 2 : 0;
        return host.take(new Resources(cpus.intersection(all.cpus()), memory, disk, whole, shares));
    }

    private static HostView failing(Dice dice, HostView host) {
        List<Outage> outages = new ArrayList<>();
        if (dice.percent(3)) {
            outages.add(Outage.ofHost("drained"));
        }
        for (Device device : dice.some(host.host().hardware().devices(), 2)) {
            outages.add(new Outage(device.name(), "off the bus"));
        }
        return host.withOutages(outages);
    }
}
