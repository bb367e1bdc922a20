package dev.berth.formats.inventory;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PCI addresses, which each tool spells in its own way. */
public final class PciAddresses {
    private static final Pattern ADDRESS =
            Pattern.compile("(?:0{0,4}([0-9a-f]{4,8}):)?([0-9a-f]{2}:[0-9a-f]{2}\\.[0-7])");

    private PciAddresses() {}

    /** The kernel's spelling, 0000:3b:00.0. Other text is only put in lower case. */
    public static String normal(String address) {
        String lower = address.strip().toLowerCase(Locale.ROOT);
        if (lower.isEmpty()) {
            return lower;
        }
        Matcher parts = ADDRESS.matcher(lower);
        return parts.matches()
                ? Objects.requireNonNullElse(parts.group(1), "0000") + ":" + parts.group(2)
                : lower;
    }
}
