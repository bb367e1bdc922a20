package dev.berth.formats.hwloc;

import dev.berth.formats.inventory.DeviceSketch;

import java.util.List;

/**
 * A device and where it is in the topology.
 *
 * @param anchor its PCI function, or the system's device if the file has no PCI tree
 * @param handles the system's devices for it, which distance matrices refer to
 */
record Found(DeviceSketch device, Part anchor, List<Part> handles) {}
