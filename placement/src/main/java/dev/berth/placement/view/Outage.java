package dev.berth.placement.view;

/**
 * Something that is out of service for now.
 *
 * @param device the device's name; empty for the whole host
 */
public record Outage(String device, String reason) {
    public static Outage ofHost(String reason) {
        return new Outage("", reason);
    }

    public boolean isWholeHost() {
        return device.isEmpty();
    }
}
