package dev.berth.agent.cgroup;

import dev.berth.agent.discovery.DeviceNodes;
import dev.berth.agent.discovery.DeviceNodes.Node;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a job may not open: the devices that it did not book, but for NICs that all jobs share.
 *
 * @param nodes those of their nodes that none of the job's own devices needs
 */
record HiddenDevices(Set<String> names, Set<Node> nodes) {
    static final HiddenDevices NONE = new HiddenDevices(Set.of(), Set.of());

    static HiddenDevices of(Hardware hardware, List<String> booked, DeviceNodes nodes) {
        Set<Node> needed = new HashSet<>();
        Map<String, Set<Node>> others = new HashMap<>();
        for (Device device : hardware.devices()) {
            if (booked.contains(device.name())) {
                needed.addAll(nodes.of(device));
            } else if (!device.isNic() || device.dedicated()) {
                others.put(device.name(), nodes.of(device));
            }
        }
        others.values().removeIf(needed::containsAll);
        Set<Node> denied = new HashSet<>();
        others.values().forEach(denied::addAll);
        denied.removeAll(needed);
        return new HiddenDevices(Set.copyOf(others.keySet()), Set.copyOf(denied));
    }
}
