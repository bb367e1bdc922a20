package dev.berth.scheduler.ledger;

import dev.berth.placement.view.Placement;

import java.time.Instant;
import java.util.Optional;

/**
 * Exact resources, held for an interval.
 *
 * @param end when it must be given up; empty if it has no limit. Only a release frees it
 * @param parent the claim that it is carved from; empty if it is carved from the cluster
 */
public record Claim(
        Holder holder,
        Placement placement,
        Instant start,
        Optional<Instant> end,
        Optional<Holder> parent) {}
