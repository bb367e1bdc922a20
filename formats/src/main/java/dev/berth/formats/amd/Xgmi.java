package dev.berth.formats.amd;

import dev.berth.placement.hardware.Link;

/** AMD's links between GPUs, as link classes. */
public final class Xgmi {
    /** Two partitions of one card. */
    public static final Link ONE_CARD = Link.NV18;

    private Xgmi() {}

    /** A direct link counts as NVLink does. A path through other GPUs still spares the CPU. */
    public static Link link(long hops, int bonded) {
        return hops > 1 ? Link.PIX : Link.bonded(bonded);
    }
}
