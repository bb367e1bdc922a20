package dev.berth.placement.search;

import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Picks a part's devices other than GPUs. */
final class OtherDevices {
    private final HostProblem problem;
    private final long asks;
    private final List<Integer> candidates = new ArrayList<>();

    OtherDevices(HostProblem problem) {
        this.problem = problem;
        asks = ((1L << problem.demand.asks().size()) - 1) & ~problem.demand.asksOfKind(Device.GPU);
        for (int position = 0; asks != 0 && position < problem.topology.deviceCount(); position++) {
            if ((problem.eligibility.asks(position) & asks) != 0
                    && problem.free.units(position) > 0) {
                candidates.add(position);
            }
        }
    }

    boolean areEnough() {
        Matching matching = Matching.of(problem.part, asks);
        for (int position : candidates) {
            matching.add(problem.eligibility.asks(position));
        }
        return matching.missing() == 0;
    }

    /** The positions of the given NICs and of as many more devices as are wanted, nearest first. */
    List<Integer> pick(long gpus, int[] nics) {
        double[] distance = new double[problem.topology.deviceCount()];
        for (int position : candidates) {
            distance[position] = distance(gpus, position);
        }
        for (int position : nics) {
            distance[position] = Double.NEGATIVE_INFINITY;
        }
        candidates.sort(Comparator.comparingDouble(position -> distance[position]));
        Matching matching = Matching.of(problem.part, asks);
        List<Integer> picked = new ArrayList<>();
        for (int position : candidates) {
            if (matching.add(problem.eligibility.asks(position))) {
                picked.add(position);
            }
        }
        return picked;
    }

    /** To the nearest of the GPUs; without GPUs, by whether the tasks would fit beside it. */
    private int distance(long gpus, int position) {
        if (gpus == 0) {
            return Math.max(
                    0,
                    problem.slotsInAll() - problem.roomIn(problem.topology.localZones(position)));
        }
        int level = 0;
        while ((problem.topology.gpusWithin(level, position) & gpus) == 0) {
            level++;
        }
        return level;
    }
}
