package dev.berth.formats.nvidia;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.CardAds;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What nvidia-smi's forms of output have in common. */
final class Cards {
    static final String NO_SLICES = "in MIG mode, with no slices";

    /** Cards whose slices have this many multiprocessors to each part, and nearly whole GiB. */
    private static final Pattern AMPERE = Pattern.compile("\\bA(?:100|800|30)\\b");

    private static final int MULTIPROCESSORS_PER_PART = 14;

    private static final Pattern CUDA =
            Pattern.compile("(?:CUDA Version: *+|<cuda_version>)(\\d{1,3})\\.(\\d{1,2})");

    private Cards() {}

    /** What a report's heading says of the driver, which holds for each of its cards. */
    static Map<String, Attribute> driver(Source source) {
        Matcher version = CUDA.matcher(source.text());
        return version.find()
                ? CardAds.cudaVersion(
                        Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2)))
                : Map.of();
    }

    /**
     * Adds a slice with a profile such as 1g.10gb, or an empty one. Its model leaves out the card's
     * name, so that a request for that card cannot be given a slice.
     */
    static DeviceSketch slice(HostSketch host, DeviceSketch card, String profile, Place place) {
        DeviceSketch slice = host.device(Device.GPU, place);
        slice.parent = card;
        slice.attributes.putAll(card.attributes);
        slice.onlyByType = true;
        slice.type = profile;
        slice.model = ("MIG " + profile).strip();
        card.outage = null;
        return slice;
    }

    /** Adds a slice from output that does not name profiles. */
    static void slice(
            HostSketch host, DeviceSketch card, int multiprocessors, long memoryMib, Place place) {
        boolean known =
                AMPERE.matcher(card.model).find()
                        && memoryMib > 0
                        && multiprocessors > 0
                        && multiprocessors % MULTIPROCESSORS_PER_PART == 0;
        String profile =
                known
                        ? multiprocessors / MULTIPROCESSORS_PER_PART
                                + "g."
                                + Math.ceilDiv(memoryMib, 1024)
                                + "gb"
                        : "";
        DeviceSketch slice = slice(host, card, profile, place);
        // A profile that was worked out gives way to one that another file states.
        slice.type = "";
        slice.memoryMib = memoryMib;
    }

    static BadInputException secondHost(Place place, String what, Place earlier) {
        return place.fault(
                what
                        + " is already at line "
                        + earlier.line()
                        + "; keep one host's output in each file, and give it as HOST=FILE");
    }
}
