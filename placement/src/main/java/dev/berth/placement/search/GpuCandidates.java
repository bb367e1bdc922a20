package dev.berth.placement.search;

import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Share;

import java.util.Arrays;
import java.util.function.BiConsumer;

/** The GPUs that a part could take on a host, and what the search needs to know about each. */
final class GpuCandidates {
    private final HostProblem problem;
    private final Topology topology;
    private final long all;
    private final int[] order;
    private final long[] twins;
    private final long[] localityWeight;
    private final long[] surplusMemory;

    /** What taking each GPU alone would cost later jobs. */
    private final double[] harm;

    private final int closestLevel;

    GpuCandidates(HostProblem problem, long free, Binding binding, boolean nicsMatter) {
        this.problem = problem;
        topology = problem.topology;
        long usable = free;
        for (long rest = binding == Binding.PREFERRED ? 0 : free; rest != 0; rest &= rest - 1) {
            usable &=
                    problem.roomIn(topology.gpuZones(Bits.lowest(rest))) == 0
                            ? ~Long.lowestOneBit(rest)
                            : -1;
        }
        all = usable;
        order = Bits.members(all);
        twins = new long[topology.gpuCount()];
        localityWeight = new long[twins.length];
        surplusMemory = new long[twins.length];
        harm = new double[twins.length];
        long smallest = Long.MAX_VALUE;
        for (int gpu : order) {
            smallest = Math.min(smallest, topology.gpu(gpu).memoryMib());
        }
        boolean sized = problem.demand.clauses().number(Quantity.GPU_MEMORY) > 0;
        long weight = 1;
        for (int gpu : order) {
            surplusMemory[gpu] = sized ? topology.gpu(gpu).memoryMib() - smallest : 0;
            harm[gpu] = harmOf(gpu);
            weight *= relate(gpu, weight, nicsMatter);
        }
        sortByHarm();
        int level = 0;
        while (level < topology.levels().size() - 1 && !hasPairAt(level)) {
            level++;
        }
        closestLevel = level;
    }

    /** Finds a GPU's twins. If it starts a new locality, returns how many values that can count. */
    private int relate(int gpu, long weight, boolean nicsMatter) {
        boolean first = localityWeight[gpu] == 0;
        int alike = 0;
        for (int other : order) {
            if (topology.gpuZones(other) == topology.gpuZones(gpu)
                    && problem.asksOf(other) == problem.asksOf(gpu)) {
                alike++;
                localityWeight[other] = first ? weight : localityWeight[other];
                boolean asFree =
                        problem.free.units(topology.position(other))
                                == problem.free.units(topology.position(gpu));
                twins[gpu] |= asFree ? topology.twins(gpu, nicsMatter) & (1L << other) : 0;
            }
        }
        return first ? alike + 1 : 1;
    }

    private double harmOf(int gpu) {
        Device card = topology.gpu(gpu);
        Share share = problem.demand.share();
        if (share != null
                && problem.demand.settings().placement() != PlacementPolicy.LOWEST_INDEX
                && !Bits.has(problem.free.wholeGpus(), gpu)) {
            // Below that of any whole card, and least for the tightest fit.
            return card.fraction(problem.free.units(topology.position(gpu)) - share.unitsOf(card))
                    - 1;
        }
        if (problem.demand.ignoresWiring()) {
            return 0;
        }
        // Of cards that break links alike, the larger are kept for jobs that need them.
        double sum = 1e-9 * Math.log1p((double) card.memoryMib());
        for (long idle = problem.free.wholeGpus(); idle != 0; idle &= idle - 1) {
            sum += topology.affinity(gpu, Bits.lowest(idle));
        }
        return sum;
    }

    private void sortByHarm() {
        for (int i = 1; i < order.length; i++) {
            int gpu = order[i];
            int at = i;
            for (; at > 0 && harm[order[at - 1]] > harm[gpu] + 1e-11; at--) {
                order[at] = order[at - 1];
            }
            order[at] = gpu;
        }
    }

    long all() {
        return all;
    }

    /** The candidates, the least harmful first. */
    int inOrder(int i) {
        return order[i];
    }

    long twins(int gpu) {
        return twins[gpu];
    }

    long surplusMemory(int gpu) {
        return surplusMemory[gpu];
    }

    int closestLevel() {
        return closestLevel;
    }

    boolean hasPairAt(int level) {
        for (int gpu : order) {
            long closer = level == 0 ? 0 : topology.gpusWithin(level - 1, topology.position(gpu));
            if ((topology.gpusWithin(level, topology.position(gpu)) & ~closer & all) != 0) {
                return true;
            }
        }
        return false;
    }

    /** Equal for sets that have as many GPUs of each locality, and so get the same cores. */
    long localityKey(long gpus) {
        long key = 0;
        for (long rest = gpus; rest != 0; rest &= rest - 1) {
            key += localityWeight[Bits.lowest(rest)];
        }
        return key;
    }

    /** The links that a set would cut to the GPUs that stay idle, the closest weighing most. */
    double harm(long gpus) {
        double sum = 0;
        for (long rest = gpus; rest != 0; rest &= rest - 1) {
            int gpu = Bits.lowest(rest);
            sum += harm[gpu];
            for (long later = rest & (rest - 1); later != 0; later &= later - 1) {
                sum -= 2 * topology.affinity(gpu, Bits.lowest(later));
            }
        }
        return sum;
    }

    /** The candidates that serve some ask. */
    long serving(long[] serves) {
        long serving = 0;
        for (int gpu : order) {
            serving |= serves[gpu] != 0 ? 1L << gpu : 0;
        }
        return serving;
    }

    /**
     * Hands over an empty matching and the asks that each GPU serves: once, or if GPUs are counted
     * per socket, once for each choice of sockets, with an ask for each socket.
     */
    void forEachQuota(Budget budget, BiConsumer<Matching, long[]> search) {
        long gpuAsks = problem.demand.asksOfKind(Device.GPU);
        long[] serves = new long[twins.length];
        if (topology.hasCores()
                && problem.demand.asks().get(Bits.lowest(gpuAsks)).perSocket() > 0) {
            chooseSockets(0, Bits.members(gpuAsks), new int[0], serves, budget, search);
        } else {
            Arrays.setAll(serves, problem::asksOf);
            offer(Matching.of(problem.part, gpuAsks), serves, search);
        }
    }

    private void chooseSockets(
            int from,
            int[] asks,
            int[] wanted,
            long[] serves,
            Budget budget,
            BiConsumer<Matching, long[]> search) {
        budget.step();
        if (wanted.length
                == asks.length * problem.demand.clauses().count(Quantity.SOCKETS_PER_HOST)) {
            offer(new Matching(wanted), serves, search);
            return;
        }
        for (int socket = from; socket < topology.socketCount() && !topology.isCoarse(); socket++) {
            int[] moreWanted = Arrays.copyOf(wanted, wanted.length + asks.length);
            long[] moreServes = serves.clone();
            boolean enough = true;
            for (int i = 0; i < asks.length; i++) {
                int there = 0;
                for (int gpu : order) {
                    if ((topology.gpuZones(gpu) & topology.socketZones(socket)) != 0
                            && Bits.has(problem.asksOf(gpu), asks[i])) {
                        moreServes[gpu] |= 1L << (wanted.length + i);
                        there++;
                    }
                }
                moreWanted[wanted.length + i] = problem.demand.asks().get(asks[i]).perSocket();
                enough &= there >= moreWanted[wanted.length + i];
            }
            if (enough) {
                chooseSockets(socket + 1, asks, moreWanted, moreServes, budget, search);
            }
        }
    }

    private void offer(Matching matching, long[] serves, BiConsumer<Matching, long[]> search) {
        for (int gpu : order) {
            matching.add(serves[gpu]);
        }
        if (matching.missing() == 0) {
            matching.clear();
            search.accept(matching, serves);
        }
    }
}
