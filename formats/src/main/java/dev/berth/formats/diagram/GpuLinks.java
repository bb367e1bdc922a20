package dev.berth.formats.diagram;

import dev.berth.formats.host.Joined;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The links that join GPUs directly: an arc for each, or one fabric where all of many are joined.
 */
final class GpuLinks {
    private static final int NARROW = 90;
    private static final int WIDE = 250;

    /** Four cards are joined pair by pair; more than that take a switch. */
    private static final int MOST_WITHOUT_FABRIC = 4;

    private static final int MOST_ARCS = 48;
    private static final int MOST_LABELLED_ARCS = 2;
    private static final Pattern AMD = Pattern.compile("AMD|Instinct|Radeon|\\bMI\\d");

    private record Island(List<Device> devices, List<DeviceLink> links) {
        boolean isComplete() {
            return links.size() == devices.size() * (devices.size() - 1) / 2;
        }

        boolean isFabric() {
            return (devices.size() > MOST_WITHOUT_FABRIC && isComplete())
                    || links.size() > MOST_ARCS;
        }

        String technology() {
            return AMD.matcher(devices.getFirst().label()).find() ? "xGMI" : "NVLink";
        }

        String fabricName() {
            Link worst =
                    links.stream()
                            .map(DeviceLink::link)
                            .max(Comparator.naturalOrder())
                            .orElseThrow();
            return !isComplete()
                    ? technology() + " mesh"
                    : (technology().equals("NVLink") ? "NVSwitch" : technology())
                            + " fabric, "
                            + worst;
        }
    }

    private final Scene scene;
    private final List<Island> islands = new ArrayList<>();

    GpuLinks(Scene scene, List<Device> devices) {
        this.scene = scene;
        Hardware hardware = scene.hardware();
        for (List<Device> group :
                Joined.groups(
                        devices,
                        (one, other) -> isDirect(hardware.link(one.name(), other.name())))) {
            if (group.size() > 1) {
                Set<String> names = group.stream().map(Device::name).collect(Collectors.toSet());
                islands.add(
                        new Island(
                                group,
                                hardware.links().stream()
                                        .filter(
                                                link ->
                                                        isDirect(link.link())
                                                                && names.contains(link.first())
                                                                && names.contains(link.second()))
                                        .toList()));
            }
        }
    }

    private static boolean isDirect(Link link) {
        return link.isAtLeastAsCloseAs(Link.NV1);
    }

    /** The room that they need beside the devices. */
    int width() {
        if (islands.isEmpty()) {
            return 0;
        }
        return islands.stream()
                        .anyMatch(island -> !island.isFabric() && island.devices().size() > 2)
                ? WIDE
                : NARROW;
    }

    List<String> sentences() {
        return islands.stream()
                .map(
                        island ->
                                (island.isFabric() ? island.fabricName() : island.technology())
                                        + " joins "
                                        + String.join(
                                                ", ",
                                                island.devices().stream()
                                                        .map(Device::name)
                                                        .toList()))
                .toList();
    }

    /** The stroke of each class that is drawn as arcs, by its name. */
    Map<String, Double> key() {
        Map<String, Double> key = new TreeMap<>();
        islands.stream()
                .filter(island -> !island.isFabric())
                .forEach(
                        island ->
                                island.links()
                                        .forEach(
                                                link ->
                                                        key.put(
                                                                island.technology()
                                                                        + " "
                                                                        + link.link(),
                                                                stroke(link.link()))));
        return key;
    }

    private static double stroke(Link link) {
        return link == Link.NV1 ? 1.3 : link == Link.NV2 ? 2.8 : 4.5;
    }

    void draw(Canvas canvas, Map<String, Box> cards) {
        int fabrics = 0;
        for (Island island : islands) {
            List<Box> boxes =
                    island.devices().stream()
                            .map(device -> Objects.requireNonNull(cards.get(device.name())))
                            .sorted(Comparator.comparingDouble(Box::y))
                            .toList();
            if (island.isFabric()) {
                fabric(canvas, island, boxes, fabrics++ % 2);
            } else {
                island.links()
                        .forEach(
                                link ->
                                        arc(
                                                canvas,
                                                link,
                                                cards,
                                                boxes,
                                                island.links().size() <= MOST_LABELLED_ARCS));
            }
        }
    }

    private static void fabric(Canvas canvas, Island island, List<Box> boxes, int lane) {
        Box first = boxes.getFirst();
        Box bar =
                new Box(
                        first.right() + 16 + 40 * (1 - lane),
                        first.y(),
                        34,
                        boxes.getLast().bottom() - first.y());
        canvas.group(island.fabricName());
        boxes.forEach(
                box ->
                        canvas.shape(
                                "path",
                                "class",
                                "d-link",
                                "stroke-width",
                                4,
                                "d",
                                Canvas.steps("M", box.right(), box.middle(), "H", bar.x())));
        canvas.box("d-fabric", bar, 9)
                .words(
                        "text",
                        island.fabricName(),
                        "class",
                        "d-linked d-name d-centre",
                        "transform",
                        Canvas.steps("translate(", bar.x() + 13, bar.middle(), ") rotate(90)"))
                .close("g");
    }

    private void arc(
            Canvas canvas,
            DeviceLink link,
            Map<String, Box> cards,
            List<Box> boxes,
            boolean labelled) {
        Box one = Objects.requireNonNull(cards.get(link.first()));
        Box other = Objects.requireNonNull(cards.get(link.second()));
        // Longer arcs swing wider, so that none hides another.
        double bulge =
                30
                        + (width() - 40.0)
                                * (Math.abs(boxes.indexOf(one) - boxes.indexOf(other)) - 1)
                                / Math.max(3, boxes.size() - 2);
        double turn = one.right() + bulge / 0.75;
        boolean isPale =
                !scene.chosen().isEmpty()
                        && !scene.chosen()
                                .deviceNames()
                                .containsAll(List.of(link.first(), link.second()));
        canvas.group(link.first() + " to " + link.second() + ": " + link.link())
                .shape(
                        "path",
                        "class",
                        isPale ? "d-link d-dim" : "d-link",
                        "stroke-width",
                        stroke(link.link()),
                        "d",
                        Canvas.steps(
                                "M",
                                one.right(),
                                one.middle(),
                                "C",
                                turn,
                                one.middle(),
                                turn,
                                other.middle(),
                                other.right(),
                                other.middle()));
        if (labelled) {
            canvas.text(
                    "d-linked d-name",
                    one.right() + bulge + 8,
                    (one.middle() + other.middle()) / 2 + 4,
                    link.link().name(),
                    NARROW);
        }
        canvas.close("g");
    }
}
