package dev.berth.placement.proof;

import static dev.berth.placement.proof.Validator.require;

import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.proof.Oracle.Fit;
import dev.berth.placement.proof.Terms.Load;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** All that must hold of the placer's answer to a case. */
final class Properties {
    /** An explanation costs several decisions, so only some cases get one. */
    private static final int EXPLAIN_EVERY = 4;

    private final Oracle oracle;
    private final boolean small;
    private final PlacementChecker checker = new PlacementChecker(RandomRequests.PREDICATES);
    private final Placer warm = new Placer(RandomRequests.PREDICATES);

    /** Only a small case is ranked in full and has its explanation put to the oracle. */
    Properties(Oracle oracle, boolean small) {
        this.oracle = oracle;
        this.small = small;
    }

    Verdict check(Case given) {
        ClusterView view = given.view();
        Placer cold = new Placer(RandomRequests.PREDICATES);
        boolean explained = given.seed() % EXPLAIN_EVERY == 0;
        Answer answer =
                explained ? cold.explain(view, given.request()) : cold.brief(view, given.request());
        try {
            same("the verdict", answer.verdict(), oracle.verdict(view, given.request()));
            if (answer.placement().isPresent()) {
                checkPlacement(given, answer.placement().get());
            } else if (small && explained && answer.verdict() != Verdict.INVALID) {
                checkExplanation(given, answer.verdict(), answer.explanation().orElseThrow());
            }
            if (explained) {
                // The warm placer has seen earlier cases, and this request on another view.
                warm.place(view.emptied(), given.request());
                same("the answer from a warm cache", warm.explain(view, given.request()), answer);
            }
        } catch (AssertionError failure) {
            throw new AssertionError(failure.getMessage() + "\n" + answer, failure);
        }
        return answer.verdict();
    }

    private static void same(String what, Object actual, Object expected) {
        if (!actual.equals(expected)) {
            throw new AssertionError(what + "\n  is " + actual + "\n  but should be " + expected);
        }
    }

    private void checkPlacement(Case given, Placement laidOut) {
        ClusterView view = given.view();
        same(
                "the checker's findings",
                checker.violations(view, given.request(), laidOut),
                List.of());
        Request plain =
                new Request(
                        given.request().clauses().stream()
                                .filter(clause -> !steersGpus(clause))
                                .toList());
        Placement placement =
                plain.equals(given.request())
                        ? laidOut
                        : warm.brief(view, plain).placement().orElseThrow();
        same("what a steered job gets", resources(laidOut), resources(placement));

        Fit fit = oracle.fit(view, plain).orElseThrow();
        List<Validator> parts =
                validate(view, fit, placement, part -> oracle.form(part).orElse(Form.ONE_SOCKET));
        same("the number of hosts", parts.size(), fit.size());
        require(
                parts.stream()
                        .allMatch(
                                each ->
                                        fit.rules()
                                                .suits(
                                                        each.part().load(),
                                                        fit.size(),
                                                        fit.level())),
                "the split is even where it can be");
        if (fit.size() == 1) {
            checkRank(view, fit, parts.getFirst());
        }
        if (checkerKnowsAll(view.cluster(), plain)) {
            Placement damaged = Damage.to(placement, view, new Dice(given.seed()));
            require(
                    !checker.violations(view, plain, damaged).isEmpty()
                            || isSound(view, fit, damaged),
                    "the checker rejects damage\n" + damaged);
        }
    }

    /**
     * The checker does not search, so it knows neither the best link, nor which alternative came
     * first, nor which devices of a whole host were asked for. It applies no settings, and takes
     * any deal of a host's least CPUs.
     */
    private static boolean checkerKnowsAll(Cluster cluster, Request request) {
        return !request.has(Option.Kind.BEST_GPU_LINK)
                && !request.has(Option.Kind.EXCLUSIVE)
                && request.count(Quantity.CPUS_PER_HOST).isEmpty()
                && cluster.settings().equals(Settings.NONE)
                && Terms.of(cluster, request).size() == 1;
    }

    /** With such a clause a task's devices no longer show which GPUs are its own. */
    private static boolean steersGpus(Clause clause) {
        return clause.requirement() instanceof Pinning pinning
                && pinning.target() == Pinning.Target.GPUS;
    }

    private static List<Resources> resources(Placement placement) {
        return placement.hosts().stream().map(HostPlacement::resources).toList();
    }

    private static List<Validator> validate(
            ClusterView view, Fit fit, Placement placement, Function<Part, Form> forms) {
        HostRules rules = fit.rules();
        List<Validator> parts =
                placement.hosts().stream().map(part -> new Validator(view, fit, part)).toList();
        List<Host> hosts =
                parts.stream().map(each -> each.part().view().host()).distinct().toList();
        List<Load> loads = parts.stream().map(each -> each.part().load()).toList();
        same("the partition", placement.partition(), rules.terms.partition);
        require(
                rules.sizes.contains(parts.size()) && hosts.size() == parts.size(),
                "the number of hosts is allowed");
        require(
                hosts.stream().allMatch(rules::admits) && rules.goTogether(hosts),
                "the hosts are allowed");
        require(
                loads.stream()
                        .allMatch(
                                load ->
                                        rules.terms.allows(load)
                                                && rules.suits(load, hosts.size(), false)),
                "each host's counts are allowed");
        require(
                rules.isWhole(placement.taskCount(), loads.stream().mapToInt(Load::gpus).sum()),
                "the counts add up");
        same(
                "the ranks",
                placement.hosts().stream()
                        .flatMap(part -> part.tasks().stream())
                        .map(Task::rank)
                        .sorted()
                        .toList(),
                IntStream.range(0, placement.taskCount()).boxed().toList());
        long models =
                parts.stream()
                        .flatMap(each -> each.devices(Device.GPU).stream())
                        .map(Device::model)
                        .distinct()
                        .count();
        require(
                models <= 1 || !rules.terms.requirements.contains(SameAttribute.GPU_MODEL),
                "one model throughout");
        for (Validator each : parts) {
            each.check(forms.apply(each.part()));
        }
        return parts;
    }

    /** Damage may leave another sound placement, which the checker is right to accept. */
    private static boolean isSound(ClusterView view, Fit fit, Placement placement) {
        try {
            // Which form of binding a host calls for takes a search too.
            validate(
                    view,
                    fit,
                    placement,
                    part -> part.terms().enforcesBinding() ? Form.EXTRA_CPUS : Form.FREE);
            return true;
        } catch (AssertionError _) {
            return false;
        }
    }

    private void checkRank(ClusterView view, Fit fit, Validator chosen) {
        Part part = chosen.part();
        Terms terms = part.terms();
        if (!small) {
            List<String> gpus = chosen.devices(Device.GPU).stream().map(Device::name).toList();
            int worst =
                    part.hardware().worstLink(gpus).map(RandomHardware.LINKS::indexOf).orElse(0);
            require(
                    worst == 0
                            || !oracle.fits(
                                    new Part(
                                            terms,
                                            part.view(),
                                            part.load(),
                                            RandomHardware.LINKS.get(worst - 1),
                                            ""),
                                    oracle.form(part).orElseThrow()),
                    "no closer GPUs would do");
            return;
        }
        List<Part> rivals =
                view.hosts().stream()
                        .filter(
                                host ->
                                        fit.rules().admits(host.host())
                                                && fit.rules().goTogether(List.of(host.host())))
                        .map(host -> new Part(terms, host, part.load(), fit.link(), ""))
                        .filter(Part::leavesEnough)
                        .toList();
        Comparator<Rank> order =
                terms.getsProportionalCpus()
                        ? Rank.BY_LINK
                        : terms.tasksOwnGpus()
                                        || rivals.stream().allMatch(Properties::definesSpread)
                                ? Rank.IN_FULL
                                : Rank.BY_BINDING;
        Rank best =
                rivals.stream()
                        .flatMap(
                                rival ->
                                        oracle.form(rival).stream()
                                                .flatMap(form -> BruteForce.ranks(rival, form)))
                        .min(order)
                        .orElseThrow();
        if (order.compare(chosen.rank(), best) != 0) {
            same("the rank", chosen.rank(), best);
        }
    }

    /** Proportions of whole cores mean one thing if cores are alike and groups do not overlap. */
    private static boolean definesSpread(Part part) {
        List<Integer> groups = CoreDealer.localities(part, part.candidates(Device.GPU));
        return !part.terms().has(Quantity.TASKS_PER_CORE)
                && part.hardware().cores().stream().map(part::threads).distinct().count() == 1
                && groups.stream()
                        .allMatch(
                                one ->
                                        groups.stream()
                                                .allMatch(
                                                        other ->
                                                                one.equals(other)
                                                                        || (one & other) == 0));
    }

    private void checkExplanation(Case given, Verdict verdict, Explanation explanation) {
        ClusterView stage = verdict == Verdict.NEVER ? given.view().emptied() : given.view();
        List<Clause> conflict = explanation.conflict();
        require(
                given.request().clauses().containsAll(conflict),
                "the conflict is part of the request");
        require(fails(stage, conflict), "the conflict fails");
        for (Clause clause : conflict) {
            require(
                    !fails(stage, Case.without(conflict, clause)),
                    "the conflict is minimal\n" + clause);
        }
        require(explanation.suggestions().size() <= 3, "there are at most three suggestions");
        for (Suggestion suggestion : explanation.suggestions()) {
            same(
                    "a suggestion's verdict",
                    suggestion.verdict(),
                    oracle.verdict(given.view(), suggestion.request()));
            require(
                    suggestion.verdict().compareTo(verdict) < 0,
                    "a suggestion does better than the request");
        }
    }

    private boolean fails(ClusterView view, List<Clause> clauses) {
        Request request = new Request(clauses);
        return !Oracle.isInvalid(view, request) && oracle.fit(view, request).isEmpty();
    }
}
