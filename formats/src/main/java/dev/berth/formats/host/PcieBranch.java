package dev.berth.formats.host;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.List;

/** A part of the PCIe tree, as far as the classes of the links between devices imply one. */
public sealed interface PcieBranch {
    record Leaf(Device device) implements PcieBranch {}

    /** A bridge or a switch, below which no two devices are farther apart than {@code reach}. */
    record Fork(Link reach, List<PcieBranch> children) implements PcieBranch {
        public String label() {
            return reach == Link.PHB
                    ? "host bridge"
                    : reach == Link.PXB ? "PCIe switches" : "PCIe switch";
        }
    }

    /** A fork with one child is left out, since nothing shows that it is there. */
    static List<PcieBranch> of(Hardware hardware, List<Device> devices) {
        return below(hardware, devices, List.of(Link.PHB, Link.PXB, Link.PIX));
    }

    private static List<PcieBranch> below(
            Hardware hardware, List<Device> devices, List<Link> levels) {
        if (levels.isEmpty()) {
            return devices.stream().<PcieBranch>map(Leaf::new).toList();
        }
        List<PcieBranch> branches = new ArrayList<>();
        for (List<Device> group :
                Joined.groups(
                        devices,
                        (one, other) -> {
                            // An NVLink tells nothing of the PCIe tree.
                            Link link = hardware.link(one.name(), other.name());
                            return !link.isAtLeastAsCloseAs(Link.NV1)
                                    && link.isAtLeastAsCloseAs(levels.getFirst());
                        })) {
            List<PcieBranch> children = below(hardware, group, levels.subList(1, levels.size()));
            branches.add(
                    children.size() == 1
                            ? children.getFirst()
                            : new Fork(levels.getFirst(), children));
        }
        return branches;
    }
}
