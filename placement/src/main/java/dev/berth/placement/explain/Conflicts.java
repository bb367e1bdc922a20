package dev.berth.placement.explain;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.search.Engine;
import dev.berth.placement.search.Waiver;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** Cuts a failing request down to the clauses that make it fail. */
final class Conflicts {
    private final Engine engine;
    private final ClusterView view;
    private final Verdict verdict;
    private final Map<List<Clause>, Verdict> known = new HashMap<>();

    Conflicts(Engine engine, ClusterView view, Verdict verdict) {
        this.engine = engine;
        this.view = verdict == Verdict.NEVER ? view.emptied() : view;
        this.verdict = verdict;
    }

    Verdict verdictOf(List<Clause> clauses) {
        return known.computeIfAbsent(
                clauses, _ -> engine.verdict(view, new Request(clauses), Waiver.NONE));
    }

    /** Whether the clauses fit: on the empty cluster for "never", and now for "later". */
    boolean fit(List<Clause> clauses) {
        return verdictOf(clauses) == Verdict.NOW;
    }

    boolean fitWith(Waiver waiver, List<Clause> clauses) {
        return engine.verdict(view, new Request(clauses), waiver) == Verdict.NOW;
    }

    /**
     * The clauses that explain the failure. A clause that gives the job room, such as more hosts,
     * stays unless the failure has nothing to do with it, since without it the job would fail for
     * another reason.
     */
    List<Clause> cause(List<Clause> clauses) {
        // Where all that is free is kept for idle GPUs, any job fails once its GPUs are dropped.
        boolean allIsKept = !fit(List.of()) && fitWith(new Waiver(List.of(), true), List.of());
        BiPredicate<Clause, List<Clause>> stillFails =
                (dropped, rest) ->
                        !(allIsKept && asksForGpus(dropped)) && verdictOf(rest) == verdict;
        List<Clause> cause =
                shrink(
                        clauses,
                        (dropped, rest) -> !givesRoom(dropped) && stillFails.test(dropped, rest));
        return shrink(
                cause,
                (dropped, rest) ->
                        stillFails.test(dropped, rest) && !failsForLackOfRoom(dropped, rest));
    }

    /** Whether the dropped clause would rescue some failing part of the rest. */
    private boolean failsForLackOfRoom(Clause dropped, List<Clause> rest) {
        if (!givesRoom(dropped)) {
            return false;
        }
        List<Clause> core = new ArrayList<>(minimal(rest));
        core.add(dropped);
        return fit(core);
    }

    /** Clauses that still fail, and without any one of which the rest fit or are invalid. */
    List<Clause> minimal(List<Clause> clauses) {
        List<Clause> same = shrink(clauses, (_, rest) -> verdictOf(rest) == verdict);
        return shrink(
                same, (_, rest) -> verdictOf(rest) == verdict || verdictOf(rest) == Verdict.NEVER);
    }

    /** Dropping one clause can make another droppable, so this goes round until none is. */
    private static List<Clause> shrink(
            List<Clause> clauses, BiPredicate<Clause, List<Clause>> mayDrop) {
        List<Clause> kept = clauses;
        for (int before = -1; before != kept.size(); ) {
            before = kept.size();
            for (Clause clause :
                    kept.stream().sorted(Comparator.comparingInt(Conflicts::dropOrder)).toList()) {
                List<Clause> rest = without(kept, clause);
                kept = mayDrop.test(clause, rest) ? rest : kept;
            }
        }
        return kept;
    }

    /** Of several conflicts, the one about devices says the most, so the rest go first. */
    private static int dropOrder(Clause clause) {
        return givesRoom(clause) ? 2 : asksForDevices(clause) ? 1 : 0;
    }

    static boolean asksForDevices(Clause clause) {
        return clause.requirement() instanceof Devices || clause.requirement() instanceof Share;
    }

    private static boolean asksForGpus(Clause clause) {
        Requirement requirement = clause.requirement();
        return requirement instanceof Share
                || requirement.subject() == Quantity.TASKS_PER_GPU
                || (requirement instanceof Devices devices && devices.kind().equals(Device.GPU));
    }

    static boolean givesRoom(Clause clause) {
        Object subject = clause.requirement().subject();
        return subject.equals(HostCount.class)
                || subject == Quantity.TASKS
                || subject == Quantity.TASKS_PER_HOST
                || subject == Names.Selector.PARTITIONS
                || subject.equals(new Option(Option.Kind.RELAX_BINDING));
    }

    static List<Clause> without(List<Clause> clauses, Clause clause) {
        List<Clause> rest = new ArrayList<>(clauses);
        rest.remove(clause);
        return rest;
    }
}
