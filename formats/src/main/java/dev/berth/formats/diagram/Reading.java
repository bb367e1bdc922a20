package dev.berth.formats.diagram;

import java.util.OptionalInt;

/**
 * What was measured of one job on one card.
 *
 * @param job 0 for a process of no job
 * @param loadPercent of the whole card
 */
public record Reading(
        String device, long job, long allocatedMib, long usedMib, OptionalInt loadPercent) {}
