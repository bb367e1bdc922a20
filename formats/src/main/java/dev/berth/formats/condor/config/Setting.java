package dev.berth.formats.condor.config;

import dev.berth.formats.inventory.Place;

/**
 * One macro of a condor_config, as it was written.
 *
 * @param isImplied whether its line says something else, such as "use feature"
 */
public record Setting(String name, String text, Place place, boolean isImplied) {}
