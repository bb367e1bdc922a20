package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.Place;

import java.util.List;

/**
 * A fault in Slurm's files that does not stop them being read.
 *
 * @param hosts those that it bears on, if any
 * @param problem a sentence, with the effect
 * @param remedy what to do to the line
 */
public record Flaw(
        Place place, boolean isError, List<String> hosts, String problem, String remedy) {
    public Flaw {
        hosts = List.copyOf(hosts);
    }
}
