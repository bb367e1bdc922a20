package dev.berth.scheduler.lease;

import dev.berth.placement.request.Request;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * One request of a lease.
 *
 * @param name what its owner calls it; may be empty
 * @param devices names of devices that it must have, on the one host that the request names. They
 *     need not be counted in the request
 */
public record LeasePart(String name, Request request, Set<String> devices) {
    public LeasePart {
        devices = Collections.unmodifiableSet(new TreeSet<>(devices));
    }

    public static LeasePart of(Request request) {
        return new LeasePart("", request, Set.of());
    }
}
