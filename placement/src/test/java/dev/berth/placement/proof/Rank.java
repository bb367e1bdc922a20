package dev.berth.placement.proof;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Quantity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Where a placement on one host stands in the contract's order. Less is better.
 *
 * @param binding {@link #SPREAD}, {@link #BOUND} plus any extra CPUs, or {@link #UNBOUND}
 * @param nicLinks worst first, as are {@code gpuLinks}
 */
record Rank(
        long weight,
        int worstLink,
        int binding,
        List<Integer> nicLinks,
        boolean mixed,
        List<Integer> gpuLinks,
        long cardMemory) {
    static final int SPREAD = 0;
    static final int BOUND = 1;
    static final int UNBOUND = 1000;

    static final Comparator<Rank> BY_LINK =
            Comparator.comparingLong(Rank::weight).thenComparingInt(Rank::worstLink);

    /** For hosts on which "spread" has no one meaning. */
    static final Comparator<Rank> BY_BINDING =
            BY_LINK.thenComparingInt(rank -> Math.max(BOUND, rank.binding));

    static final Comparator<Rank> IN_FULL =
            BY_LINK.thenComparingInt(Rank::binding)
                    .thenComparing(Rank::nicLinks, Rank::compare)
                    .thenComparing(Rank::mixed)
                    .thenComparing(Rank::gpuLinks, Rank::compare)
                    .thenComparingLong(Rank::cardMemory);

    static Rank of(Part part, List<Device> gpus, List<Integer> nicLinks, int binding) {
        List<Integer> links = new ArrayList<>();
        for (int one = 0; one < gpus.size(); one++) {
            for (int other = 0; other < one; other++) {
                links.add(part.distance(gpus.get(one), gpus.get(other)));
            }
        }
        links.sort(Comparator.reverseOrder());
        return new Rank(
                part.view().host().weight(),
                links.isEmpty() ? 0 : links.getFirst(),
                binding,
                nicLinks,
                gpus.stream().anyMatch(gpu -> !gpu.model().equals(gpus.getFirst().model())),
                links,
                part.terms().has(Quantity.GPU_MEMORY)
                        ? gpus.stream().mapToLong(Device::memoryMib).sum()
                        : 0);
    }

    static int compare(List<Integer> one, List<Integer> other) {
        return Arrays.compare(one.toArray(Integer[]::new), other.toArray(Integer[]::new));
    }
}
