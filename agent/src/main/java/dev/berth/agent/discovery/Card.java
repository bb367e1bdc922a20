package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;

import java.util.Map;
import java.util.Optional;

/**
 * A device as one look at the machine found it.
 *
 * @param device its CPUs are all those local to it, whether or not they are ours
 * @param fault why jobs cannot have it, if so
 * @param links to other cards of the same look, by their names
 */
record Card(Device device, Optional<String> fault, Map<String, Link> links) {
    /** A slice's name is its card's, this, and its number. */
    static final String SLICE = "-mig";

    static final String IN_MIG_MODE = "it is in MIG mode, so it cannot be given whole";

    private static final int MAX_SHARDS = 1 << 16;

    Card {
        links = Map.copyOf(links);
    }

    static String identity(Device device) {
        return device.uuid().isEmpty() ? device.pciAddress() : device.uuid();
    }

    /** One for each GiB, to the nearest: a 24 GiB card reports a little under that. */
    static int shards(long bytes) {
        return Math.clamp((bytes + (1L << 29)) >> 30, 0, MAX_SHARDS);
    }

    Optional<Link> linkTo(Card other) {
        return Optional.ofNullable(links.get(other.device.name()));
    }

    boolean isSlice() {
        return device.name().contains(SLICE);
    }

    boolean isSliceOf(Device whole) {
        return device.name().startsWith(whole.name() + SLICE);
    }

    boolean isUnwell() {
        return fault.isPresent() && !fault.get().equals(IN_MIG_MODE);
    }
}
