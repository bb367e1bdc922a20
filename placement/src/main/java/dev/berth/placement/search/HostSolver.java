package dev.berth.placement.search;

import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.HostKind;

import java.util.List;

/** Puts one part on one host, in the form of binding that the host calls for. */
final class HostSolver {
    private HostSolver() {}

    static Fit solve(Query query, HostKind kind, FreeParts free, Part part, Goal goal) {
        Budget budget = new Budget(Limits.HOST_STEPS);
        HostProblem problem = new HostProblem(query, kind, free, part);
        try {
            if (part.gpus() == 0
                    || !query.demand().enforcesBinding()
                    || !kind.topology().hasCores()) {
                return search(problem, Binding.PREFERRED, goal, budget);
            }
            boolean unitsOfOneTask = query.demand().bindsByTask() || part.tasks() == 1;
            boolean empty = free.equals(kind.empty().parts());
            for (Binding form :
                    unitsOfOneTask
                            ? List.of(Binding.ONE_SOCKET, Binding.BOUND)
                            : List.of(Binding.BOUND)) {
                Fit fit = search(problem, form, goal, budget);
                if (fit.exists()) {
                    return fit;
                }
                // The form is the host's: one model that could meet it holds the others to it too.
                for (Query other : query.family()) {
                    if (!(empty && other.equals(query))
                            && search(
                                            new HostProblem(
                                                    other, kind, kind.empty().parts(), part),
                                            form,
                                            Goal.ANY,
                                            budget)
                                    .exists()) {
                        return Fit.NONE;
                    }
                }
            }
            return search(problem, Binding.EXTRA_CPUS, goal, budget);
        } catch (Budget.Spent spent) {
            // The search for the best may get lost among preferences where any placement is easy.
            return goal == Goal.BEST ? solve(query, kind, free, part, Goal.ANY) : Fit.UNKNOWN;
        }
    }

    /**
     * Whether the part might fit if binding were not enforced. If not, no larger part fits at all.
     */
    static boolean mightFitUnbound(Query query, HostKind kind, FreeParts free, Part part) {
        try {
            return search(
                            new HostProblem(query, kind, free, part),
                            Binding.PREFERRED,
                            Goal.ANY,
                            new Budget(Limits.HOST_STEPS))
                    .exists();
        } catch (Budget.Spent spent) {
            return true;
        }
    }

    private static Fit search(HostProblem problem, Binding binding, Goal goal, Budget budget) {
        return problem.demand.agreements().isEmpty()
                ? searchEligible(problem, binding, goal, budget)
                : new AgreementSearch(
                                problem,
                                goal,
                                budget,
                                agreed -> searchEligible(agreed, binding, goal, budget))
                        .run();
    }

    private static Fit searchEligible(
            HostProblem problem, Binding binding, Goal goal, Budget budget) {
        OtherDevices others = new OtherDevices(problem);
        CorePlanner planner = new CorePlanner(problem, binding, budget);
        if (!others.areEnough() || !planner.tasksFit()) {
            return Fit.NONE;
        }
        if (problem.part.gpus() > 0) {
            return new GpuSearch(
                            problem,
                            binding,
                            problem.demand.ignoresWiring() ? Goal.ANY : goal,
                            budget)
                    .run(others);
        }
        List<Integer> devices = others.pick(0, new int[0]);
        long near = 0;
        for (int position : devices) {
            near |= problem.topology.localZones(position);
        }
        CorePlan plan = planner.unbound(0, near);
        return plan == null ? Fit.NONE : Fit.withoutGpus(devices, plan, planner.stranded(0, plan));
    }
}
