package dev.berth.placement.cluster;

import java.util.Locale;

/** How to choose among the placements that meet a request. It never changes whether one exists. */
public enum PlacementPolicy {
    /** The best connected, and of those the one that harms later jobs least. */
    BERTH,

    /** A baseline: the host left with the least CPU and GPU, and the tightest card for a share. */
    BEST_FIT,

    /** A baseline: the first host, and its lowest-numbered devices. */
    LOWEST_INDEX;

    /** Its name in a cluster file, such as "best-fit". */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
