package dev.berth.kubernetes.nodes;

import dev.berth.kubernetes.claims.Devices;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The links between a node's devices: the farthest that their attributes allow, so that a job that
 * insists on a link gets it. One PCIe root means one host bridge, and says nothing of the switches
 * below it, so it is PHB. One NUMA node is NODE. All else is SYS.
 */
final class Wiring {
    /** Drivers agree on no name: dra.net/numaNode, dra.cpu/numaNodeID, and plain numa. */
    private static final Pattern NUMA =
            Pattern.compile("(.*/)?numa_?(node)?_?(id)?", Pattern.CASE_INSENSITIVE);

    private static final Pattern NUMBER = Pattern.compile("\\d+");

    /** Of more devices than this only the GPUs' links are stated, since only they rank choices. */
    private static final int MAX_FULLY_LINKED = 64;

    private Wiring() {}

    static List<DeviceLink> of(List<Device> devices) {
        List<String> roots = devices.stream().map(Wiring::root).toList();
        List<String> banks = numaNodes(devices, roots);
        List<DeviceLink> links = new ArrayList<>();
        for (int i = 0; i < devices.size(); i++) {
            for (int j = 0; j < i; j++) {
                Device one = devices.get(j);
                Device other = devices.get(i);
                if (one.isGpu() || other.isGpu() || devices.size() <= MAX_FULLY_LINKED) {
                    Link link =
                            agree(roots, i, j)
                                    ? Link.PHB
                                    : agree(banks, i, j) ? Link.NODE : Link.SYS;
                    links.add(new DeviceLink(one.name(), other.name(), link));
                }
            }
        }
        return links;
    }

    private static boolean agree(List<String> values, int one, int other) {
        return !values.get(one).isEmpty() && values.get(one).equals(values.get(other));
    }

    /** A device that names no NUMA node is on that of any other under its root. */
    private static List<String> numaNodes(List<Device> devices, List<String> roots) {
        List<String> banks = new ArrayList<>();
        Map<String, String> byRoot = new HashMap<>();
        for (int i = 0; i < devices.size(); i++) {
            banks.add(numaNode(devices.get(i)));
            if (!banks.get(i).isEmpty() && !roots.get(i).isEmpty()) {
                byRoot.putIfAbsent(roots.get(i), banks.get(i));
            }
        }
        for (int i = 0; i < devices.size(); i++) {
            if (banks.get(i).isEmpty()) {
                banks.set(i, byRoot.getOrDefault(roots.get(i), ""));
            }
        }
        return banks;
    }

    private static String root(Device device) {
        return device.attribute(Devices.PCIE_ROOT).map(Wiring::text).orElse("");
    }

    /** The kernel says -1 where it does not know. */
    private static String numaNode(Device device) {
        return device.attributes().entrySet().stream()
                .filter(attribute -> NUMA.matcher(attribute.getKey()).matches())
                .map(attribute -> text(attribute.getValue()))
                .filter(NUMBER.asMatchPredicate())
                .findFirst()
                .orElse("");
    }

    private static String text(Attribute attribute) {
        return switch (attribute) {
            case Attribute.Text text -> text.value();
            case Attribute.Whole whole -> Long.toString(whole.value());
            case Attribute.Decimal _, Attribute.Truth _ -> "";
        };
    }
}
