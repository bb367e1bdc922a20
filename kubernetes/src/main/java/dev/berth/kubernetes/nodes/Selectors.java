package dev.berth.kubernetes.nodes;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Kubernetes' conditions on labels and fields. */
final class Selectors {
    private Selectors() {}

    /** A term with no conditions matches no node. */
    static boolean matches(NodeSelectorTerm term, Node node) {
        return !(term.getMatchExpressions().isEmpty() && term.getMatchFields().isEmpty())
                && allHold(term.getMatchExpressions(), node.getMetadata().getLabels())
                && allHold(
                        term.getMatchFields(),
                        Map.of("metadata.name", node.getMetadata().getName()));
    }

    static boolean matches(LabelSelector selector, Map<String, String> labels) {
        return couldMatch(selector, labels, _ -> true);
    }

    /** Whether the selector's conditions on the keys that are known all hold. */
    static boolean couldMatch(
            LabelSelector selector, Map<String, String> labels, Predicate<String> known) {
        for (Map.Entry<String, String> label : selector.getMatchLabels().entrySet()) {
            if (known.test(label.getKey())
                    && !label.getValue().equals(labels.get(label.getKey()))) {
                return false;
            }
        }
        for (LabelSelectorRequirement condition : selector.getMatchExpressions()) {
            if (known.test(condition.getKey())
                    && !holds(
                            labels.get(condition.getKey()),
                            condition.getOperator(),
                            condition.getValues())) {
                return false;
            }
        }
        return true;
    }

    private static boolean allHold(
            List<NodeSelectorRequirement> conditions, Map<String, String> values) {
        for (NodeSelectorRequirement condition : conditions) {
            if (!holds(
                    values.get(condition.getKey()),
                    condition.getOperator(),
                    condition.getValues())) {
                return false;
            }
        }
        return true;
    }

    private static boolean holds(@Nullable String value, String operator, List<String> operands) {
        return switch (operator) {
            case "In" -> value != null && operands.contains(value);
            case "NotIn" -> value == null || !operands.contains(value);
            case "Exists" -> value != null;
            case "DoesNotExist" -> value == null;
            case "Gt" -> operands.size() == 1 && isLess(operands.getFirst(), value);
            case "Lt" -> operands.size() == 1 && isLess(value, operands.getFirst());
            default -> false;
        };
    }

    /** False unless both are whole numbers. */
    static boolean isLess(@Nullable String one, @Nullable String other) {
        try {
            return one != null && other != null && Long.parseLong(one) < Long.parseLong(other);
        } catch (NumberFormatException notNumbers) {
            return false;
        }
    }
}
