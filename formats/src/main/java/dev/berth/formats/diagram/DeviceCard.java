package dev.berth.formats.diagram;

import dev.berth.formats.answer.Words;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A device: what it is, who holds it, and for a GPU a bar of its shares with the use under each.
 */
record DeviceCard(Scene scene, Device device) {
    private static final int PADDING = 12;

    /** Past so many, as on a host cut into MIG slices, a GPU that is not shared gets one line. */
    private static final int MOST_TALL_GPUS = 16;

    private boolean isTall() {
        return !scene.fault(device.name()).isEmpty()
                || (device.isGpu()
                        && (scene.hardware().devices().stream().filter(Device::isGpu).count()
                                        <= MOST_TALL_GPUS
                                || !readings().isEmpty()
                                || scene.on(device).stream()
                                        .anyMatch(tenant -> tenant.partOf(device) < 1)));
    }

    double height() {
        return isTall() ? 58 : 28;
    }

    private List<Reading> readings() {
        return scene.readings().stream()
                .filter(reading -> reading.device().equals(device.name()))
                .toList();
    }

    /** All that the card says, uncut. */
    String sentence() {
        return Stream.of((device.name() + " " + device.label()).strip(), size(), state(true), use())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private String size() {
        return Stream.of(
                        device.memoryMib() > 0 ? Sizes.approximateMib(device.memoryMib()) : "",
                        device.shards() > 0 ? Words.count(device.shards(), "shard") : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" in "));
    }

    private String state(boolean inFull) {
        List<Tenant> tenants = scene.on(device);
        List<String> parts = new ArrayList<>();
        if (!scene.fault(device.name()).isEmpty()) {
            parts.add("fenced: " + scene.fault(device.name()));
        }
        for (Tenant tenant : tenants) {
            double part = tenant.partOf(device);
            parts.add(
                    (inFull || tenants.size() == 1 ? tenant.words() : tenant.label())
                            + (part < 1 ? ": " + Math.max(1, Math.round(100 * part)) + "%" : ""));
        }
        return !parts.isEmpty()
                ? String.join(", ", parts)
                : !scene.view().isInService()
                        ? "out of service"
                        : scene.view().freeUnits(device) > 0 ? "free" : "not available";
    }

    private String use() {
        List<Reading> readings = readings();
        if (readings.isEmpty()) {
            return "";
        }
        long allocated = readings.stream().mapToLong(Reading::allocatedMib).sum();
        OptionalInt load =
                readings.stream().flatMapToInt(reading -> reading.loadPercent().stream()).max();
        return "uses "
                + Sizes.approximateMib(readings.stream().mapToLong(Reading::usedMib).sum())
                + (allocated > 0 ? " of " + Sizes.approximateMib(allocated) : "")
                + (load.isPresent() ? ", load " + load.getAsInt() + "%" : "")
                + (readings.stream().anyMatch(reading -> reading.job() == 0) ? ", stray" : "");
    }

    void draw(Canvas canvas, Box box) {
        List<Tenant> tenants = scene.on(device);
        boolean isFenced = !scene.fault(device.name()).isEmpty();
        canvas.group(sentence()).box("d-card", box, 7);
        if (!tenants.isEmpty() && tenants.getFirst().partOf(device) == 1) {
            canvas.box(scene.style(tenants.getFirst()) + " d-wash", box, 7);
        }
        if (!scene.view().isInService(device.name())) {
            canvas.hatch(box).box("d-fence", box, 7);
        }
        if (scene.isChosen(device)) {
            canvas.box("d-mark", box, 7);
        } else if (scene.isLeased(device)) {
            canvas.box("d-leased", box, 7);
        }
        double left = box.x() + PADDING;
        double room = box.width() - 2 * PADDING;
        double line = box.y() + 18;
        double name = Math.min(room / 3, Canvas.width(device.name())) + 10;
        String aside = isTall() ? size() : state(false);
        double asideRoom = Math.min(room / 2, Canvas.width(aside));
        String stateStyle = isFenced ? "d-bad d-name" : tenants.isEmpty() ? "d-faint" : "d-ink";
        canvas.text("d-ink d-name", left, line, device.name(), name - 10)
                .text(
                        "d-faint",
                        left + name,
                        line,
                        device.label().isEmpty() && !device.name().startsWith(device.kind())
                                ? device.kind()
                                : device.label(),
                        room - name - asideRoom - 8)
                .text(
                        (isTall() ? "d-faint" : stateStyle) + " d-end",
                        left + room,
                        line,
                        aside,
                        asideRoom);
        if (isTall()) {
            String use = isFenced ? "" : use();
            canvas.text(
                            stateStyle,
                            left,
                            line + 17,
                            state(false),
                            (room - Canvas.width(use)) * (isFenced ? 0.92 : 1))
                    .text("d-faint d-end", left + room, line + 17, use, room);
            if (!isFenced || !tenants.isEmpty()) {
                shares(canvas, new Box(left, line + 24, room, 7));
            }
        }
        canvas.close("g");
    }

    private void shares(Canvas canvas, Box bar) {
        scene.bar(canvas, bar, tenant -> tenant.partOf(device))
                .forEach(
                        (tenant, place) -> {
                            for (Reading reading : readings()) {
                                if (reading.job() != 0
                                        && reading.job() == tenant.job()
                                        && reading.allocatedMib() > 0) {
                                    double used =
                                            (double) reading.usedMib() / reading.allocatedMib();
                                    canvas.box(
                                            used > 1 ? "d-bad" : "d-ink",
                                            new Box(
                                                    place.x(),
                                                    place.bottom() + 2,
                                                    place.width() * Math.min(1, used),
                                                    3),
                                            1);
                                }
                            }
                        });
    }
}
