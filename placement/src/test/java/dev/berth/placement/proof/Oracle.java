package dev.berth.placement.proof;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.proof.Terms.Load;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says whether a request fits, from a solver for one host and a solver for splits. */
final class Oracle {
    private final BiPredicate<Part, Form> hostSolver;
    private final SplitSolver splitSolver;

    interface SplitSolver {
        /** Whether so many hosts, each with one of the loads that it offers, make up the job. */
        boolean splits(HostRules rules, Map<Host, List<Load>> offers, int size);
    }

    /**
     * The best way in which a request fits.
     *
     * @param link the farthest that its GPUs may be
     * @param level whether a split as even as whole numbers allow exists on so many hosts
     */
    record Fit(HostRules rules, Link link, int size, boolean level) {}

    Oracle(BiPredicate<Part, Form> hostSolver, SplitSolver splitSolver) {
        this.hostSolver = hostSolver;
        this.splitSolver = splitSolver;
    }

    static boolean isInvalid(ClusterView view, Request request) {
        return Terms.of(view.cluster(), request).stream()
                .anyMatch(terms -> terms.isContradictory() || new HostRules(terms).sizes.isEmpty());
    }

    Verdict verdict(ClusterView view, Request request) {
        if (isInvalid(view, request)) {
            return Verdict.INVALID;
        }
        if (fit(view, request).isPresent()) {
            return Verdict.NOW;
        }
        return fit(view.emptied(), request).isPresent() ? Verdict.LATER : Verdict.NEVER;
    }

    Optional<Fit> fit(ClusterView view, Request request) {
        for (Terms terms : Terms.of(view.cluster(), request)) {
            if (!terms.isContradictory()) {
                HostRules rules = new HostRules(terms);
                Optional<Fit> fit = fit(view, rules, requiredLink(view, rules));
                if (fit.isPresent()) {
                    return fit;
                }
            }
        }
        return Optional.empty();
    }

    private static boolean hasOneGpuEach(Fit fit) {
        return fit.rules.loads.stream()
                .filter(load -> fit.rules.suits(load, fit.size, fit.level))
                .allMatch(load -> load.gpus() < 2);
    }

    private Link requiredLink(ClusterView view, HostRules rules) {
        Link stated = rules.terms.link(Closeness.Between.GPUS).orElse(Link.SYS);
        if (!rules.terms.has(Option.Kind.BEST_GPU_LINK)) {
            return stated;
        }
        ClusterView empty = view.emptied();
        return fit(empty, rules, stated)
                .filter(plain -> !hasOneGpuEach(plain))
                .flatMap(
                        plain ->
                                RandomHardware.LINKS.stream()
                                        .filter(
                                                link ->
                                                        fits(
                                                                empty,
                                                                new Fit(
                                                                        rules,
                                                                        link,
                                                                        plain.size,
                                                                        plain.level),
                                                                new HashMap<>()))
                                        .findFirst())
                .orElse(stated);
    }

    private Optional<Fit> fit(ClusterView view, HostRules rules, Link link) {
        Map<List<Object>, Boolean> known = new HashMap<>();
        for (int size : rules.sizes) {
            for (boolean level : size == 1 ? List.of(true) : List.of(true, false)) {
                Fit fit = new Fit(rules, link, size, level);
                if (size <= view.hosts().size() && fits(view, fit, known)) {
                    return Optional.of(fit);
                }
            }
        }
        return Optional.empty();
    }

    private boolean fits(ClusterView view, Fit fit, Map<List<Object>, Boolean> known) {
        HostRules rules = fit.rules;
        boolean oneModel =
                fit.size > 1 && rules.terms.requirements.contains(SameAttribute.GPU_MODEL);
        List<Load> loads =
                rules.loads.stream()
                        .filter(load -> rules.suits(load, fit.size, fit.level))
                        .toList();
        for (String model : oneModel ? RandomHardware.GPU_MODELS : List.of("")) {
            Map<Host, List<Load>> offers = new LinkedHashMap<>();
            for (HostView host : view.hosts()) {
                if (rules.admits(host.host())) {
                    Predicate<Load> carries =
                            load ->
                                    known.computeIfAbsent(
                                            List.of(host.name(), load, model),
                                            _ ->
                                                    fits(
                                                            new Part(
                                                                    rules.terms,
                                                                    host,
                                                                    load,
                                                                    fit.link,
                                                                    model)));
                    offers.put(host.host(), loads.stream().filter(carries).toList());
                }
            }
            if (fit.size == 1
                    ? BruteForce.splits(rules, withoutEmpty(offers), 1)
                    : splitSolver.splits(rules, withoutEmpty(offers), fit.size)) {
                return true;
            }
        }
        return false;
    }

    private static Map<Host, List<Load>> withoutEmpty(Map<Host, List<Load>> offers) {
        offers.values().removeIf(List::isEmpty);
        return offers;
    }

    boolean fits(Part part) {
        return part.load().tasks() <= part.hardware().cpus().size()
                && part.load().gpus() <= part.hardware().devices().size()
                && part.leavesEnough()
                && form(part).filter(form -> fits(part, form)).isPresent();
    }

    boolean fits(Part part, Form form) {
        return hostSolver.test(part, form);
    }

    /** The form of binding that the part is held to; empty if even the empty host meets none. */
    Optional<Form> form(Part part) {
        if (!part.terms().enforcesBinding()) {
            return Optional.of(Form.FREE);
        }
        return Stream.of(Form.ONE_SOCKET, Form.BOUND, Form.EXTRA_CPUS)
                .filter(form -> fits(part.emptied(), form))
                .findFirst();
    }
}
