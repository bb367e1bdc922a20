package dev.berth.placement.search;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Requirement.Closeness;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Optional;

/**
 * Chooses the NICs that are closest to a set of GPUs.
 *
 * <p>A choice's <i>distances</i> count, for each level from the farthest to the closest, the GPUs
 * with no chosen NIC within that level. Less is better, in that order. The search takes or leaves
 * the most useful NIC in turn, so its first answer is the greedy one, and on a tree of switches
 * that mostly meets the lower bound at once.
 */
final class NicSearch {
    private final HostProblem problem;
    private final Budget budget;
    private final int levels;
    private final int wanted;
    private final boolean booksNics;
    private final Matching matching;

    /** The place in the distances that must be 0, or -1. */
    private final int mustReach;

    private final boolean unreachable;

    // One NIC stands for all that are as far from every GPU and serve the same asks.
    private final int[] nics;
    private final long[][] reach;
    private final boolean[] decided;

    private final int[] gains = new int[Long.SIZE + 1];
    private final int[] taken;
    private final long[][] missedAt;
    private final long[] bound;
    private final long[] floor;
    private final long[] best;
    private int[] bestNics = new int[0];
    private boolean found;

    private NicSearch(HostProblem problem, Budget budget, long asks, Optional<Closeness> required) {
        this.problem = problem;
        this.budget = budget;
        Topology topology = problem.topology;
        levels = topology.levels().size();
        booksNics = asks != 0;
        matching = Matching.of(problem.part, asks);
        int limit =
                required.map(closeness -> topology.levelWithin(closeness.link())).orElse(levels);
        unreachable = limit < 0;
        mustReach = levels - 1 - limit;
        nics = distinctNics();
        wanted = booksNics ? Math.min(matching.missing(), nics.length) : nics.length;
        reach = new long[levels][nics.length];
        for (int place = 0; place < levels; place++) {
            for (int nic = 0; nic < nics.length; nic++) {
                reach[place][nic] = topology.gpusWithin(levels - 1 - place, nics[nic]);
            }
        }
        decided = new boolean[nics.length];
        taken = new int[wanted];
        missedAt = new long[wanted + 1][levels];
        bound = new long[levels];
        floor = new long[levels];
        best = new long[levels];
    }

    /** Null if the job neither books NICs nor asks to be near one. */
    static @Nullable NicSearch of(HostProblem problem, Budget budget) {
        long asks = 0;
        for (int ask : Bits.members(problem.demand.asksOfKind(Device.NIC))) {
            asks |= problem.part.devices().get(ask) > 0 ? 1L << ask : 0;
        }
        Optional<Closeness> required =
                problem.demand.clauses().on(Closeness.Between.GPU_AND_NIC, Closeness.class);
        return asks == 0 && required.isEmpty()
                ? null
                : new NicSearch(problem, budget, asks, required);
    }

    private int[] distinctNics() {
        int[] distinct = new int[problem.topology.deviceCount()];
        int count = 0;
        for (int position = 0; position < distinct.length; position++) {
            long units = problem.free.units(position);
            boolean usable =
                    problem.topology.device(position).isNic()
                            && (booksNics
                                    ? units > 0 && problem.eligibility.asks(position) != 0
                                    : units != FreeParts.UNREACHABLE);
            for (int i = 0; i < count && usable; i++) {
                usable = !alike(distinct[i], position);
            }
            if (usable) {
                distinct[count++] = position;
            }
        }
        return Arrays.copyOf(distinct, count);
    }

    private boolean alike(int one, int other) {
        for (int level = 0; level < levels; level++) {
            if (problem.topology.gpusWithin(level, one)
                    != problem.topology.gpusWithin(level, other)) {
                return false;
            }
        }
        return problem.eligibility.asks(one) == problem.eligibility.asks(other);
    }

    /** The GPUs that have some NIC as close as is required. */
    long servable(long gpus) {
        if (unreachable || mustReach < 0) {
            return unreachable ? 0 : gpus;
        }
        long served = 0;
        for (long near : reach[mustReach]) {
            served |= near;
        }
        return gpus & served;
    }

    /**
     * Writes a lower bound on the distances of any {@code count} of these GPUs. Returns false if
     * they cannot be as close as is required.
     */
    boolean lowerBound(long gpus, int count, long[] into, int offset) {
        for (int place = 0; place < levels; place++) {
            into[offset + place] = Math.max(0, count - mostReached(place, gpus, wanted));
        }
        return mustReach < 0 || into[offset + mustReach] == 0;
    }

    /** At most how many of these GPUs so many more NICs could bring within a level. */
    private int mostReached(int place, long gpus, int more) {
        long union = 0;
        long previous = 0;
        int largest = 0;
        long[] near = reach[place];
        for (int nic = 0; nic < near.length; nic++) {
            long gained = near[nic] & gpus;
            if (gained != 0 && gained != previous && !decided[nic]) {
                union |= gained;
                previous = gained;
                gains[Long.bitCount(gained)]++;
                largest = Math.max(largest, Long.bitCount(gained));
            }
        }
        int sum = 0;
        for (int gain = largest, left = more; gain > 0; gain--) {
            int used = Math.min(left, gains[gain]);
            sum += used * gain;
            left -= used;
            gains[gain] = 0;
        }
        return Math.min(sum, Long.bitCount(union));
    }

    /**
     * Writes the least distances of these GPUs. Returns false if they are farther than required.
     */
    boolean solve(long gpus, long[] into, int offset) {
        found = lowerBound(gpus, Long.bitCount(gpus), floor, 0);
        System.arraycopy(floor, 0, best, 0, levels);
        if (found && booksNics) {
            found = false;
            Arrays.fill(missedAt[0], gpus);
            branch(0);
        }
        System.arraycopy(best, 0, into, offset, levels);
        return found;
    }

    /**
     * The positions of the NICs that gave the last solution. More may be needed to make the count.
     */
    int[] chosen() {
        return bestNics;
    }

    private void branch(int depth) {
        budget.spend(levels);
        long[] missed = missedAt[depth];
        int nic = depth < wanted ? mostUseful(missed) : -1;
        if (found || nic < 0 || mustReach >= 0) {
            for (int place = 0; place < levels; place++) {
                bound[place] =
                        (long) Long.bitCount(missed[place])
                                - (nic < 0 ? 0 : mostReached(place, missed[place], wanted - depth));
            }
            if ((mustReach >= 0 && bound[mustReach] > 0)
                    || (found && Arrays.compare(bound, best) >= 0)) {
                return;
            }
        }
        if (nic < 0) {
            found = true;
            System.arraycopy(bound, 0, best, 0, levels);
            bestNics = Arrays.copyOf(taken, depth);
            return;
        }
        decided[nic] = true;
        if (matching.add(problem.eligibility.asks(nics[nic]))) {
            for (int place = 0; place < levels; place++) {
                missedAt[depth + 1][place] = missed[place] & ~reach[place][nic];
            }
            taken[depth] = nics[nic];
            branch(depth + 1);
            matching.removeLast();
        }
        if (!found || !Arrays.equals(best, floor)) {
            branch(depth);
        }
        decided[nic] = false;
    }

    /** The undecided NIC that would lessen the distances most, or -1 if none would. */
    private int mostUseful(long[] missed) {
        int chosen = -1;
        for (int nic = 0; nic < nics.length; nic++) {
            int difference = 0;
            for (int place = 0; place < levels && difference == 0 && !decided[nic]; place++) {
                difference =
                        Long.bitCount(reach[place][nic] & missed[place])
                                - (chosen < 0
                                        ? 0
                                        : Long.bitCount(reach[place][chosen] & missed[place]));
            }
            chosen = difference > 0 ? nic : chosen;
        }
        return chosen;
    }
}
