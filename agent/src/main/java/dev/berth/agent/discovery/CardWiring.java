package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Where one card's NVLinks lead, and from that and the PCIe tree its link to another card. */
final class CardWiring {
    /** Cards have up to 18 so far; NVML refuses a number past its own limit. */
    private static final int MAX_NVLINKS = 64;

    private final Nvml nvml;
    private final Nvml.Handle card;
    private final Optional<PciAddress> address;
    private final List<PciAddress> peers = new ArrayList<>();
    private int linksToSwitches;

    CardWiring(Nvml nvml, Nvml.Handle card, Optional<PciAddress> address) {
        this.nvml = nvml;
        this.card = card;
        this.address = address;
        for (int link = 0; link < MAX_NVLINKS; link++) {
            try {
                follow(link);
            } catch (NvmlException failure) {
                // A link that cannot be read is not counted; later ones may still work.
                if (failure.code() == NvmlException.INVALID_ARGUMENT) {
                    break;
                }
            }
        }
    }

    private void follow(int link) throws NvmlException {
        if (!nvml.isNvLinkActive(card, link)) {
            return;
        }
        if (leadsToSwitch(link)) {
            linksToSwitches++;
        } else {
            peers.add(nvml.nvLinkPeer(card, link));
        }
    }

    private boolean leadsToSwitch(int link) {
        try {
            return nvml.leadsToSwitch(card, link);
        } catch (NvmlException _) {
            // Old drivers cannot say, but can still name a peer.
            return false;
        }
    }

    /** Empty if NVML cannot say. A host's NVSwitches join every card that is on them. */
    Optional<Link> linkTo(CardWiring other) {
        int bonded =
                Math.min(directLinksTo(other), other.directLinksTo(this))
                        + Math.min(linksToSwitches, other.linksToSwitches);
        if (bonded > 0) {
            return Optional.of(Link.bonded(bonded));
        }
        try {
            return ofLevel(nvml.commonAncestor(card, other.card));
        } catch (NvmlException _) {
            return Optional.empty();
        }
    }

    private int directLinksTo(CardWiring other) {
        return other.address.map(peer -> Collections.frequency(peers, peer)).orElse(0);
    }

    /** Translates an nvmlGpuTopologyLevel_t. Level 0 is two GPUs on one board. */
    private static Optional<Link> ofLevel(int level) {
        return switch (level) {
            case 0, 10 -> Optional.of(Link.PIX);
            case 20 -> Optional.of(Link.PXB);
            case 30 -> Optional.of(Link.PHB);
            case 40 -> Optional.of(Link.NODE);
            case 50 -> Optional.of(Link.SYS);
            default -> Optional.empty();
        };
    }
}
