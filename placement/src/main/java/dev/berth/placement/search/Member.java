package dev.berth.placement.search;

import dev.berth.placement.cluster.Host;

/** A host that could take a part of a job. */
record Member(int position, Taker.Capacity capacity, boolean required) {
    int most(int dimension) {
        return capacity.most[dimension];
    }

    Host example() {
        return capacity.taker.hosts().kind().example();
    }
}
