package dev.berth.kubernetes;

import com.google.common.base.Strings;

import dev.berth.controller.Desk;
import dev.berth.kubernetes.claims.DeviceId;
import dev.berth.kubernetes.nodes.NodeHost;
import dev.berth.kubernetes.nodes.NodeReader;
import dev.berth.kubernetes.nodes.PodSizes;
import dev.berth.kubernetes.nodes.Size;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Member;
import dev.berth.scheduler.Nodes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.informers.cache.Cache;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the scheduler told of the nodes, and of what others use on them. Thread-safe. */
final class NodeBook {
    private static final Logger LOG = LoggerFactory.getLogger(NodeBook.class);
    private static final long MIB = 1 << 20;

    /** The nodes that are hosts, and each different device that they have. */
    record Stock(Map<String, NodeHost> hosts, Set<Device> devices) {}

    private final Desk desk;
    private final Mirror mirror;
    private final Owners owners;
    private final Pending unread = new Pending();
    private final Pending untold = new Pending();
    private final Map<DeviceId, String> nodeOfDevice = new ConcurrentHashMap<>();
    private final Set<String> namesakes = new HashSet<>();
    private volatile Stock stock = new Stock(Map.of(), Set.of());

    NodeBook(Desk desk, Mirror mirror, Owners owners) {
        this.desk = desk;
        this.mirror = mirror;
        this.owners = owners;
    }

    Stock stock() {
        return stock;
    }

    void nodeChanged(@Nullable String name) {
        if (!Strings.isNullOrEmpty(name)) {
            unread.add(name);
        }
    }

    void everyNodeChanged() {
        mirror.chosen.all().forEach(node -> unread.add(node.getMetadata().getName()));
        desk.state().members().stream()
                .filter(Member::isNode)
                .map(Member::name)
                .forEach(unread::add);
    }

    void useChanged(String node) {
        if (stock.hosts().containsKey(node)) {
            untold.add(node);
        }
    }

    void useChanged(ResourceClaim claim) {
        ClaimStatus.devices(claim)
                .forEach(
                        device ->
                                Optional.ofNullable(nodeOfDevice.get(device))
                                        .ifPresent(untold::add));
    }

    /** Reads the nodes that have changed. Returns whether any pod might now be placed otherwise. */
    synchronized boolean read() {
        List<String> names = unread.take();
        if (names.isEmpty()) {
            return false;
        }
        Map<String, NodeHost> hosts = new TreeMap<>(stock.hosts());
        boolean differs = false;
        for (String name : names) {
            NodeHost old = hosts.remove(name);
            if (old != null) {
                old.offers().values().forEach(offer -> nodeOfDevice.remove(offer.id(), name));
            }
            Optional<NodeHost> fresh = read(name);
            fresh.ifPresent(
                    host -> {
                        hosts.put(name, host);
                        host.offers().values().forEach(offer -> nodeOfDevice.put(offer.id(), name));
                    });
            differs |=
                    !fresh.map(NodeBook::essence)
                            .equals(Optional.ofNullable(old).map(NodeBook::essence));
            untold.add(name);
        }
        stock = new Stock(hosts, differs ? distinctDevices(hosts.values()) : stock.devices());
        return differs;
    }

    /** Less the heartbeats. */
    private static List<Object> essence(NodeHost host) {
        return Arrays.asList(
                host.host(), host.node().getMetadata().getLabels(), host.node().getSpec());
    }

    private static Set<Device> distinctDevices(Collection<NodeHost> hosts) {
        Set<Device> devices = new LinkedHashSet<>();
        hosts.forEach(host -> devices.addAll(host.host().hardware().devices()));
        return devices;
    }

    private Optional<NodeHost> read(String name) {
        // A node that only leaves the selection stays for as long as jobs are on it.
        Optional<Node> node =
                mirror.nodes
                        .get(name)
                        .filter(
                                _ ->
                                        mirror.chosen.get(name).isPresent()
                                                || !desk.state().ledger().jobsOn(name).isEmpty());
        if (node.isPresent() && !desk.state().mayBeNode(name)) {
            if (namesakes.add(name)) {
                LOG.warn(
                        "Node {} is left out, since an agent runs jobs on a host of that name",
                        name);
            }
            return Optional.empty();
        }
        List<Toleration> tolerations =
                mirror.template()
                        .map(PodTemplateSpec::getSpec)
                        .map(PodSpec::getTolerations)
                        .orElse(List.of());
        return node.map(found -> NodeReader.read(found, mirror.slicesOf(name), tolerations));
    }

    /** Returns once the scheduler knows. */
    synchronized void tell() {
        List<String> names = untold.take();
        List<Input.NodeReport> present = new ArrayList<>();
        List<String> gone = new ArrayList<>();
        for (String name : names) {
            Optional.ofNullable(stock.hosts().get(name))
                    .ifPresentOrElse(host -> present.add(report(host)), () -> gone.add(name));
        }
        try {
            if (!names.isEmpty()) {
                desk.send(new Input.NodesChanged(present, gone)).join();
            }
        } catch (RuntimeException failure) {
            untold.addAll(names);
            throw failure;
        }
    }

    private Input.NodeReport report(NodeHost node) {
        String name = node.host().name();
        List<Outage> outages = new ArrayList<>(node.outages());
        int pods = desk.state().ledger().jobsOn(name).size();
        if (mirror.chosen.get(name).isEmpty()) {
            outages.add(Outage.ofHost("it no longer matches the node selector"));
            if (pods == 0) {
                unread.add(name);
            }
        }
        Size used = Size.NOTHING;
        for (Pod pod : mirror.podsOn(name)) {
            if (owners.of(pod).flatMap(job -> Owners.held(job, name)).isEmpty()) {
                used = used.plus(PodSizes.of(pod));
                pods++;
            }
        }
        if (pods >= node.maxPods()) {
            outages.add(Outage.ofHost("it has as many pods as it may, " + node.maxPods()));
        }
        node.offers()
                .forEach(
                        (device, offer) ->
                                mirror.holders(offer.id()).stream()
                                        .filter(
                                                claim ->
                                                        owners.of(claim)
                                                                .flatMap(
                                                                        job ->
                                                                                Owners.held(
                                                                                        job, name))
                                                                .filter(
                                                                        held ->
                                                                                held.devices()
                                                                                        .contains(
                                                                                                device))
                                                                .isEmpty())
                                        .map(Cache::metaNamespaceKeyFunc)
                                        .sorted()
                                        .findFirst()
                                        .ifPresent(
                                                claim -> outages.add(Nodes.inUse(device, claim))));
        Size all = node.allocatable();
        return new Input.NodeReport(
                node.host(),
                outages,
                (int) wholeUnits(all.cpuMillis(), used.cpuMillis(), 1000),
                wholeUnits(all.memoryBytes(), used.memoryBytes(), MIB),
                wholeUnits(all.diskBytes(), used.diskBytes(), MIB));
    }

    /** How many of the whole units that there are cannot be given out. */
    private static long wholeUnits(long all, long used, long unit) {
        return all / unit - Math.max(0, all - used) / unit;
    }
}
