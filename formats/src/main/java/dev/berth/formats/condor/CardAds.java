package dev.berth.formats.condor;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;

import java.util.Locale;
import java.util.Map;

/**
 * A card's properties under HTCondor's names. What the hardware's description omits is left out.
 */
public final class CardAds {
    /** The attribute for whether a card corrects memory errors, an {@link Attribute.Truth}. */
    public static final String ECC_ENABLED = "ECCEnabled";

    private static final String UUID_PREFIX = "GPU-";
    private static final int SHORT_ID_DIGITS = 8;

    private CardAds() {}

    public static ClassAd of(Device card) {
        ClassAd.Builder ad = ClassAd.builder();
        if (!card.uuid().isEmpty()) {
            boolean whole = card.uuid().startsWith(UUID_PREFIX);
            String digits = whole ? card.uuid().substring(UUID_PREFIX.length()) : card.uuid();
            ad.put(
                    "Id",
                    whole
                            ? UUID_PREFIX
                                    + digits.substring(
                                            0, Math.min(digits.length(), SHORT_ID_DIGITS))
                            : digits);
            ad.put("DeviceUuid", digits);
        }
        if (!card.label().isEmpty()) {
            ad.put("DeviceName", card.label());
        }
        if (!card.pciAddress().isEmpty()) {
            ad.put("DevicePciBusId", card.pciAddress().toUpperCase(Locale.ROOT));
        }
        if (card.memoryMib() > 0) {
            ad.put("GlobalMemoryMb", card.memoryMib());
        }
        card.attributes()
                .forEach(
                        (name, attribute) ->
                                ad.put(
                                        name.equals(Device.CAPABILITY) ? "Capability" : name,
                                        value(attribute)));
        return ad.build();
    }

    /** The attributes for a driver that supports up to this version of CUDA. */
    public static Map<String, Attribute> cudaVersion(int major, int minor) {
        return Map.of(
                "DriverVersion",
                new Attribute.Decimal(Double.parseDouble(major + "." + minor)),
                "MaxSupportedVersion",
                new Attribute.Whole(1000L * major + 10L * minor));
    }

    private static Value value(Attribute attribute) {
        return switch (attribute) {
            case Attribute.Text text -> new Value.Text(text.value());
            case Attribute.Whole whole -> new Value.Whole(whole.value());
            case Attribute.Decimal decimal -> new Value.Real(decimal.value());
            case Attribute.Truth truth -> new Value.Bool(truth.value());
        };
    }
}
