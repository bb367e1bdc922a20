package dev.berth.placement.search;

import dev.berth.placement.index.Topology;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;

/**
 * The exact search on one host, for one form of binding.
 *
 * <p><b>The model.</b> Choose a set G of free GPUs, a set D of other free devices, and for each
 * task a number of slots from each zone, such that
 *
 * <ol>
 *   <li>G and D can be matched to the asks, with the right number on each of the right number of
 *       sockets if GPUs are counted per socket;
 *   <li>every two GPUs of G are within the required link;
 *   <li>each GPU of G has a NIC within the required link;
 *   <li>each task has its slots, no zone gives more than it has, and no socket has too many tasks;
 *   <li>if binding is enforced, each unit's slots are all local to its GPUs and reach them all.
 * </ol>
 *
 * and minimise, in order: the worst link in G; the {@linkplain CorePlan#grade grade} of binding;
 * the {@linkplain NicSearch distances to NICs}; whether G mixes models; G's links, worst first; its
 * cards' memory, if a minimum was asked; and harm.
 *
 * <p><b>The method.</b> For each link level, closest first, it walks the sets G whose GPUs are all
 * within that level, taking twins only in order, and stops at the first level that has a solution.
 * Given G, cores and NICs are independent of each other. Each has its own exact search, which runs
 * only if G could still win with the best result that search could give. Cores are planned once for
 * all sets with the same localities. Harm only breaks ties, of which a limited number are compared.
 */
final class GpuSearch {

    private final HostProblem problem;
    private final Topology topology;
    private final Binding binding;
    private final Goal goal;
    private final Budget budget;
    private final CorePlanner planner;
    private final @Nullable NicSearch nics;
    private final GpuCandidates candidates;
    private final GradeBounds bounds;
    private final Map<Long, Integer> grades = new HashMap<>();

    /** The lower bound for the set being built. */
    private final Score partial;

    private final Score trial;
    private final Score best;
    private int level;
    private int ties;

    /** The zones of some chosen GPUs that have none in common, and how many those GPUs are. */
    private long apartZones;

    private int apartGpus;

    private long plannedGpus;
    private @Nullable CorePlan planned;

    private long bestGpus;
    private int[] bestNics = new int[0];
    private @Nullable CorePlan bestPlan;

    GpuSearch(HostProblem problem, Binding binding, Goal goal, Budget budget) {
        this.problem = problem;
        this.topology = problem.topology;
        this.binding = binding;
        this.goal = goal;
        this.budget = budget;
        planner = new CorePlanner(problem, binding, budget);
        nics = NicSearch.of(problem, budget);
        long free = problem.freeGpus();
        candidates =
                new GpuCandidates(
                        problem, nics == null ? free : nics.servable(free), binding, nics != null);
        bounds = new GradeBounds(problem, binding, candidates.all());
        partial = new Score(topology.levels().size(), nics != null);
        trial = new Score(topology.levels().size(), nics != null);
        best = new Score(topology.levels().size(), nics != null);
    }

    Fit run(OtherDevices others) {
        int wanted = problem.part.gpus();
        partial.setGrade(
                binding == Binding.PREFERRED && goal == Goal.ANY
                        ? CorePlan.UNBOUND
                        : bounds.ofAny());
        if (Long.bitCount(candidates.all()) < wanted
                || (nics != null
                        && !nics.lowerBound(candidates.all(), wanted, partial.keys, Score.NICS))) {
            return Fit.NONE;
        }
        int farthest =
                wanted == 1 ? topology.levels().size() - 1 : topology.levelWithin(problem.gpuLink);
        try {
            for (level = goal == Goal.ANY || wanted == 1 ? Math.max(0, farthest) : 0;
                    level <= farthest && bestPlan == null;
                    level++) {
                if (level == farthest || candidates.hasPairAt(level)) {
                    candidates.forEachQuota(
                            budget,
                            (matching, serves) ->
                                    extend(0, candidates.serving(serves), 0, matching, serves));
                }
            }
        } catch (Budget.Spent spent) {
            if (bestPlan == null) {
                throw spent;
            }
        }
        return bestPlan == null
                ? Fit.NONE
                : Fit.of(problem, bestGpus, others.pick(bestGpus, bestNics), bestPlan, best);
    }

    /** Tries each way to complete the chosen GPUs from the open ones. */
    private void extend(long chosen, long open, int next, Matching matching, long[] serves) {
        if (matching.missing() == 0) {
            consider(chosen);
            return;
        }
        long untried = open;
        for (int i = next; Long.bitCount(untried) >= matching.missing() && mayWin(partial); i++) {
            int gpu = candidates.inOrder(i);
            if (!Bits.has(untried, gpu)) {
                continue;
            }
            budget.step();
            long compatible =
                    untried
                            & topology.gpusWithin(level, topology.position(gpu))
                            & bounds.partners(gpu);
            if (Long.bitCount(compatible) >= matching.missing() - 1 && matching.add(serves[gpu])) {
                boolean mixed = partial.mixesModels();
                partial.setMixesModels(mixed || (chosen & ~topology.sameModel(gpu)) != 0);
                int grade = partial.grade();
                long apart =
                        (topology.gpuZones(gpu) & apartZones) == 0 ? topology.gpuZones(gpu) : 0;
                count(gpu, chosen, apart, 1);
                partial.setGrade(Math.max(grade, bounds.reaching(apartGpus)));
                extend(chosen | (1L << gpu), compatible, i + 1, matching, serves);
                partial.setGrade(grade);
                count(gpu, chosen, apart, -1);
                partial.setMixesModels(mixed);
                matching.removeLast();
            }
            untried &= ~candidates.twins(gpu);
        }
    }

    /** Pairs at the closest level go uncounted, so that a partial score can already be a tie. */
    private void count(int gpu, long chosen, long apart, int sign) {
        apartZones ^= apart;
        apartGpus += apart == 0 ? 0 : sign;
        int position = topology.position(gpu);
        for (int at = candidates.closestLevel() + 1; at <= level; at++) {
            long exactly =
                    topology.gpusWithin(at, position) & ~topology.gpusWithin(at - 1, position);
            partial.addPairs(at, sign * Long.bitCount(chosen & exactly));
        }
        partial.addCardMemory(sign * candidates.surplusMemory(gpu));
    }

    private boolean mayWin(Score score) {
        if (bestPlan == null || goal == Goal.ANY) {
            return bestPlan == null && score.grade() != GradeBounds.IMPOSSIBLE;
        }
        int order = score.compareExactly(best);
        return order < 0 || (order == 0 && ties < Limits.GPU_TIES);
    }

    private boolean wins(Score score) {
        return mayWin(score)
                && (bestPlan == null
                        || score.compareExactly(best) < 0
                        || score.harmsLessThan(best));
    }

    /** Sharpens the set's score step by step, the cheapest first, for as long as it could win. */
    private void consider(long gpus) {
        if (!mayWin(partial)) {
            return;
        }
        trial.copyFrom(partial);
        long localities = candidates.localityKey(gpus);
        Integer known =
                partial.grade() == CorePlan.UNBOUND
                        ? Integer.valueOf(CorePlan.UNBOUND)
                        : grades.get(localities);
        trial.setGrade(known != null ? known : partial.grade());
        if (!mayWin(trial)
                || (nics != null
                        && !(nics.lowerBound(gpus, problem.part.gpus(), trial.keys, Score.NICS)
                                && mayWin(trial)))) {
            return;
        }
        ties += bestPlan != null && trial.compareExactly(best) == 0 ? 1 : 0;
        double harm = candidates.harm(gpus);
        trial.setHarm(0, harm);
        if (known == null && wins(trial)) {
            CorePlan plan = boundPlan(gpus);
            trial.setGrade(plan != null ? plan.grade() : bounds.unbound());
            grades.put(localities, trial.grade());
        }
        if (!wins(trial)
                || (nics != null && !(nics.solve(gpus, trial.keys, Score.NICS) && wins(trial)))) {
            return;
        }
        CorePlan plan =
                trial.grade() == CorePlan.UNBOUND ? planner.unbound(gpus, 0) : boundPlan(gpus);
        if (plan == null) {
            return;
        }
        trial.setGrade(plan.grade());
        trial.setHarm(planner.stranded(gpus, plan), harm);
        if (wins(trial)) {
            ties = bestPlan == null || trial.compareExactly(best) < 0 ? 0 : ties;
            best.copyFrom(trial);
            bestGpus = gpus;
            bestPlan = plan;
            bestNics = nics == null ? bestNics : nics.chosen();
        }
    }

    private @Nullable CorePlan boundPlan(long gpus) {
        if (gpus != plannedGpus) {
            planned = planner.bound(gpus);
            plannedGpus = gpus;
        }
        return planned;
    }
}
