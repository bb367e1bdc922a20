package dev.berth.placement.hardware;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** How close two devices are. The order is closest first. NV<i>n</i> is <i>n</i> bonded links. */
public enum Link {
    NV18,
    NV17,
    NV16,
    NV15,
    NV14,
    NV13,
    NV12,
    NV11,
    NV10,
    NV9,
    NV8,
    NV7,
    NV6,
    NV5,
    NV4,
    NV3,
    NV2,
    NV1,
    /** At most one PCIe bridge apart. */
    PIX,
    /** Several PCIe bridges apart, below one host bridge. */
    PXB,
    /** Through a PCIe host bridge. */
    PHB,
    /** Between host bridges of one NUMA node. */
    NODE,
    /** Between NUMA nodes. */
    SYS;

    /** Reads a class in any case. "NV" is NV1 and "SOC" is SYS. */
    public static Optional<Link> parse(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT);
        return switch (name) {
            case "NV" -> Optional.of(NV1);
            case "SOC" -> Optional.of(SYS);
            default -> Arrays.stream(values()).filter(link -> link.name().equals(name)).findFirst();
        };
    }

    /** The class of so many bonded GPU links. More than 18 count as 18. */
    public static Link bonded(int links) {
        if (links < 1) {
            throw new IllegalArgumentException("a bond needs at least one link");
        }
        return valueOf("NV" + Math.min(links, 18));
    }

    public boolean isAtLeastAsCloseAs(Link other) {
        return compareTo(other) <= 0;
    }
}
