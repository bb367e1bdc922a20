package dev.berth.placement.search;

/** How much a search must find out. */
enum Goal {
    /** Only whether there is a placement. */
    ANY,
    BEST
}
