package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Marks the devices that scontrol shows in use or drained. */
final class DeviceUse {
    private static final Pattern PER_CARD = Pattern.compile("[\\d/,]++");

    private final Statement report;
    private final List<DeviceSketch> devices;
    private final Survey survey;

    private DeviceUse(Statement report, List<DeviceSketch> devices, Survey survey) {
        this.report = report;
        this.devices = devices;
        this.survey = survey;
    }

    static void mark(Statement report, List<DeviceSketch> devices, Survey survey) {
        if (!devices.isEmpty()) {
            new DeviceUse(report, devices, survey).mark();
        }
    }

    private void mark() {
        List<GresCount> totals = report.read(DeviceUse::resources, "AllocTRES").orElse(List.of());
        Optional<List<GresCount>> detailed = report.read(GresCount::parseList, "GresUsed");
        List<GresCount> used = detailed.orElse(totals);
        for (GresCount entry : used) {
            if (!GresCount.isShare(entry.name())) {
                // Among totals, an untyped one counts the typed ones again.
                long again = detailed.isEmpty() && entry.type().isEmpty() ? busy(entry.name()) : 0;
                choose(entry, entry.count() - again).forEach(device -> device.busy = true);
            }
        }
        used.stream()
                .filter(entry -> GresCount.isShare(entry.name()) && entry.count() > 0)
                .forEach(entry -> share(entry, detailed.isEmpty() && entry.type().isEmpty()));
        for (GresCount entry : report.read(GresCount::parseList, "GresDrain").orElse(List.of())) {
            choose(entry, entry.count()).forEach(device -> device.outage = "drained in Slurm");
        }
        if (detailed.isEmpty() && report.number(Hardware.MAX_CPUS, "CPUAlloc") > 0) {
            survey.note(
                    report.value("CfgTRES").orElse("").contains("gres/")
                            ? "The output does not say which devices are in use, so the first"
                                    + " were taken; scontrol -d show node does."
                            : "The output does not say whether devices are in use, so they count"
                                    + " as free; scontrol -d show node does.");
        }
    }

    /** The devices among trackable resources, typed ones first: {@code gres/gpu:a100=2}. */
    private static List<GresCount> resources(String text) {
        return NodeLine.commaList(text).stream()
                .filter(entry -> entry.startsWith("gres/"))
                .map(entry -> entry.substring("gres/".length()).replace('=', ':'))
                .flatMap(entry -> GresCount.parseList(entry).stream())
                .sorted(Comparator.comparing(entry -> entry.type().isEmpty()))
                .toList();
    }

    private List<DeviceSketch> ofKind(String kind) {
        return devices.stream().filter(device -> device.kind.equals(kind)).toList();
    }

    private long busy(String kind) {
        return ofKind(kind).stream().filter(device -> device.busy).count();
    }

    private static boolean fits(DeviceSketch device, GresCount entry) {
        return !device.busy
                && (entry.type().isEmpty()
                        || device.type.isEmpty()
                        || device.type.equalsIgnoreCase(entry.type()));
    }

    /** The devices of the entry's type, those at its indexes first. */
    private List<DeviceSketch> candidates(GresCount entry, String kind) {
        List<DeviceSketch> all = ofKind(kind);
        IdSet indexes = report.place().checked(() -> entry.numbers("IDX"));
        return IntStream.range(0, all.size())
                .boxed()
                .sorted(Comparator.comparing(at -> !indexes.contains(at)))
                .map(all::get)
                .filter(device -> fits(device, entry))
                .toList();
    }

    private List<DeviceSketch> choose(GresCount entry, long count) {
        return count <= 0
                ? List.of()
                : candidates(entry, entry.name()).stream().limit(count).toList();
    }

    private void share(GresCount entry, boolean countsAgain) {
        List<DeviceSketch> cards = ofKind(Device.GPU);
        Optional<String> perCard =
                entry.remarks().stream()
                        .filter(text -> PER_CARD.matcher(text).matches())
                        .findFirst();
        if (perCard.isPresent()) {
            List<String> parts = NodeLine.commaList(perCard.get());
            List<DeviceSketch> shown =
                    parts.size() == cards.size()
                            ? cards
                            : cards.stream()
                                    .filter(card -> card.type.equalsIgnoreCase(entry.type()))
                                    .toList();
            for (int at = 0; at < Math.min(parts.size(), shown.size()); at++) {
                String taken = parts.get(at).replaceFirst("/.*", "");
                take(shown.get(at), report.place().checked(() -> GresCount.amount(taken)));
            }
            return;
        }
        survey.note("The output does not say how many shards of each card are in use.");
        long left =
                entry.count()
                        - (countsAgain
                                ? cards.stream().mapToLong(card -> card.busyShards).sum()
                                : 0);
        List<DeviceSketch> candidates = candidates(entry, Device.GPU);
        int listed =
                Math.min(
                        candidates.size(),
                        report.place().checked(() -> entry.numbers("IDX")).size());
        for (int at = 0; at < listed && left > 0; at++) {
            left -= take(candidates.get(at), 1);
        }
        for (DeviceSketch card : candidates) {
            left -= take(card, left);
        }
    }

    private static int take(DeviceSketch card, long wanted) {
        int taken = card.busy ? 0 : Math.clamp(wanted, 0, card.shards - card.busyShards);
        card.busyShards += taken;
        return taken;
    }
}
