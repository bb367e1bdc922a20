package dev.berth.placement.search;

import dev.berth.placement.index.Supply;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/**
 * The free GPU capacity of a host that recent jobs could not use, for one kind of host and one
 * histogram. Immutable. It is the sum of two parts, in GPUs:
 *
 * <ul>
 *   <li>what is out of reach of the next job, as a mean over the shapes: slivers too thin for it,
 *       cards that it refuses, GPUs in no well-linked group of its size, or all of them if its CPUs
 *       or memory do not fit;
 *   <li>half of what the free CPUs and memory could not feed, at the mean appetite of those jobs.
 * </ul>
 */
final class Waste {
    private static final double UNFED = 0.5;

    /** So that one tiny share does not outweigh all other jobs. */
    private static final double MOST_SHARES_OF_A_CARD = 20;

    /** An assumed shape counts as one arrival, plus this part of all the real ones. */
    private static final double ASSUMED_PART = 0.01;

    /**
     * What a shape needs of the GPUs.
     *
     * @param cards those that it accepts
     * @param groups null for a share
     */
    record Need(long cards, double gpus, @Nullable LinkedGroups groups) {}

    /** A shape of job on this kind of host, and how many recent arrivals had it. */
    record Shape(Need need, double cpus, double memoryMib, double arrivals) {}

    // Shapes with one need lie together, from the end of the need before up to its own.
    private final Need[] needs;
    private final int[] ends;
    private final double[] cpus;
    private final double[] memoryMib;
    private final double[] weights;
    private final double gpusPerCpu;
    private final double gpusPerMib;

    /**
     * Two shapes are always assumed, so that the policy is sound before it has learnt anything: one
     * GPU with its part of the host's CPUs and memory, and all of the host's GPUs.
     */
    Waste(List<Shape> learnt, Supply empty, IntFunction<LinkedGroups> groups) {
        List<Shape> shapes = new ArrayList<>(learnt);
        double assumed = 1 + ASSUMED_PART * learnt.stream().mapToDouble(Shape::arrivals).sum();
        int gpus = Math.max(1, empty.usableGpus());
        shapes.add(
                new Shape(
                        new Need(-1, 1, groups.apply(1)),
                        (double) empty.cpus() / gpus,
                        (double) empty.memoryMib() / gpus,
                        assumed));
        gpusPerCpu = gpusPer(shapes, Shape::cpus);
        gpusPerMib = gpusPer(shapes, Shape::memoryMib);
        shapes.add(new Shape(new Need(-1, gpus, groups.apply(gpus)), 0, 0, assumed));

        Map<Need, List<Shape>> byNeed = new LinkedHashMap<>();
        double total = 0;
        for (Shape shape : shapes) {
            total += weight(shape);
            if (shape.need().cards() != 0) {
                byNeed.computeIfAbsent(shape.need(), _ -> new ArrayList<>()).add(shape);
            }
        }
        needs = byNeed.keySet().toArray(Need[]::new);
        ends = new int[needs.length];
        cpus = new double[shapes.size()];
        memoryMib = new double[shapes.size()];
        weights = new double[shapes.size()];
        int at = 0;
        int need = 0;
        for (List<Shape> alike : byNeed.values()) {
            for (Shape shape : alike) {
                cpus[at] = shape.cpus();
                memoryMib[at] = shape.memoryMib();
                weights[at++] = weight(shape) / total;
            }
            ends[need++] = at;
        }
    }

    /** Only small jobs can fill the last gaps, so a share counts as often as it fits on a card. */
    private static double weight(Shape shape) {
        return shape.arrivals() * Math.clamp(1 / shape.need().gpus(), 1, MOST_SHARES_OF_A_CARD);
    }

    private static double gpusPer(List<Shape> shapes, ToDoubleFunction<Shape> resource) {
        double gpus = 0;
        double amount = 0;
        for (Shape shape : shapes) {
            if (shape.need().cards() != 0) {
                gpus += shape.arrivals() * shape.need().gpus();
                amount += shape.arrivals() * resource.applyAsDouble(shape);
            }
        }
        return gpus / amount;
    }

    /**
     * @param free the free part of each card
     * @param freeCpus infinite where they are not checked, as is the memory
     */
    double of(double[] free, double freeCpus, double freeMib) {
        double all = 0;
        long idle = 0;
        long shared = 0;
        for (int gpu = 0; gpu < free.length; gpu++) {
            all += free[gpu];
            idle |= free[gpu] == 1 ? 1L << gpu : 0;
            shared |= free[gpu] > 0 && free[gpu] < 1 ? 1L << gpu : 0;
        }
        double usable = 0;
        for (int need = 0; need < needs.length; need++) {
            double reach = reach(needs[need], free, idle, shared);
            for (int i = need == 0 ? 0 : ends[need - 1]; reach != 0 && i < ends[need]; i++) {
                usable += cpus[i] <= freeCpus && memoryMib[i] <= freeMib ? weights[i] * reach : 0;
            }
        }
        double fed = Math.min(fed(freeCpus, gpusPerCpu), fed(freeMib, gpusPerMib));
        return all - usable + UNFED * Math.max(0, all - fed);
    }

    private static double fed(double free, double gpusPerUnit) {
        return Double.isInfinite(gpusPerUnit) ? gpusPerUnit : free * gpusPerUnit;
    }

    private static double reach(Need need, double[] free, long idle, long shared) {
        if (need.groups() != null) {
            return need.groups().worth(idle & need.cards());
        }
        double reach = Long.bitCount(idle & need.cards());
        for (long rest = shared & need.cards(); rest != 0; rest &= rest - 1) {
            double card = free[Bits.lowest(rest)];
            // The nudge keeps an exact fit from being lost to rounding.
            reach += card + 1e-9 >= need.gpus() ? card : 0;
        }
        return reach;
    }
}
