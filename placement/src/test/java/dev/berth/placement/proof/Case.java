package dev.berth.placement.proof;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.List;

/** A cluster and a request. The seed and scale make it again. */
record Case(long seed, ClusterView view, Request request) {
    static Case of(long seed, Scale scale) {
        Dice dice = new Dice(seed);
        ClusterView view = RandomClusters.next(dice, scale);
        return new Case(seed, view, RandomRequests.next(dice, scale, view.cluster()));
    }

    Case with(Request other) {
        return new Case(seed, view, other);
    }

    Case with(ClusterView other) {
        return new Case(seed, other, request);
    }

    /** The cases that have one clause or one host less, or one host idle. */
    List<Case> simpler() {
        List<Case> cases = new ArrayList<>();
        for (Clause clause : request.clauses()) {
            cases.add(with(new Request(without(request.clauses(), clause))));
        }
        Cluster cluster = view.cluster();
        if (!cluster.settings().equals(Settings.NONE)) {
            cases.add(with(view.on(cluster.withSettings(Settings.NONE))));
        }
        for (HostView host : view.hosts()) {
            if (cluster.hosts().size() > 1) {
                cases.add(with(view.on(cluster.withHosts(without(cluster.hosts(), host.host())))));
            }
            if (!host.equals(host.emptied())) {
                cases.add(with(view.with(host.emptied())));
            }
        }
        return cases;
    }

    static <T> List<T> without(List<T> items, T item) {
        return items.stream().filter(other -> !other.equals(item)).toList();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("seed " + seed + "\n");
        text.append("request ").append(request.shape().requirements()).append('\n');
        Cluster cluster = view.cluster();
        if (!cluster.settings().equals(Settings.NONE)) {
            text.append(cluster.settings()).append('\n');
        }
        cluster.switches().forEach(each -> text.append(each).append('\n'));
        cluster.partitions()
                .forEach(
                        each ->
                                text.append(
                                        "partition %s %s default=%s\n"
                                                .formatted(
                                                        each.name(),
                                                        each.hosts(),
                                                        each.isDefault())));
        view.hosts().forEach(host -> describe(host, text));
        return text.toString();
    }

    private static void describe(HostView view, StringBuilder text) {
        Host host = view.host();
        Hardware hardware = host.hardware();
        Resources free = view.free();
        text.append(
                "%s site=%s %s weight=%d memory=%s of %s disk=%d %s\n  cores"
                        .formatted(
                                host.name(),
                                host.site(),
                                host.features(),
                                host.weight(),
                                free.memoryByNode(),
                                view.capacity().memoryByNode(),
                                free.diskMib(),
                                view.outages()));
        for (Core core : hardware.cores()) {
            String state =
                    !view.capacity().cpus().containsAll(core.cpus())
                            ? " system"
                            : free.cpus().containsAll(core.cpus()) ? "" : " busy";
            text.append(
                    " [%s s%d n%d%s]"
                            .formatted(core.cpus(), core.socket(), core.numaNode(), state));
        }
        for (Device device : hardware.devices()) {
            text.append(
                    "\n  %s '%s' %dM shards=%d cpus=%s free=%.2f%s "
                            .formatted(
                                    device.name(),
                                    device.model(),
                                    device.memoryMib(),
                                    device.shards(),
                                    device.cpus(),
                                    device.fraction(view.freeUnits(device)),
                                    device.onlyByType() ? " onlyByType" : ""));
            for (Device other : hardware.devices()) {
                text.append(' ')
                        .append(
                                other.equals(device)
                                        ? "X"
                                        : hardware.link(device.name(), other.name()));
            }
        }
        text.append('\n');
    }
}
