package dev.berth.placement.explain;

import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.search.Engine;
import dev.berth.placement.search.Waiver;
import dev.berth.placement.view.ClusterView;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Explains one "later" or "never". */
public final class Explainer {
    private final Engine engine;
    private final ClusterView view;
    private final Request request;
    private final Verdict verdict;

    public Explainer(Engine engine, ClusterView view, Request request, Verdict verdict) {
        this.engine = engine;
        this.view = view;
        this.verdict = verdict;
        Map<Object, Clause> holding = new LinkedHashMap<>();
        request.clauses().forEach(clause -> holding.put(clause.requirement().subject(), clause));
        this.request = new Request(List.copyOf(holding.values()));
    }

    public Explanation explain() {
        Conflicts conflicts = new Conflicts(engine, view, verdict);
        List<Clause> cause = conflicts.cause(request.clauses());
        List<Clause> conflict = conflicts.minimal(cause);
        List<Clause> siteClauses =
                siteClauses()
                        .filter(
                                clause ->
                                        conflicts.fitWith(
                                                new Waiver(List.of(clause), false), cause))
                        .map(
                                clause ->
                                        new Clause(
                                                clause.requirement(),
                                                Origin.site(clause.origin().text())))
                        .toList();
        Settings settings = view.cluster().settings();
        boolean kept =
                (settings.cpusPerIdleGpu() > 0 || settings.memoryPerIdleGpuMib() > 0)
                        && conflicts.fitWith(new Waiver(List.of(), true), cause);
        Survey survey = new Survey(engine, view, cause, verdict);
        Vocabulary vocabulary = new Vocabulary(view);
        List<Suggestion> suggestions =
                new Suggestions(engine, view, verdict, conflicts, vocabulary)
                        .find(request, cause, siteClauses);
        return new Explanation(
                conflict,
                siteClauses,
                kept,
                survey.groups(),
                survey.outOfService(),
                survey.wanted(),
                vocabulary.unknownNames(request),
                suggestions);
    }

    private Stream<Clause> siteClauses() {
        Cluster cluster = view.cluster();
        return Stream.concat(
                        Stream.of(cluster.settings().defaults()),
                        cluster.partitions().stream().map(Partition::defaults))
                .flatMap(defaults -> defaults.added().clauses().stream())
                .distinct();
    }
}
