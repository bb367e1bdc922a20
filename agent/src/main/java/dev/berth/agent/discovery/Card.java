package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;

import java.util.Map;
import java.util.Optional;

/**
 * A card that CUDA would enumerate.
 *
 * @param device its CPUs are all those local to it, whether or not they are ours
 * @param fault why jobs cannot have it, if so
 * @param links to the cards before it, by their names
 */
record Card(Device device, Optional<String> fault, Map<String, Link> links) {
    Card {
        links = Map.copyOf(links);
    }
}
