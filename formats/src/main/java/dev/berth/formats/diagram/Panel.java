package dev.berth.formats.diagram;

import dev.berth.formats.answer.Words;
import dev.berth.formats.host.PcieBranch;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.NumaNode;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A socket, or something that stands in for one, with the NUMA nodes in it. */
record Panel(String title, String facts, List<Band> bands) {
    /** Virtual machines may call each core a socket. */
    private static final int MOST_SOCKETS = 8;

    /**
     * A NUMA node and the devices local to it.
     *
     * @param title empty for devices that belong to the panel, and to no one node of it
     */
    record Band(
            String title, List<Core> cores, Optional<NumaNode> memory, List<PcieBranch> branches) {}

    /** Each device hangs from the smallest part of the host that has all of its local CPUs. */
    static List<Panel> of(Hardware hardware, List<Device> devices) {
        if (hardware.cpusAreNameless()) {
            Band all =
                    new Band(
                            "For pods",
                            hardware.cores(),
                            hardware.numaNodes().stream().findFirst(),
                            PcieBranch.of(hardware, devices));
            return List.of(new Panel("Node", "Berth cannot choose a pod's cores", List.of(all)));
        }
        List<Device> rest = new ArrayList<>(devices);
        Map<Integer, NumaNode> memory = new TreeMap<>();
        hardware.numaNodes().forEach(node -> memory.put(node.id(), node));
        Map<Integer, List<Core>> sockets = by(hardware.cores(), Core::socket);
        List<Panel> panels = new ArrayList<>();
        if (sockets.size() > MOST_SOCKETS) {
            panels.add(
                    socket(sockets.size() + " sockets", hardware, hardware.cores(), memory, rest));
        } else {
            sockets.forEach(
                    (id, cores) ->
                            panels.add(socket("Socket " + id, hardware, cores, memory, rest)));
        }
        List<Band> bands = new ArrayList<>();
        memory.values()
                .forEach(
                        node ->
                                bands.add(
                                        new Band(
                                                "NUMA " + node.id(),
                                                List.of(),
                                                Optional.of(node),
                                                List.of())));
        if (sockets.isEmpty()) {
            rest.stream()
                    .collect(
                            Collectors.groupingBy(
                                    Device::cpus, LinkedHashMap::new, Collectors.toList()))
                    .forEach(
                            (cpus, near) ->
                                    bands.add(
                                            new Band(
                                                    cpus.isEmpty() ? "" : "CPUs " + cpus,
                                                    List.of(),
                                                    Optional.empty(),
                                                    PcieBranch.of(hardware, near))));
            return List.of(new Panel("Host", "cores not described", bands));
        }
        if (!bands.isEmpty()) {
            panels.add(new Panel("Memory", "with no cores", bands));
        }
        if (!rest.isEmpty()) {
            panels.add(new Panel("Host", "local to no one socket", List.of(loose(hardware, rest))));
        }
        return panels;
    }

    /** Takes what it shows out of {@code memory} and {@code rest}. */
    private static Panel socket(
            String title,
            Hardware hardware,
            List<Core> cores,
            Map<Integer, NumaNode> memory,
            List<Device> rest) {
        List<Band> bands = new ArrayList<>();
        by(cores, Core::numaNode)
                .forEach(
                        (id, near) ->
                                bands.add(
                                        new Band(
                                                "NUMA " + id,
                                                near,
                                                Optional.ofNullable(memory.remove(id)),
                                                PcieBranch.of(
                                                        hardware,
                                                        takeLocal(hardware, near, rest)))));
        List<Device> wider = takeLocal(hardware, cores, rest);
        if (!wider.isEmpty()) {
            bands.add(loose(hardware, wider));
        }
        return new Panel(
                title,
                Words.count(cores.size(), "core") + ", " + Words.count(cpus(cores).size(), "CPU"),
                bands);
    }

    private static Band loose(Hardware hardware, List<Device> devices) {
        return new Band("", List.of(), Optional.empty(), PcieBranch.of(hardware, devices));
    }

    private static List<Device> takeLocal(Hardware hardware, List<Core> cores, List<Device> rest) {
        IdSet cpus = cpus(cores);
        List<Device> local =
                rest.stream()
                        .filter(
                                device ->
                                        cpus.containsAll(
                                                device.cpus().intersects(hardware.cpus())
                                                        ? device.cpus()
                                                                .intersection(hardware.cpus())
                                                        : hardware.cpus()))
                        .toList();
        rest.removeAll(local);
        return local;
    }

    private static IdSet cpus(List<Core> cores) {
        return cores.stream().map(Core::cpus).reduce(IdSet.EMPTY, IdSet::union);
    }

    private static Map<Integer, List<Core>> by(List<Core> cores, Function<Core, Integer> key) {
        return cores.stream()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }
}
