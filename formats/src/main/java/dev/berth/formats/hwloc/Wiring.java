package dev.berth.formats.hwloc;

import dev.berth.formats.amd.Xgmi;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.XmlElement;
import dev.berth.formats.text.Links;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Link classes from a topology's PCIe tree and its matrices of GPU links. */
final class Wiring {
    /** What hwloc counts for one NVLink, in MB/s: the first generation's, and the later ones'. */
    private static final long FIRST_NVLINK = 20_000;

    private static final long LATER_NVLINK = 25_000;

    private Wiring() {}

    static void read(
            XmlElement topology,
            List<Part> parts,
            List<Found> devices,
            HostSketch host,
            Consumer<String> notes) {
        Optional<Distances> nvLinks = Distances.read(topology, "NVLinkBandwidth", parts);
        Optional<Distances> hops = Distances.read(topology, "XGMIHops", parts);
        List<List<Part>> paths = devices.stream().map(found -> bridges(found.anchor())).toList();
        for (int one = 0; one < devices.size(); one++) {
            for (int other = one + 1; other < devices.size(); other++) {
                Found first = devices.get(one);
                Found second = devices.get(other);
                Optional<Link> pcie = Links.overPcie(paths.get(one), paths.get(other));
                nvLinks.flatMap(matrix -> nvLink(matrix, first, second))
                        .or(() -> xgmi(hops, first, second))
                        .or(() -> pcie)
                        .ifPresent(link -> host.link(first.device(), second.device(), link));
            }
        }
        long nvidia =
                devices.stream()
                        .filter(found -> found.device().kind.equals(Device.GPU))
                        .filter(found -> found.anchor().pciId().startsWith("10de"))
                        .count();
        if (nvidia > 1 && nvLinks.isEmpty()) {
            notes.accept(
                    "lists no NVLinks; if the host has some, add the output of nvidia-smi topo"
                            + " -m.");
        }
    }

    /** From the host bridge down. An AMD card's own bridges are no distance from its slot. */
    private static List<Part> bridges(Part anchor) {
        return anchor.ancestors()
                .filter(part -> part.is("Bridge") && !part.pciId().startsWith("1002"))
                .toList()
                .reversed();
    }

    private static Optional<Link> nvLink(Distances matrix, Found first, Found second) {
        long bandwidth =
                matrix.between(first, second)
                        + Math.min(matrix.toSwitches(first), matrix.toSwitches(second));
        long links =
                Math.ceilDiv(
                        bandwidth, bandwidth % LATER_NVLINK == 0 ? LATER_NVLINK : FIRST_NVLINK);
        return links == 0
                ? Optional.empty()
                : Optional.of(Link.bonded(Math.clamp(links, 1, Integer.MAX_VALUE)));
    }

    /** hwloc's XGMI bandwidths are a constant over the hops, so they do not count links. */
    private static Optional<Link> xgmi(Optional<Distances> matrix, Found first, Found second) {
        if (first.anchor() == second.anchor()) {
            return Optional.of(Xgmi.ONE_CARD);
        }
        long hops =
                matrix.map(known -> known.between(first, second))
                        .orElseGet(() -> arePeers(first, second) ? 1L : 0L);
        return hops == 0 ? Optional.empty() : Optional.of(Xgmi.link(hops, 1));
    }

    private static boolean arePeers(Found first, Found second) {
        for (Part handle : first.handles()) {
            List<String> peers = List.of(handle.info("XGMIPeers").split(" ", -1));
            if (second.handles().stream()
                    .anyMatch(peer -> peers.contains(peer.attribute("name")))) {
                return true;
            }
        }
        return false;
    }
}
