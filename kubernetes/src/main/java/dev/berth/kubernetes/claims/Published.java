package dev.berth.kubernetes.claims;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** How what a driver publishes is kept among a device's attributes, and read back. */
final class Published {
    static final String DRIVER = "driver";
    static final String SHAREABLE = "allowMultipleAllocations";

    private static final String CAPACITY = "capacity:";

    // Text of another type is marked, so that it never equals a string.
    private static final String VERSION = "semver:";
    private static final String STRING = "string:";

    /** A value of a type that is not read, such as a list. */
    static final Attribute UNREAD = new Attribute.Text("unread:");

    /** Attributes that differ between like hosts. One that is missing here costs only speed. */
    private static final Set<String> IDENTITIES =
            Set.of(
                    "uuid",
                    "parentuuid",
                    "parentdeviceid",
                    "parentpciaddr",
                    "pcibusid",
                    "pciebusid",
                    "pciaddr",
                    "pciaddress",
                    "mac",
                    "macaddress",
                    "ipv4",
                    "ipv6",
                    "serial",
                    "serialnumber",
                    "guid",
                    "nodeguid");

    private Published() {}

    /** Whether an attribute of this name, without its domain, tells like devices apart. */
    static boolean isIdentity(String name) {
        return IDENTITIES.contains(name.toLowerCase(Locale.ROOT));
    }

    /** A name without a domain is in the driver's. */
    static String qualified(String driver, String name) {
        return name.contains("/") ? name : driver + "/" + name;
    }

    static String attributeKey(String qualified) {
        return isIdentity(qualified.substring(qualified.indexOf('/') + 1))
                ? Device.IDENTITY_PREFIX + qualified
                : qualified;
    }

    static String capacityKey(String qualified) {
        return CAPACITY + qualified;
    }

    static Attribute encode(DeviceAttribute value) {
        if (value.getString() != null) {
            String text = value.getString();
            return new Attribute.Text(
                    text.matches("(?s)(semver|string|unread):.*") ? STRING + text : text);
        }
        if (value.getVersion() != null) {
            return new Attribute.Text(VERSION + value.getVersion());
        }
        if (value.getInt() != null) {
            return new Attribute.Whole(value.getInt());
        }
        return value.getBool() != null ? new Attribute.Truth(value.getBool()) : UNREAD;
    }

    /** The variable {@code device} of a selector. */
    static Map<String, Object> variable(Device device) {
        Map<String, Map<String, Object>> attributes = new TreeMap<>();
        Map<String, Map<String, Object>> capacity = new TreeMap<>();
        device.attributes()
                .forEach(
                        (key, value) -> {
                            int slash = key.indexOf('/');
                            if (slash >= 0) {
                                boolean isCapacity = key.startsWith(CAPACITY);
                                (isCapacity ? capacity : attributes)
                                        .computeIfAbsent(
                                                key.substring(
                                                        key.lastIndexOf(':', slash) + 1, slash),
                                                _ -> new TreeMap<>())
                                        .put(
                                                key.substring(slash + 1),
                                                isCapacity
                                                                && value
                                                                        instanceof
                                                                        Attribute.Text(
                                                                                String amount)
                                                        ? new Amount(new BigDecimal(amount))
                                                        : decode(value));
                            }
                        });
        return Map.of(
                DRIVER,
                device.attribute(DRIVER).map(Published::decode).orElse(""),
                SHAREABLE,
                device.attribute(SHAREABLE).isPresent(),
                "attributes",
                attributes,
                "capacity",
                capacity);
    }

    private static Object decode(Attribute value) {
        return switch (value) {
            case Attribute.Text(String text) when text.startsWith(VERSION) ->
                    Version.parse(text.substring(VERSION.length()))
                            .<Object>map(version -> version)
                            .orElse(UNREAD);
            case Attribute.Text(String text) when text.startsWith(STRING) ->
                    text.substring(STRING.length());
            case Attribute.Text(String text) -> value.equals(UNREAD) ? UNREAD : text;
            case Attribute.Whole(long number) -> number;
            case Attribute.Decimal(double number) -> number;
            case Attribute.Truth(boolean truth) -> truth;
        };
    }
}
