package dev.berth.placement.search;

import java.util.List;
import java.util.function.ToIntFunction;

/** Hosts and the part that each takes. */
record Split(List<Member> members, List<Part> parts) {
    /** How far from even the parts are: the range of GPUs, then of tasks. */
    static long unevenness(List<Part> parts) {
        return range(parts, Part::gpus) * (Limits.COUNT + 1) + range(parts, Part::tasks);
    }

    private static long range(List<Part> parts, ToIntFunction<Part> amount) {
        int least = Integer.MAX_VALUE;
        int most = 0;
        for (Part part : parts) {
            least = Math.min(least, amount.applyAsInt(part));
            most = Math.max(most, amount.applyAsInt(part));
        }
        return (long) most - least;
    }

    long weight() {
        long sum = 0;
        for (Member member : members) {
            sum += member.example().weight();
        }
        return sum;
    }

    boolean isNoWorseThan(Split other) {
        return unevenness(parts) <= unevenness(other.parts) && weight() <= other.weight();
    }
}
