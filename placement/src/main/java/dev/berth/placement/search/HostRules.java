package dev.berth.placement.search;

import dev.berth.placement.answer.Invalid;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.index.HostIndex;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Which hosts a job may use.
 *
 * @param features each must hold on every host
 * @param quotas each must hold on at least its count of the job's hosts
 * @param allowed positions; null for any host
 * @param required positions
 * @param excluded positions
 */
record HostRules(
        @Nullable Partition partition,
        boolean withinLimits,
        List<String> sites,
        List<FeatureExpression> features,
        List<FeatureExpression> quotas,
        @Nullable Set<Integer> allowed,
        Set<Integer> required,
        Set<Integer> excluded) {

    /** One set of rules for each way to settle what must be the same on all hosts. */
    static List<HostRules> read(ClusterView view, Demand demand, @Nullable Partition partition) {
        Clauses clauses = demand.clauses();
        Set<Integer> required = positions(view, clauses, Names.Selector.REQUIRED_HOSTS);
        Set<Integer> excluded = positions(view, clauses, Names.Selector.EXCLUDED_HOSTS);
        Set<Integer> allowed =
                clauses.on(Names.Selector.ALLOWED_HOSTS, Names.class).isEmpty()
                        ? null
                        : positions(view, clauses, Names.Selector.ALLOWED_HOSTS);
        if (required.size() >= demand.counts().maxHosts()) {
            // The job needs no other hosts, and perhaps not all of these.
            if (allowed != null) {
                required.retainAll(allowed);
            }
            allowed = required;
            required = Set.of();
        }
        List<FeatureExpression> quotas = new ArrayList<>();
        List<List<FeatureExpression>> options = new ArrayList<>();
        for (FeatureExpression term : terms(clauses)) {
            if (term.operator() == FeatureExpression.Operator.AT_LEAST) {
                quotas.add(term);
            } else {
                options.add(
                        term.operator() == FeatureExpression.Operator.SAME
                                ? term.operands()
                                : List.of(term));
            }
        }
        List<HostRules> rules = new ArrayList<>();
        for (List<FeatureExpression> features :
                Combinations.of(
                        options,
                        Limits.CHOICES,
                        () -> clauses.matching(Features.class::isInstance))) {
            rules.add(
                    new HostRules(
                            partition,
                            demand.counts().meets(limits(view, partition)),
                            clauses.names(Names.Selector.SITES),
                            features,
                            quotas,
                            allowed,
                            required,
                            excluded));
        }
        return rules;
    }

    /** The conditions on features that must all hold. */
    static List<FeatureExpression> terms(Clauses clauses) {
        List<FeatureExpression> terms = new ArrayList<>();
        for (Features features : clauses.all(Features.class)) {
            addTerms(features.expression(), terms);
        }
        return terms;
    }

    private static void addTerms(FeatureExpression expression, List<FeatureExpression> terms) {
        if (expression.operator() == FeatureExpression.Operator.ALL) {
            expression.operands().forEach(operand -> addTerms(operand, terms));
        } else {
            terms.add(expression);
        }
    }

    /** Only a required host must exist: a host that has left may still be on another list. */
    static Set<Integer> positions(ClusterView view, Clauses clauses, Names.Selector selector) {
        Set<Integer> positions = new LinkedHashSet<>();
        for (String name : clauses.names(selector)) {
            if (view.contains(name)) {
                positions.add(view.position(name));
            } else if (selector == Names.Selector.REQUIRED_HOSTS) {
                throw new Refusal(
                        Invalid.Reason.UNKNOWN_HOST, clauses.about(List.of(selector)), name, 0);
            }
        }
        return positions;
    }

    /** A step is not held to its job's partition's limits. */
    static Partition.Limits limits(ClusterView view, @Nullable Partition partition) {
        return partition == null || view.isNested() ? Partition.Limits.NONE : partition.limits();
    }

    /** Whether hosts of this kind are in the right partition and site. */
    boolean covers(HostKind kind) {
        return withinLimits
                && (partition == null || partition.contains(kind.example().name()))
                && (sites.isEmpty()
                        || sites.stream().anyMatch(kind.example().site()::equalsIgnoreCase));
    }

    boolean hasFeatures(HostKind kind) {
        for (FeatureExpression expression : features) {
            if (!expression.admits(kind.example().features())) {
                return false;
            }
        }
        return true;
    }

    /** Whether one such host would meet the quotas by itself. */
    boolean isMetAloneBy(HostKind kind) {
        for (FeatureExpression quota : quotas) {
            if (quota.count() > 1
                    || !quota.operands().getFirst().admits(kind.example().features())) {
                return false;
            }
        }
        return true;
    }

    /** The index without the hosts that are ruled out by name. */
    HostIndex narrow(HostIndex index) {
        HostIndex narrowed = allowed == null ? index : index.only(allowed);
        for (int position : excluded) {
            narrowed = narrowed.without(position);
        }
        return narrowed;
    }
}
