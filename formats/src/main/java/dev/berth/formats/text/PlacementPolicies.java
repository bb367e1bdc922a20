package dev.berth.formats.text;

import dev.berth.placement.cluster.PlacementPolicy;

import java.util.List;

/** Placement policies by name. */
public final class PlacementPolicies {
    private PlacementPolicies() {}

    public static PlacementPolicy parse(String word) {
        List<PlacementPolicy> policies = List.of(PlacementPolicy.values());
        List<String> words = policies.stream().map(PlacementPolicy::word).toList();
        return policies.get(words.indexOf(Spelling.oneOf(word.strip(), words, "placement policy")));
    }
}
