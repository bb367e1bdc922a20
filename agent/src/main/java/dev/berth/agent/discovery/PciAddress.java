package dev.berth.agent.discovery;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place on the PCI bus, ordered by domain, bus, device and function. */
record PciAddress(long packed) implements Comparable<PciAddress> {
    private static final Pattern FORM =
            Pattern.compile("(\\p{XDigit}{4,8}):(\\p{XDigit}{2}):(\\p{XDigit}{2})\\.([0-7])");

    /** Reads the kernel's form, and NVML's with its longer domain and capitals. */
    static Optional<PciAddress> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String digits = parts.group(1) + parts.group(2) + parts.group(3) + parts.group(4);
        return Optional.of(new PciAddress(Long.parseLong(digits, 16)));
    }

    String folder() {
        return "/sys/bus/pci/devices/" + this;
    }

    PciAddress firstFunction() {
        return new PciAddress(packed & ~0xfL);
    }

    @Override
    public int compareTo(PciAddress other) {
        return Long.compare(packed, other.packed);
    }

    /** The kernel's form, as in 0000:3b:00.0. */
    @Override
    public String toString() {
        return "%04x:%02x:%02x.%x"
                .formatted(packed >> 20, (packed >> 12) & 0xff, (packed >> 4) & 0xff, packed & 0xf);
    }
}
