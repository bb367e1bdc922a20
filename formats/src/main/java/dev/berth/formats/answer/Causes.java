package dev.berth.formats.answer;

import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.HostGroup;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The clauses that a true sentence about a refusal must mention. The minimal conflict is not
 * enough: of {@code -N3 --gpus=26} it keeps only the GPUs, which fail alone too, but on one host.
 */
final class Causes {
    private Causes() {}

    static Request of(Request request, Explanation explanation, Cluster cluster) {
        Set<Clause> blamed = new HashSet<>(explanation.conflict());
        for (HostGroup group : explanation.groups()) {
            blamed.addAll(group.met());
            blamed.addAll(group.unmet());
        }
        boolean totals = hasTotals(new Request(List.copyOf(blamed)));
        List<Clause> clauses = new ArrayList<>();
        for (Clause clause : request.clauses()) {
            Object subject = clause.requirement().subject();
            boolean spreads =
                    subject.equals(HostCount.class)
                            || (request.all(HostCount.class).isEmpty()
                                    && (subject == Quantity.TASKS
                                            || subject == Quantity.TASKS_PER_HOST));
            if (blamed.contains(clause)
                    || (totals && spreads)
                    || subject == Names.Selector.PARTITIONS) {
                clauses.add(clause);
            }
        }
        clauses.addAll(explanation.siteClauses());
        if (new Request(clauses).names(Names.Selector.PARTITIONS).isEmpty()) {
            cluster.defaultPartition()
                    .filter(partition -> !partition.hosts().isEmpty())
                    .map(
                            partition ->
                                    new Names(Names.Selector.PARTITIONS, List.of(partition.name())))
                    .ifPresent(names -> clauses.add(new Clause(names, Origin.site(""))));
        }
        return new Request(clauses);
    }

    /** Whether anything is counted for the whole job, so that more hosts would share it. */
    static boolean hasTotals(Request request) {
        return request.count(Quantity.TASKS).isPresent()
                || request.all(Devices.class).stream()
                        .anyMatch(devices -> devices.scope() == Devices.Scope.JOB);
    }
}
