package dev.berth.placement.search;

import dev.berth.placement.hardware.Link;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Quantity;

import java.util.Arrays;
import java.util.List;

/** The best way to put a part on a host, still without the ids of cores. */
final class Fit {
    private static final int LINKS = Link.values().length;

    /** The part does not fit. */
    static final Fit NONE = absent();

    /** The search ran out of steps. */
    static final Fit UNKNOWN = absent();

    final long gpus;

    /** The positions of the other devices. */
    final List<Integer> others;

    final CorePlan cores;

    /** How many idle GPUs it leaves without a local core. */
    final int stranded;

    // In the order of the ranking, in terms that hold across hosts. Less is better.
    private final long[] quality;

    private Fit(long gpus, List<Integer> others, CorePlan cores, int stranded, long[] quality) {
        this.gpus = gpus;
        this.others = others;
        this.cores = cores;
        this.stranded = stranded;
        this.quality = quality;
    }

    private static Fit absent() {
        return withoutGpus(List.of(), new CorePlan(CorePlan.UNBOUND, false, List.of()), 0);
    }

    static Fit withoutGpus(List<Integer> others, CorePlan cores, int stranded) {
        return new Fit(0, others, cores, stranded, new long[0]);
    }

    /** Restates a score, which is in the host's own levels, by link class. */
    static Fit of(
            HostProblem problem, long gpus, List<Integer> others, CorePlan cores, Score score) {
        if (problem.demand.ignoresWiring()) {
            return new Fit(gpus, others, cores, 0, new long[0]);
        }
        Topology topology = problem.topology;
        List<Link> levels = topology.levels();
        long[] quality = new long[2 * LINKS + 4];
        int nicsAt = 2;
        int linksAt = nicsAt + LINKS + 1;
        quality[1] = cores.grade();
        for (int level = 0; level < levels.size(); level++) {
            long farther = level == 0 ? Long.bitCount(gpus) : score.gpusWithoutNic(level - 1);
            quality[nicsAt + place(levels.get(level))] =
                    score.ranksNics() ? farther - score.gpusWithoutNic(level) : 0;
        }
        quality[linksAt - 1] = score.mixesModels() ? 1 : 0;
        boolean sized = problem.demand.clauses().number(Quantity.GPU_MEMORY) > 0;
        for (long rest = gpus; rest != 0; rest &= rest - 1) {
            int gpu = Bits.lowest(rest);
            for (long later = rest & (rest - 1); later != 0; later &= later - 1) {
                Link link = levels.get(topology.level(gpu, topology.position(Bits.lowest(later))));
                quality[0] = Math.max(quality[0], LINKS - place(link));
                quality[linksAt + place(link)]++;
            }
            quality[quality.length - 1] += sized ? topology.gpu(gpu).memoryMib() : 0;
        }
        return new Fit(gpus, others, cores, score.stranded(), withoutZeros(quality));
    }

    /**
     * A far shorter list that sorts the same way: an amount counts for more the earlier its place.
     */
    private static long[] withoutZeros(long[] quality) {
        long[] kept = new long[quality.length];
        int count = 0;
        for (int at = 0; at < quality.length; at++) {
            if (at == 0 || quality[at] != 0) {
                kept[count++] = ((long) (quality.length - at) << 48) | quality[at];
            }
        }
        return Arrays.copyOf(kept, count);
    }

    /** Counted from the farthest. */
    @SuppressWarnings("EnumOrdinal")
    private static int place(Link link) {
        return LINKS - 1 - link.ordinal();
    }

    boolean exists() {
        return this != NONE && this != UNKNOWN;
    }

    /** By everything in the ranking from the worst link to the smallest cards. */
    int compareQuality(Fit other) {
        return Arrays.compare(quality, other.quality);
    }
}
