package dev.berth.placement.search;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Finds cores for a given set of GPUs. */
final class CorePlanner {
    private final HostProblem problem;
    private final Binding binding;
    private final Budget budget;

    CorePlanner(HostProblem problem, Binding binding, Budget budget) {
        this.problem = problem;
        this.binding = binding;
        this.budget = budget;
    }

    /** Whether the tasks fit at all, wherever their GPUs are. */
    boolean tasksFit() {
        if (!problem.topology.hasCores()) {
            return true;
        }
        return problem.roomIn(problem.topology.allZones()) >= problem.slotsInAll()
                && (!problem.limitsSockets()
                        || (!problem.topology.isCoarse() && unbound(0, 0) != null));
    }

    /** The best bound plan, or null if there is none. */
    @Nullable CorePlan bound(long gpus) {
        if (!problem.topology.hasCores()) {
            return unchecked();
        }
        Localities localities = new Localities(problem.topology, gpus);
        if (problem.roomIn(localities.union()) < problem.slotsInAll()) {
            return null;
        }
        for (int group = 0; group < localities.size(); group++) {
            if (problem.roomIn(localities.zones(group)) == 0) {
                return null;
            }
        }
        return switch (binding) {
            case ONE_SOCKET -> attempt(gpus, localities, true, 0);
            case PREFERRED, BOUND -> {
                CorePlan plan =
                        problem.demand.bindsByTask() && !problem.limitsSockets()
                                ? attempt(gpus, localities, true, 0)
                                : null;
                yield plan != null ? plan : attempt(gpus, localities, false, 0);
            }
            case EXTRA_CPUS -> {
                CorePlan plan = null;
                for (int extra = Math.max(1, localities.fewestToReach() - problem.cpusInAll());
                        extra < Long.bitCount(gpus) && plan == null;
                        extra++) {
                    plan = attempt(gpus, localities, false, extra);
                }
                yield plan;
            }
        };
    }

    private @Nullable CorePlan attempt(
            long gpus, Localities localities, boolean oneSocket, int extra) {
        budget.step();
        if (localities.fewestToReach() > problem.cpusInAll() + extra) {
            return null;
        }
        Booking booking = new Booking(problem, gpus);
        boolean confined = oneSocket || problem.limitsSockets();
        if (problem.demand.bindsByTask()) {
            return new TaskUnits(problem, booking, budget, gpus, confined).plan(extra);
        }
        return confined
                ? new SocketDeal(problem, booking, budget, localities).bound(extra)
                : new Pool(problem, booking, budget, localities).bound(extra);
    }

    /** A plan that keeps as near to the GPUs, or failing those to some zones, as it easily can. */
    @Nullable CorePlan unbound(long gpus, long nearZones) {
        if (!problem.topology.hasCores()) {
            return unchecked();
        }
        Booking booking = new Booking(problem, gpus);
        Localities localities = new Localities(problem.topology, gpus);
        int grade = gpus == 0 ? CorePlan.SPREAD : CorePlan.UNBOUND;
        return problem.limitsSockets()
                ? new SocketDeal(problem, booking, budget, localities).unbound(grade)
                : new Pool(problem, booking, budget, localities)
                        .unbound(grade, localities.union() | nearZones);
    }

    private CorePlan unchecked() {
        return new CorePlan(
                CorePlan.SPREAD,
                false,
                List.of(new CorePlan.Batch(problem.part.tasks(), 0, new int[0], 0)));
    }

    /** How many GPUs that stay idle would be left without a local core of their own. */
    int stranded(long gpus, CorePlan plan) {
        int[] cores = new int[problem.room.length];
        for (int zone = 0; zone < cores.length; zone++) {
            cores[zone] = (problem.room[zone] - plan.slotsIn(zone)) / problem.slotsPerCore[zone];
        }
        int stranded = 0;
        for (long idle = cores.length == 0 ? 0 : problem.free.wholeGpus() & ~gpus;
                idle != 0;
                idle &= idle - 1) {
            long local = problem.topology.gpuZones(Bits.lowest(idle));
            while (local != 0 && cores[Bits.lowest(local)] == 0) {
                local &= local - 1;
            }
            if (local == 0) {
                stranded++;
            } else {
                cores[Bits.lowest(local)]--;
            }
        }
        return stranded;
    }
}
