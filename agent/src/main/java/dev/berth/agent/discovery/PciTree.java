package dev.berth.agent.discovery;

import dev.berth.formats.inventory.PciModels;
import dev.berth.formats.text.Links;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where PCI devices sit and what they are, from sysfs. A seat is remembered when its device goes.
 */
final class PciTree {
    private static final List<String> NAME_LISTS =
            List.of("/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids");
    private static final Pattern HOST_BRIDGE =
            Pattern.compile("pci\\p{XDigit}{4,8}:\\p{XDigit}{2}");
    private static final Pattern ID = Pattern.compile("0x\\p{XDigit}{4}");
    private static final String AMD_GRAPHICS = "1002";

    /**
     * @param bridges from the host bridge down
     * @param numaNode negative if the firmware does not say
     */
    record Seat(List<String> bridges, long numaNode) {
        Optional<Link> linkTo(Seat other) {
            Optional<Link> link = Links.overPcie(bridges, other.bridges);
            boolean sharesSwitch = link.filter(found -> !found.equals(Link.PHB)).isPresent();
            if (!sharesSwitch
                    && numaNode != other.numaNode
                    && numaNode >= 0
                    && other.numaNode >= 0) {
                return Optional.of(Link.SYS);
            }
            if (link.isPresent()) {
                return link;
            }
            return numaNode < 0 || other.numaNode < 0 ? Optional.empty() : Optional.of(Link.NODE);
        }
    }

    private final SystemFiles files;
    private final Map<PciAddress, Seat> seats = new HashMap<>();
    private final Map<String, String> listedNames = new HashMap<>();

    PciTree(SystemFiles files) {
        this.files = files;
    }

    /** The partitions of an AMD card have function numbers that are not on the bus. */
    Optional<Seat> seat(PciAddress address) {
        if (!seats.containsKey(address)) {
            read(address)
                    .or(() -> read(address.firstFunction()))
                    .ifPresent(seat -> seats.put(address, seat));
        }
        return Optional.ofNullable(seats.get(address));
    }

    private Optional<Seat> read(PciAddress address) {
        List<String> bridges = new ArrayList<>();
        for (String name : files.realPath(address.folder())) {
            // An AMD card's own bridges are no distance from its slot.
            boolean bridge =
                    PciAddress.parse(name)
                            .filter(
                                    above ->
                                            !above.equals(address)
                                                    && !id(above, "vendor").equals(AMD_GRAPHICS))
                            .isPresent();
            if (bridges.isEmpty() ? HOST_BRIDGE.matcher(name).matches() : bridge) {
                bridges.add(name);
            }
        }
        return bridges.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Seat(
                                bridges,
                                files.number(address.folder() + "/numa_node").orElse(-1L)));
    }

    IdSet localCpus(PciAddress address) {
        return files.idList(address.folder() + "/local_cpulist")
                .map(IdSet::copyOf)
                .orElse(IdSet.EMPTY);
    }

    /**
     * @param reported the driver's name for it, if any, which comes before that in pci.ids
     */
    String model(PciAddress address, String reported) {
        String vendor = id(address, "vendor");
        String device = id(address, "device");
        if (vendor.isEmpty() || device.isEmpty()) {
            return reported;
        }
        String id = vendor + ":" + device;
        return PciModels.name(
                id,
                reported.isEmpty()
                        ? listedNames.computeIfAbsent(id, _ -> listedName(vendor, device))
                        : reported);
    }

    private String id(PciAddress address, String file) {
        return files.text(address.folder() + "/" + file)
                .filter(ID.asMatchPredicate())
                .map(id -> id.substring(2))
                .orElse("");
    }

    /** In pci.ids a vendor starts a line, and its devices follow, each after one tab. */
    private String listedName(String vendor, String device) {
        for (String list : NAME_LISTS) {
            boolean within = false;
            for (String line : files.lines(list)) {
                if (within && line.startsWith("\t" + device + " ")) {
                    return line.substring(device.length() + 1).strip();
                }
                if (!line.isEmpty() && !line.startsWith("\t") && !line.startsWith("#")) {
                    within = line.startsWith(vendor + " ");
                }
            }
        }
        return "";
    }
}
