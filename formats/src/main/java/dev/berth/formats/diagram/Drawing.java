package dev.berth.formats.diagram;

import dev.berth.formats.answer.Words;
import dev.berth.formats.host.PcieBranch;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lays a host out from left to right: sockets, the PCIe tree, a row for each device, and the links
 * between GPUs. More hardware makes it taller and never wider, so its text keeps its size.
 */
final class Drawing {
    static final int WIDTH = 1040;
    static final int MARGIN = 14;

    private static final int MOST_OTHER_DEVICES = 32;
    private static final int PADDING = 10;
    private static final int PANEL_WIDTH = NodeCard.WIDTH + 2 * PADDING;
    private static final int PANEL_HEADING = 30;
    private static final int GAP = 6;
    private static final int FORK_WIDTH = 58;
    private static final int LEVEL_WIDTH = 82;
    private static final int TREE_LEFT = MARGIN + PANEL_WIDTH + 34;

    private final Scene scene;
    private final List<Device> devices;
    private final GpuLinks links;
    private final Canvas back = new Canvas();
    private final Canvas front = new Canvas();
    private final Map<String, Box> cards = new HashMap<>();
    private final double cardLeft;
    private final double height;

    Drawing(Scene scene) {
        this.scene = scene;
        devices = shown(scene);
        links = new GpuLinks(scene, devices);
        List<Panel> panels = Panel.of(scene.hardware(), devices);
        cardLeft =
                TREE_LEFT
                        + LEVEL_WIDTH
                                * panels.stream()
                                        .flatMap(panel -> panel.bands().stream())
                                        .mapToInt(band -> depth(band.branches()))
                                        .max()
                                        .orElse(0);
        double y = heading();
        for (int at = 0; at < panels.size(); at++) {
            if (at > 0) {
                back.path(
                        "d-wire",
                        Canvas.steps("M", MARGIN + PANEL_WIDTH / 2 - 3, y, "v -14 m 6 0 v 14"));
            }
            y = panel(panels.get(at), y) + 14;
        }
        links.draw(back, cards);
        height =
                Legend.draw(
                                front,
                                scene,
                                links,
                                scene.hardware().devices().size() - devices.size(),
                                y + 2)
                        + 4;
    }

    /**
     * Hundreds of virtual functions would bury the cards, so those with something to say go first.
     */
    private static List<Device> shown(Scene scene) {
        Set<Device> others =
                scene.hardware().devices().stream()
                        .filter(device -> !device.isGpu())
                        .sorted(
                                Comparator.<Device, Boolean>comparing(
                                                device -> !scene.isChosen(device))
                                        .thenComparing(
                                                device -> scene.fault(device.name()).isEmpty())
                                        .thenComparing(device -> scene.on(device).isEmpty()))
                        .limit(MOST_OTHER_DEVICES)
                        .collect(Collectors.toSet());
        return scene.hardware().devices().stream()
                .filter(device -> device.isGpu() || others.contains(device))
                .toList();
    }

    double height() {
        return height;
    }

    Canvas canvas() {
        return new Canvas().add(back).add(front);
    }

    /** The same in words, for those who cannot see it. */
    String description() {
        List<String> sentences = new ArrayList<>(List.of(facts()));
        if (!scene.view().isInService()) {
            sentences.add("Out of service: " + scene.fault(""));
        }
        devices.forEach(device -> sentences.add(new DeviceCard(scene, device).sentence()));
        sentences.addAll(links.sentences());
        return String.join(". ", sentences) + ".";
    }

    private String facts() {
        Hardware hardware = scene.hardware();
        List<String> facts = new ArrayList<>();
        facts.add(
                hardware.cores().isEmpty()
                        ? "cores not described"
                        : Words.count(hardware.cpus().size(), "CPU"));
        hardware.memoryMib().ifPresent(mib -> facts.add(Sizes.approximateMib(mib) + " of memory"));
        long gpus = hardware.devices().stream().filter(Device::isGpu).count();
        facts.add(gpus == 0 ? "no GPU" : Words.count(gpus, "GPU"));
        if (!scene.view().host().site().isEmpty()) {
            facts.add("at " + scene.view().host().site());
        }
        return String.join(", ", facts);
    }

    private double heading() {
        front.text("d-ink d-title", MARGIN, 27, scene.view().name(), WIDTH / 3.0)
                .text("d-faint d-end", WIDTH - MARGIN, 27, facts(), WIDTH / 2.0);
        if (scene.view().isInService()) {
            return 42;
        }
        front.text("d-bad d-name", MARGIN, 48, "Out of service: " + scene.fault(""), WIDTH * 0.88);
        return 60;
    }

    private double panel(Panel panel, double top) {
        Canvas nodes = new Canvas();
        double y = top;
        double heading = PANEL_HEADING;
        for (Panel.Band band : panel.bands()) {
            NodeCard node = new NodeCard(scene, band);
            double tree = Math.max(0, height(band.branches()) - GAP);
            double room = Math.max(heading + node.height() + PADDING, tree);
            double nodeTop = Math.max(y + heading, y + (room - node.height()) / 2);
            Box box = new Box(MARGIN + PADDING, nodeTop, NodeCard.WIDTH, node.height());
            boolean hasCard = node.height() > 0;
            if (hasCard) {
                node.draw(nodes, box);
            }
            branches(
                    nodes,
                    band.branches(),
                    hasCard ? box.right() : MARGIN + PANEL_WIDTH,
                    hasCard ? box.middle() : y + room / 2,
                    TREE_LEFT,
                    Math.clamp(hasCard ? box.middle() - tree / 2 : y, y, y + room - tree + 0.01));
            y += room + GAP;
            heading = 0;
        }
        double bottom = Math.max(y - GAP, top + PANEL_HEADING);
        back.box("d-panel", new Box(MARGIN, top, PANEL_WIDTH, bottom - top), 10)
                .text("d-ink d-name", MARGIN + PADDING + 2, top + 20, panel.title(), PANEL_WIDTH)
                .text(
                        "d-faint d-end",
                        MARGIN + PANEL_WIDTH - PADDING - 2,
                        top + 20,
                        panel.facts(),
                        PANEL_WIDTH)
                .add(nodes);
        return bottom;
    }

    /** Draws them from {@code top} down, each with a wire from the point that they hang from. */
    private void branches(
            Canvas wires,
            List<PcieBranch> branches,
            double fromX,
            double fromY,
            double left,
            double top) {
        double y = top;
        for (PcieBranch branch : branches) {
            double room = height(List.of(branch)) - GAP;
            Box box =
                    switch (branch) {
                        case PcieBranch.Leaf(Device device) -> leaf(device, y, room);
                        case PcieBranch.Fork fork -> fork(wires, fork, left, y, room);
                    };
            wires.path(
                    "d-wire",
                    Canvas.steps(
                            "M", fromX, fromY, "H", left - 12, "V", box.middle(), "H", box.x()));
            y += room + GAP;
        }
    }

    private Box leaf(Device device, double top, double room) {
        Box box = new Box(cardLeft, top, WIDTH - MARGIN - links.width() - cardLeft, room);
        cards.put(device.name(), box);
        new DeviceCard(scene, device).draw(front, box);
        return box;
    }

    private Box fork(Canvas wires, PcieBranch.Fork fork, double left, double top, double room) {
        Box box = new Box(left, top + room / 2 - 17, FORK_WIDTH, 34);
        front.group(fork.label() + " (" + fork.reach() + ")").box("d-fork", box, 7);
        double line = box.y() + 14;
        for (String word : fork.label().split(" ", 2)) {
            front.text("d-ink d-small d-centre", left + FORK_WIDTH / 2.0, line, word, FORK_WIDTH);
            line += 12;
        }
        front.close("g");
        branches(wires, fork.children(), box.right(), box.middle(), left + LEVEL_WIDTH, top);
        return box;
    }

    /** With a gap after each device. */
    private double height(List<PcieBranch> branches) {
        return branches.stream()
                .mapToDouble(
                        branch ->
                                switch (branch) {
                                    case PcieBranch.Leaf(Device device) ->
                                            new DeviceCard(scene, device).height() + GAP;
                                    case PcieBranch.Fork fork -> height(fork.children());
                                })
                .sum();
    }

    private static int depth(List<PcieBranch> branches) {
        return branches.stream()
                .mapToInt(
                        branch ->
                                branch instanceof PcieBranch.Fork fork
                                        ? 1 + depth(fork.children())
                                        : 0)
                .max()
                .orElse(0);
    }
}
