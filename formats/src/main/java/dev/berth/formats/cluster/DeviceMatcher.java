package dev.berth.formats.cluster;

import dev.berth.formats.cluster.MatchedDevice.Mark;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out which devices in the sketches of one host are the same. */
final class DeviceMatcher {
    private static final Pattern NVIDIA_FILE = Pattern.compile("/dev/nvidia(\\d{1,4})");

    private final List<MatchedDevice> known = new ArrayList<>();
    private final IdentityHashMap<DeviceSketch, MatchedDevice> bySketch = new IdentityHashMap<>();
    private final Consumer<String> notes;

    /** Of the sketch and kind in hand, the devices not matched yet, and those they could be. */
    private List<MatchedDevice> arrivals = List.of();

    private List<MatchedDevice> candidates = List.of();

    private DeviceMatcher(Consumer<String> notes) {
        this.notes = notes;
    }

    /**
     * The sketches in the order in which to match and believe them: detected ones first, and those
     * that know more kinds of identity before the rest, since they bridge the others.
     */
    static List<HostSketch> ranked(List<HostSketch> sketches) {
        return sketches.reversed().stream()
                .sorted(
                        Comparator.comparing(
                                        (HostSketch sketch) -> sketch.evidence != Evidence.DETECTED)
                                .thenComparingInt(sketch -> -strength(sketch)))
                .toList();
    }

    private static int strength(HostSketch sketch) {
        int strength = 0;
        for (Mark key : Mark.values()) {
            if (sketch.devices.stream()
                    .anyMatch(one -> one.kind.equals(Device.GPU) && !key.of(one).isEmpty())) {
                strength += key == Mark.INDEX ? 1 : 2;
            }
        }
        return strength;
    }

    static List<MatchedDevice> match(List<HostSketch> ranked, Consumer<String> notes) {
        DeviceMatcher matcher = new DeviceMatcher(notes);
        for (HostSketch sketch : ranked) {
            // Cards go first, since slices are matched within their cards.
            matcher.add(sketch, false);
            matcher.add(sketch, true);
        }
        return matcher.known;
    }

    private void add(HostSketch sketch, boolean slices) {
        Map<String, List<MatchedDevice>> byKind = new LinkedHashMap<>();
        for (DeviceSketch device : sketch.devices) {
            if (MatchedDevice.isSlice(device) == slices) {
                MatchedDevice arrival = new MatchedDevice(device);
                arrival.card = device.parent == null ? null : bySketch.get(device.parent);
                byKind.computeIfAbsent(device.kind, _ -> new ArrayList<>()).add(arrival);
            }
        }
        byKind.forEach(
                (kind, devices) -> {
                    arrivals = devices;
                    candidates = new ArrayList<>(known);
                    candidates.removeIf(one -> !one.kind().equals(kind) || one.isSlice() != slices);
                    if (!candidates.isEmpty()) {
                        matchByIdentity();
                        matchByOrder();
                    }
                    known.addAll(arrivals);
                    arrivals.forEach(arrival -> bySketch.put(arrival.first(), arrival));
                });
    }

    private void matchByIdentity() {
        for (Mark key : Mark.values()) {
            pair(
                    (arrival, candidate) ->
                            arrival.keys.containsKey(key)
                                    && Objects.equals(
                                            arrival.keys.get(key), candidate.keys.get(key))
                                    && agree(arrival, candidate, key));
        }
        if (pair(
                (arrival, candidate) ->
                        !differ(arrival, candidate)
                                && number(arrival) >= 0
                                && number(arrival) == number(candidate))) {
            notes.accept(
                    "The files share no UUID, PCI address or device file, so nvidia-smi's GPU N is"
                            + " taken to be /dev/nvidiaN. The output of nvidia-smi -q -x would"
                            + " settle it.");
        }
    }

    /** Whether a match by this key stands. Two tools that contradict it saw different machines. */
    private static boolean agree(MatchedDevice arrival, MatchedDevice candidate, Mark matched) {
        for (Mark surer : List.of(Mark.UUID, Mark.PCI_ADDRESS)) {
            String one = arrival.keys.get(surer);
            String other = candidate.keys.get(surer);
            if (surer.compareTo(matched) >= 0 || one == null || other == null) {
                continue;
            }
            // Tools spell the UUIDs of other makers' cards in different ways.
            boolean comparable = surer != Mark.UUID || one.length() == other.length();
            if (comparable && !one.equals(other)) {
                if (!arrival.has(Evidence.DETECTED)) {
                    return false;
                }
                throw arrival.first()
                        .place
                        .fault(
                                ("this device has the same %s as the one at %s but another %s; if"
                                                + " the files are from different hosts, give each"
                                                + " as HOST=FILE")
                                        .formatted(
                                                matched.words,
                                                candidate.first().place,
                                                surer.words));
            }
        }
        return true;
    }

    private void matchByOrder() {
        List<MatchedDevice> listed = List.copyOf(arrivals);
        List<MatchedDevice> open = new ArrayList<>(arrivals);
        open.removeIf(arrival -> candidates.stream().allMatch(one -> differ(arrival, one)));
        candidates.removeIf(one -> open.stream().allMatch(arrival -> differ(arrival, one)));
        if (open.isEmpty()) {
            return;
        }
        DeviceSketch sample = open.getFirst().first();
        String other = candidates.getFirst().first().place.file();
        boolean slices = open.getFirst().isSlice();
        boolean detected = sample.evidence == Evidence.DETECTED;
        if (detected && !slices && open.size() != candidates.size()) {
            leaveOut(open, sample, other);
            return;
        }
        boolean assumed = !slices && candidates.size() > 1;
        assumed &= candidates.getFirst().has(Evidence.DETECTED);
        sortAsNvidiaSmiDoes(arrivals);
        sortAsNvidiaSmiDoes(candidates);
        // A device file fixes a card's place, and then a type that does not fit is the file's
        // fault.
        if (!detected && (slices || sample.file.isEmpty())) {
            pair((arrival, one) -> !differ(arrival, one) && fits(arrival.first().type, one));
        }
        if (detected || !slices) {
            pair((arrival, one) -> !differ(arrival, one));
        }
        arrivals.sort(Comparator.comparingInt(listed::indexOf));
        if (assumed) {
            notes.accept(
                    ("%s and %s share no UUID, PCI address or device file, so their %s devices are"
                                    + " matched %s.")
                            .formatted(
                                    sample.place.file(),
                                    other,
                                    sample.kind,
                                    sample.type.isEmpty() || !sample.file.isEmpty()
                                            ? "in order"
                                            : "by type and then in order"));
        }
    }

    private void leaveOut(List<MatchedDevice> open, DeviceSketch sample, String other) {
        String problem =
                "%d %s devices cannot be matched with the %d in %s"
                        .formatted(open.size(), sample.kind, candidates.size(), other);
        if (sample.kind.equals(Device.GPU)) {
            throw sample.place.fault(
                    "this file's "
                            + problem
                            + ", as they share no UUID, PCI address or device file; if the files"
                            + " are from different hosts, give each as HOST=FILE");
        }
        notes.accept("In " + sample.place.file() + ", " + problem + ", and are left out.");
        arrivals.removeAll(open);
    }

    /** Joins each arrival to the first candidate that passes. Returns whether any was joined. */
    private boolean pair(BiPredicate<MatchedDevice, MatchedDevice> same) {
        int before = arrivals.size();
        for (Iterator<MatchedDevice> each = arrivals.iterator(); each.hasNext(); ) {
            MatchedDevice arrival = each.next();
            for (int at = 0; at < candidates.size(); at++) {
                if (same.test(arrival, candidates.get(at))) {
                    MatchedDevice candidate = candidates.remove(at);
                    candidate.absorb(arrival);
                    bySketch.put(arrival.first(), candidate);
                    each.remove();
                    break;
                }
            }
        }
        return arrivals.size() < before;
    }

    /** Whether two devices that no key has matched are known to be different ones. */
    private static boolean differ(MatchedDevice one, MatchedDevice other) {
        for (Mark key : one.keys.keySet()) {
            if (other.keys.containsKey(key)) {
                return true;
            }
        }
        if (one.card != null && other.card != null) {
            return !one.card.equals(other.card);
        }
        return number(one) >= 0 && number(other) >= 0 && number(one) != number(other);
    }

    /** The index, or else the N of /dev/nvidiaN, or else -1. */
    private static int number(MatchedDevice device) {
        if (device.index().isPresent()) {
            return device.index().getAsInt();
        }
        Matcher file = NVIDIA_FILE.matcher(device.keys.getOrDefault(Mark.FILE, ""));
        return file.matches() ? Integer.parseInt(file.group(1)) : -1;
    }

    private static void sortAsNvidiaSmiDoes(List<MatchedDevice> devices) {
        if (devices.stream().allMatch(device -> number(device) >= 0)) {
            devices.sort(Comparator.comparingInt(DeviceMatcher::number));
        } else if (devices.stream().allMatch(device -> device.keys.containsKey(Mark.PCI_ADDRESS))) {
            devices.sort(
                    Comparator.comparing(device -> device.keys.getOrDefault(Mark.PCI_ADDRESS, "")));
        }
    }

    private static boolean fits(String type, MatchedDevice device) {
        // Slurm puts the card's name in front of a slice's profile: a100_1g.5gb.
        String wanted = device.isSlice() ? type.substring(type.lastIndexOf('_') + 1) : type;
        return device.any(
                sketch ->
                        sketch.type.equalsIgnoreCase(type)
                                || Device.builder(sketch.kind, sketch.kind)
                                        .model(sketch.model)
                                        .type(sketch.type)
                                        .build()
                                        .matchesType(wanted));
    }
}
