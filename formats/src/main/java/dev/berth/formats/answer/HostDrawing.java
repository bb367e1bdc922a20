package dev.berth.formats.answer;

import dev.berth.formats.host.PcieBranch;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Nodes;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A host as a tree: its sockets, the bridges and switches under them, and the devices. */
public final class HostDrawing {
    private static final int MAX_DEVICES = 48;
    private static final int CORES_IN_A_ROW = 64;
    private static final int MAX_PEERS_NAMED = 3;

    private enum Mark {
        JOB('#', "this job"),
        BUSY('x', "busy"),
        SHARED('/', "partly busy"),
        OUT('!', "out of service"),
        SYSTEM('s', "system"),
        FREE('.', "free");

        final char sign;
        final String meaning;

        Mark(char sign, String meaning) {
            this.sign = sign;
            this.meaning = meaning;
        }
    }

    /** A line of the drawing and those that hang from it. */
    private record Branch(String label, String facts, List<Branch> children) {}

    private final HostView view;
    private final Hardware hardware;
    private final Resources given;
    private final Map<Mark, String> legend = new EnumMap<>(Mark.class);

    private HostDrawing(HostView view, Resources given) {
        this.view = view;
        this.hardware = view.host().hardware();
        this.given = given;
    }

    /** The lines that show the host as it is in the view, with what a job is to be given. */
    public static String draw(HostView view, Resources given) {
        HostDrawing drawing = new HostDrawing(view, given);
        List<Branch> branches = drawing.branches();
        Table table = new Table().row(view.name(), String.join("   ", drawing.legend.values()));
        render(branches, "", table);
        return table.render();
    }

    private static void render(List<Branch> branches, String indent, Table table) {
        for (int at = 0; at < branches.size(); at++) {
            Branch branch = branches.get(at);
            boolean last = at == branches.size() - 1;
            table.row(indent + (last ? "`- " : "|- ") + branch.label, branch.facts);
            render(branch.children, indent + (last ? "   " : "|  "), table);
        }
    }

    private List<Branch> branches() {
        List<Device> rest = new ArrayList<>(hardware.devices());
        // Hundreds of virtual functions would bury the cards.
        if (rest.size() > MAX_DEVICES) {
            rest.removeIf(device -> !device.isGpu() && !given.devices().contains(device.name()));
        }
        int hidden = hardware.devices().size() - rest.size();
        Map<Integer, List<Core>> sockets = new TreeMap<>();
        hardware.cores()
                .forEach(
                        core ->
                                sockets.computeIfAbsent(core.socket(), _ -> new ArrayList<>())
                                        .add(core));
        List<Branch> branches = new ArrayList<>();
        sockets.forEach(
                (socket, cores) -> {
                    IdSet cpus = cores.stream().map(Core::cpus).reduce(IdSet.EMPTY, IdSet::union);
                    List<Device> local =
                            rest.stream()
                                    .filter(
                                            device ->
                                                    cpus.containsAll(
                                                            device.cpus().isEmpty()
                                                                    ? hardware.cpus()
                                                                    : device.cpus()))
                                    .toList();
                    rest.removeAll(local);
                    List<Branch> wiring = wiring(PcieBranch.of(hardware, local));
                    if (hardware.cpusAreNameless()) {
                        branches.add(new Branch("CPUs", counts(cores), List.of()));
                        branches.addAll(wiring);
                    } else {
                        branches.add(
                                new Branch(
                                        "socket " + socket,
                                        cores(cores) + "  CPUs " + Texts.shorten(cpus.toString()),
                                        wiring));
                    }
                });
        branches.addAll(wiring(PcieBranch.of(hardware, rest)));
        if (hidden > 0) {
            branches.add(new Branch("others", Words.count(hidden, "more device"), List.of()));
        }
        return branches;
    }

    private String cores(List<Core> cores) {
        if (cores.size() > CORES_IN_A_ROW) {
            return "cores: " + counts(cores);
        }
        StringBuilder signs = new StringBuilder("cores ");
        cores.forEach(core -> signs.append(sign(mark(core))));
        return signs.toString();
    }

    private String counts(List<Core> cores) {
        Map<Mark, Integer> counts = new EnumMap<>(Mark.class);
        cores.forEach(core -> counts.merge(mark(core), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().meaning)
                .collect(Collectors.joining(", "));
    }

    private List<Branch> wiring(List<PcieBranch> branches) {
        return branches.stream()
                .map(
                        branch ->
                                switch (branch) {
                                    case PcieBranch.Leaf(Device device) -> leaf(device);
                                    case PcieBranch.Fork fork ->
                                            new Branch(fork.label(), "", wiring(fork.children()));
                                })
                .toList();
    }

    private Branch leaf(Device device) {
        List<String> facts = new ArrayList<>();
        facts.add(Texts.shorten(device.label()));
        facts.add(device.memoryMib() > 0 ? Sizes.approximateMib(device.memoryMib()) : "");
        facts.add(device.shards() > 0 ? Words.count(device.shards(), "shard") : "");
        Long share = given.shares().get(device.name());
        facts.add(share == null ? "" : "this job " + PlacementText.share(device, share));
        Long taken = view.taken().shares().get(device.name());
        facts.add(taken == null ? "" : PlacementText.share(device, taken) + " busy");
        Map<Link, List<String>> peers = new EnumMap<>(Link.class);
        for (Device other : hardware.devices()) {
            if (!other.name().equals(device.name())
                    && isNvLink(hardware.link(device.name(), other.name()))) {
                peers.computeIfAbsent(
                                hardware.link(device.name(), other.name()), _ -> new ArrayList<>())
                        .add(other.name());
            }
        }
        peers.forEach(
                (link, names) ->
                        facts.add(
                                link
                                        + " to "
                                        + (names.size() > MAX_PEERS_NAMED
                                                ? Words.hosts(names)
                                                : String.join("+", names))));
        view.outages().stream()
                .filter(outage -> outage.device().equals(device.name()))
                .forEach(outage -> facts.add(Texts.shorten(outage.reason())));
        facts.removeIf(String::isEmpty);
        return new Branch(
                sign(mark(device)) + " " + device.name(), String.join(", ", facts), List.of());
    }

    private Mark mark(Core core) {
        if (given.cpus().intersects(core.cpus())) {
            return Mark.JOB;
        }
        if (view.taken().cpus().intersects(core.cpus())) {
            return Mark.BUSY;
        }
        if (!view.capacity().cpus().intersects(core.cpus())) {
            return Mark.SYSTEM;
        }
        return view.isInService() ? Mark.FREE : Mark.OUT;
    }

    private Mark mark(Device device) {
        if (given.deviceNames().contains(device.name())) {
            return Mark.JOB;
        }
        if (!view.isInService(device.name())) {
            boolean isClaimed =
                    view.isInService()
                            && view.outages().stream()
                                    .filter(outage -> outage.device().equals(device.name()))
                                    .allMatch(Nodes::isUse);
            return isClaimed ? Mark.BUSY : Mark.OUT;
        }
        long free = view.freeUnits(device);
        return free == 0 ? Mark.BUSY : free < device.shareUnits() ? Mark.SHARED : Mark.FREE;
    }

    private char sign(Mark mark) {
        legend.put(mark, mark.sign + " " + mark.meaning);
        return mark.sign;
    }

    private static boolean isNvLink(Link link) {
        return link.isAtLeastAsCloseAs(Link.NV1);
    }
}
