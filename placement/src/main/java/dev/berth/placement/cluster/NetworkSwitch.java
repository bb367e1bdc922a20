package dev.berth.placement.cluster;

import java.util.List;

/**
 * A switch in the network's tree. A host's leaf is the first switch that lists it.
 *
 * @param hosts the hosts plugged into it
 * @param switches the switches below it
 */
public record NetworkSwitch(String name, List<String> hosts, List<String> switches) {
    public NetworkSwitch {
        if (name.isBlank()) {
            throw new IllegalArgumentException("a switch needs a name");
        }
        hosts = List.copyOf(hosts);
        switches = List.copyOf(switches);
    }
}
