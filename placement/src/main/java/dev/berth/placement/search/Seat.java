package dev.berth.placement.search;

import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Supply;

/** A part of a job on a particular host. */
record Seat(int position, HostKind kind, Supply supply, Part part, Fit fit) {
    long weight() {
        return kind.example().weight();
    }
}
