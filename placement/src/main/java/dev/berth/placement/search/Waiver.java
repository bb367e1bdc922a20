package dev.berth.placement.search;

import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;

import java.util.List;

/**
 * Parts of the site's rules to set aside, in order to find out whether they are in the way.
 *
 * @param clauses default clauses
 * @param keptForIdleGpus what is kept for each idle GPU
 */
public record Waiver(List<Clause> clauses, boolean keptForIdleGpus) {
    public static final Waiver NONE = new Waiver(List.of(), false);

    Settings applyTo(Settings settings) {
        Defaults defaults = applyTo(settings.defaults());
        return keptForIdleGpus
                ? new Settings(defaults, 0, 0).withPlacement(settings.placement())
                : settings.withDefaults(defaults);
    }

    Defaults applyTo(Defaults defaults) {
        return clauses.isEmpty()
                ? defaults
                : defaults.withAdded(
                        new Request(
                                defaults.added().clauses().stream()
                                        .filter(clause -> !clauses.contains(clause))
                                        .toList()));
    }
}
