package dev.berth.placement.search;

import java.util.Arrays;

/**
 * Quick lower bounds on the grade of binding, which spare the search from planning cores in vain.
 */
final class GradeBounds {
    /** The grade of GPUs that cannot be bound, when they must be. */
    static final int IMPOSSIBLE = Integer.MAX_VALUE;

    private final HostProblem problem;
    private final Binding binding;
    private final int ofAny;
    private final long[] partners;

    GradeBounds(HostProblem problem, Binding binding, long candidates) {
        this.problem = problem;
        this.binding = binding;
        partners = new long[problem.topology.gpuCount()];
        boolean oneSocket = binding == Binding.ONE_SOCKET && !problem.demand.bindsByTask();
        Arrays.fill(partners, oneSocket ? 0 : candidates);
        for (int socket = 0; oneSocket && socket < problem.topology.socketCount(); socket++) {
            pairUp(problem.topology.socketZones(socket), candidates);
        }
        ofAny =
                problem.topology.hasCores()
                        ? ofAny(new Localities(problem.topology, candidates))
                        : CorePlan.SPREAD;
    }

    private void pairUp(long socket, long candidates) {
        long there = 0;
        for (int gpu : Bits.members(candidates)) {
            there |= problem.roomIn(problem.topology.gpuZones(gpu) & socket) > 0 ? 1L << gpu : 0;
        }
        if (problem.roomIn(socket) >= problem.slotsInAll()) {
            for (int gpu : Bits.members(there)) {
                partners[gpu] |= there;
            }
        }
    }

    private int ofAny(Localities localities) {
        int[] rooms = new int[localities.size()];
        int[] sizes = new int[localities.size()];
        Arrays.setAll(rooms, group -> problem.roomIn(localities.zones(group)));
        Arrays.setAll(sizes, group -> rooms[group] == 0 ? 0 : localities.gpus(group));
        Arrays.sort(rooms);
        Arrays.sort(sizes);
        int room = 0;
        int groups = 0;
        int missing = problem.part.gpus();
        for (int i = 1; i <= Math.min(rooms.length, problem.part.gpus()); i++) {
            room += rooms[rooms.length - i];
            groups += missing > 0 ? 1 : 0;
            missing -= sizes[sizes.length - i];
        }
        if (room < problem.slotsInAll() || missing > 0) {
            return unbound();
        }
        boolean apart = localities.fewestToReach() == localities.size();
        return reaching(apart ? groups : 1);
    }

    /** For any set of the candidates. */
    int ofAny() {
        return ofAny;
    }

    /** For a set that takes at least so many CPUs to reach. */
    int reaching(int cpus) {
        int extra = cpus - problem.cpusInAll();
        if (binding == Binding.EXTRA_CPUS) {
            return CorePlan.BOUND + Math.max(1, extra);
        }
        return extra > 0 ? unbound() : CorePlan.SPREAD;
    }

    /** For a set that cannot be bound. */
    int unbound() {
        return binding == Binding.PREFERRED ? CorePlan.UNBOUND : IMPOSSIBLE;
    }

    /** The GPUs that could be in one set with this one. */
    long partners(int gpu) {
        return partners[gpu];
    }
}
