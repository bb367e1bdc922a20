package dev.berth.formats.condor.config;

import dev.berth.formats.condor.SlotAds;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A host's GPUs as HTCondor lists them: ids, which may repeat, and each card's properties. */
final class ListedCards {
    static final String DETECTED = "DetectedGPUs";

    private static final String ID = "Id";
    private static final int SHORT_ID_LENGTH = "GPU-01234567".length();
    private static final Pattern PROFILE = Pattern.compile("\\b\\d{1,2}g\\.\\d{1,4}gb\\S*+");
    private static final Pattern PROPERTY = Pattern.compile("[A-Z]\\w*+");

    private static final Pattern CUT_NAME = Pattern.compile("(?:GPU|MIG|CUDA|Comm)\\w*+");

    private final List<String> ids;
    private final Place place;
    private final Map<String, Map<String, Value>> properties = new LinkedHashMap<>();

    ListedCards(List<String> ids, Place place) {
        if (ids.size() > Hardware.MAX_DEVICES) {
            throw place.fault("too many GPU ids; the limit is " + Hardware.MAX_DEVICES + " a host");
        }
        this.ids = ids;
        this.place = place;
        ids.forEach(id -> properties.put(id, new TreeMap<>(String.CASE_INSENSITIVE_ORDER)));
    }

    /** From the output of condor_gpu_discovery. */
    static ListedCards discovered(Source source) {
        List<ListedAd> ads = AdLines.read(source);
        if (ads.size() > 1) {
            throw ads.get(1)
                    .start
                    .fault(
                            "a second output starts here; keep one host's output in each file,"
                                    + " and give it as HOST=FILE");
        }
        if (ads.isEmpty() || !ads.getFirst().has(DETECTED)) {
            throw AdLines.cutShort(source.at(1), "the line " + DETECTED + "= is missing");
        }
        ListedAd ad = ads.getFirst();
        if (CUT_NAME.matcher(source.lines().getLast().strip()).matches()) {
            throw AdLines.cutShort(source.at(source.lines().size()), "this name has no value");
        }
        ListedAd.Entry list = ad.entry(DETECTED).orElseThrow();
        if (!(list.value() instanceof Value.Text) && !list.text().equals("0")) {
            throw list.place().fault(DETECTED + " must be a list of ids in quotes, or 0");
        }
        ListedCards cards = new ListedCards(ad.ids(DETECTED), list.place());
        cards.checkWhole(ad);
        cards.learn(ad, "");
        return cards;
    }

    /** The tool says the same things of each card of a kind, so a card with less was cut off. */
    private void checkWhole(ListedAd ad) {
        boolean isNested =
                ad.has("Common") || ids.stream().map(SlotAds::attributeName).anyMatch(ad::has);
        int most = 0;
        for (String id : properties.keySet()) {
            most = Math.max(most, isSlice(id) ? 0 : flat(ad, SlotAds.attributeName(id)).size());
        }
        for (String id : properties.keySet()) {
            String name = SlotAds.attributeName(id);
            if (isNested ? !ad.has(name) : !isSlice(id) && flat(ad, name).size() < most) {
                throw AdLines.cutShort(
                        ad.end, "properties of " + Texts.shorten(id) + " are missing after this");
            }
        }
    }

    /** Adds what the ad says of the cards, whose nested ads have this prefix. */
    void learn(ListedAd ad, String prefix) {
        Map<String, Value> common = new HashMap<>(nested(ad, "Common"));
        Stream.of("CUDA", "OCL", "HIP").forEach(runtime -> common.putAll(flat(ad, runtime)));
        properties.forEach(
                (id, known) -> {
                    String name = SlotAds.attributeName(id);
                    common.forEach(known::putIfAbsent);
                    known.putAll(flat(ad, name));
                    known.putAll(nested(ad, prefix + name));
                });
    }

    private static Map<String, Value> flat(ListedAd ad, String prefix) {
        Map<String, Value> found = new HashMap<>();
        for (ListedAd.Entry entry : ad.startingWith(prefix)) {
            String property = entry.name().substring(prefix.length());
            if (PROPERTY.matcher(property).matches()) {
                found.put(property, entry.value());
            }
        }
        return found;
    }

    private static Map<String, Value> nested(ListedAd ad, String name) {
        Map<String, Value> found = new HashMap<>();
        for (ListedAd.Entry entry : ad.entry(name).stream().toList()) {
            if (!(entry.value() instanceof Value.Ad(ClassAd card))) {
                throw entry.place().fault(entry.name() + " must be a list of properties in [ ]");
            }
            card.names().forEach(property -> found.put(property, card.value(property)));
        }
        return found;
    }

    List<String> ids() {
        return ids;
    }

    private static boolean isSlice(String id) {
        return id.startsWith("MIG-");
    }

    /** Adds a device for each distinct id, and returns them by id. */
    Map<String, DeviceSketch> sketch(HostSketch host, Survey survey) {
        Map<String, DeviceSketch> devices = new LinkedHashMap<>();
        properties.forEach(
                (id, known) -> {
                    DeviceSketch device = host.device(Device.GPU, place);
                    devices.put(id, device);
                    Map<String, Value> rest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                    rest.putAll(known);
                    describe(device, id, rest);
                    int turns = Collections.frequency(ids, id);
                    if (turns > 1) {
                        device.shards = turns;
                        survey.note(
                                "A GPU that HTCondor lists several times is one card with a shard"
                                        + " for each time: --gres=shard:1.");
                    }
                    if (isSlice(id)) {
                        survey.note("MIG slices are given only by type: --gres=gpu:mig:1.");
                    }
                });
        return devices;
    }

    /** Removes each property from {@code rest} as it finds a field, and keeps the others. */
    private void describe(DeviceSketch device, String id, Map<String, Value> rest) {
        rest.remove(ID);
        String uuid = takeText(rest, "DeviceUuid").replace(" ", "");
        if (uuid.isEmpty()) {
            device.uuid = id.length() > SHORT_ID_LENGTH && id.matches("(GPU|MIG)-.*") ? id : "";
        } else {
            device.uuid = uuid.matches("(GPU|MIG)-.*") ? uuid : "GPU-" + uuid;
        }
        if (!device.uuid.startsWith(id)) {
            device.attributes.put(ID, new Attribute.Text(id));
        }
        device.pciAddress = takeText(rest, "DevicePciBusId").replace(" ", "");
        if (isSlice(id)) {
            // The model leaves out the card's name, so that a request for it cannot get a slice.
            Matcher profile =
                    PROFILE.matcher(
                            rest.get("DeviceName") instanceof Value.Text(String name) ? name : "");
            device.onlyByType = true;
            device.model = profile.find() ? "MIG " + profile.group() : "MIG";
        } else {
            device.model = takeText(rest, "DeviceName");
        }
        // Under -divide, GlobalMemoryMb is a part of the card and DeviceMemoryMb is all of it.
        Optional<Double> memory = takeNumber(rest, "GlobalMemoryMb");
        device.memoryMib =
                takeNumber(rest, "DeviceMemoryMb").or(() -> memory).orElse(0.0).longValue();
        takeNumber(rest, "Capability")
                .ifPresent(
                        number ->
                                device.attributes.put(
                                        Device.CAPABILITY, new Attribute.Decimal(number)));
        rest.forEach(
                (name, value) ->
                        attribute(value).ifPresent(one -> device.attributes.put(name, one)));
    }

    private static String takeText(Map<String, Value> rest, String name) {
        return rest.remove(name) instanceof Value.Text(String text) ? text.strip() : "";
    }

    private Optional<Double> takeNumber(Map<String, Value> rest, String name) {
        return Optional.ofNullable(rest.remove(name))
                .map(
                        value ->
                                ListedAd.number(value)
                                        .filter(number -> number >= 0 && number < Integer.MAX_VALUE)
                                        .orElseThrow(
                                                () ->
                                                        place.fault(
                                                                "a GPU's %s cannot be %s"
                                                                        .formatted(
                                                                                name,
                                                                                Texts.quote(
                                                                                        value
                                                                                                .print())))));
    }

    private static Optional<Attribute> attribute(Value value) {
        return switch (value) {
            case Value.Text(String text) -> Optional.of(new Attribute.Text(text));
            case Value.Whole(long whole) -> Optional.of(new Attribute.Whole(whole));
            case Value.Bool(boolean truth) -> Optional.of(new Attribute.Truth(truth));
            default -> ListedAd.number(value).map(Attribute.Decimal::new);
        };
    }

    /** Whether HTCondor would call the device by this id. */
    static boolean isCalled(DeviceSketch device, String id) {
        return new Attribute.Text(id).equals(device.attributes.get(ID))
                || (id.length() >= SHORT_ID_LENGTH && device.uuid.startsWith(id));
    }

    /** A short id is the start of a UUID. Where another file has the rest, the cards then merge. */
    static void completeUuids(List<HostSketch> hosts) {
        List<DeviceSketch> all = hosts.stream().flatMap(host -> host.devices.stream()).toList();
        Map<Attribute, String> uuids = new HashMap<>();
        for (DeviceSketch device : all) {
            if (device.uuid.length() > SHORT_ID_LENGTH) {
                uuids.put(
                        new Attribute.Text(device.uuid.substring(0, SHORT_ID_LENGTH)), device.uuid);
            }
        }
        for (DeviceSketch device : all) {
            if (device.uuid.isEmpty()) {
                device.uuid = uuids.getOrDefault(device.attributes.get(ID), "");
            }
        }
    }
}
