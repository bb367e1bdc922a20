package dev.berth.placement.hardware;

/** The link between two devices of one host, by name. It holds in both directions. */
public record DeviceLink(String first, String second, Link link) {
    public DeviceLink {
        if (first.equals(second)) {
            throw new IllegalArgumentException("a link joins " + first + " to itself");
        }
    }
}
