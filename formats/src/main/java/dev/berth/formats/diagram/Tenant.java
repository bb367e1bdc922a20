package dev.berth.formats.diagram;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Resources;

/**
 * Whatever has a colour in the diagram.
 *
 * @param job 0 if it is not one
 * @param label such as "job 12"
 * @param detail its name and user; may be empty
 */
record Tenant(long job, String label, String detail, String style, Resources resources) {
    String words() {
        return detail.isEmpty() ? label : label + " " + detail;
    }

    /** From 0 to 1. */
    double partOf(Device device) {
        return resources.devices().contains(device.name())
                ? 1
                : device.fraction(resources.shares().getOrDefault(device.name(), 0L));
    }
}
