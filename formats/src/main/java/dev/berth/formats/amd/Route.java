package dev.berth.formats.amd;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Link;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a report says of the way between two GPUs. Zero is unsaid. */
final class Route {
    /** What the driver's weight adds for each XGMI link on the way. */
    private static final int XGMI_WEIGHT = 15;

    /** From a GPU to its NUMA node and on to another GPU there. */
    private static final int HOPS_IN_ONE_NODE = 2;

    private static final int WEIGHT_IN_ONE_NODE = 40;
    private static final Pattern BANDWIDTHS = Pattern.compile("(\\d{1,9})-(\\d{1,9})");

    enum Fact {
        WEIGHT,
        HOPS,
        TYPE,
        BANDWIDTH,
        /** Checked for being whole, and not used. */
        OTHER;

        /** The fact that a table's title or a JSON key speaks of. */
        static Fact of(String title) {
            String words = title.toLowerCase(Locale.ROOT).replace('_', ' ');
            if (words.contains("weight")) {
                return WEIGHT;
            } else if (words.contains("hops")) {
                return HOPS;
            } else if (words.contains("link type")) {
                return TYPE;
            }
            return words.contains("bandwidth") || words.contains("numa bw") ? BANDWIDTH : OTHER;
        }
    }

    private boolean typed;
    private boolean xgmi;
    private int weight;
    private int hops;
    private int bonded = 1;

    void put(Fact fact, String value, Place place) {
        if (value.equals("N/A")) {
            return;
        }
        switch (fact) {
            case WEIGHT -> weight = number(value, place);
            case HOPS -> hops = number(value, place);
            case TYPE -> type(value, place);
            case BANDWIDTH -> bandwidth(value, place);
            case OTHER -> {}
        }
    }

    private static int number(String value, Place place) {
        return place.checked(() -> Numbers.parse(value, 0, Integer.MAX_VALUE));
    }

    private void type(String value, Place place) {
        xgmi = value.equalsIgnoreCase("XGMI");
        if (!xgmi && !value.equalsIgnoreCase("PCIE")) {
            throw place.fault(
                    "the link type "
                            + Texts.quote(value)
                            + " is neither XGMI nor PCIE; was the file cut short?");
        }
        typed = true;
    }

    /** The least is one link's bandwidth, and the most is that of all of them. */
    private void bandwidth(String value, Place place) {
        Matcher range = BANDWIDTHS.matcher(value);
        if (!range.matches()) {
            throw place.fault(
                    Texts.quote(value) + " is not a range of bandwidths; was the file cut short?");
        }
        int least = Integer.parseInt(range.group(1));
        bonded = least == 0 ? 1 : Math.max(1, Integer.parseInt(range.group(2)) / least);
    }

    boolean isTyped() {
        return typed;
    }

    /** Empty for PCIe within a NUMA node, where the tools cannot see the switches. */
    Optional<Link> link() {
        if (xgmi) {
            return Optional.of(Xgmi.link(Math.max(hops, weight / XGMI_WEIGHT), bonded));
        }
        boolean far = hops > 0 ? hops > HOPS_IN_ONE_NODE : weight > WEIGHT_IN_ONE_NODE;
        return typed && far ? Optional.of(Link.SYS) : Optional.empty();
    }
}
