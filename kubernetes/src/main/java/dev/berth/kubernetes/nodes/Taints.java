package dev.berth.kubernetes.nodes;

import static com.google.common.base.Strings.nullToEmpty;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What keeps new pods off a node. A state that passes, such as a cordon, is an outage, for which
 * work waits. Any other taint is the site's choice, and rules the node out.
 */
final class Taints {
    private static final String STATE = "node.kubernetes.io/";
    private static final String PREFERENCE = "PreferNoSchedule";
    private static final Map<String, String> TROUBLES =
            Map.of(
                    STATE + "memory-pressure", "the node is short of memory",
                    STATE + "disk-pressure", "the node is short of disk",
                    STATE + "pid-pressure", "the node is short of process ids",
                    STATE + "network-unavailable", "the node's network is not set up",
                    STATE + "out-of-service", "the node is marked as out of service");

    private Taints() {}

    static Optional<String> outage(Node node) {
        if (node.getMetadata().getDeletionTimestamp() != null) {
            return Optional.of("the node is being deleted");
        }
        if (node.getSpec() != null && Boolean.TRUE.equals(node.getSpec().getUnschedulable())) {
            return Optional.of("the node is cordoned");
        }
        if (node.getStatus() != null) {
            for (NodeCondition condition : node.getStatus().getConditions()) {
                if ("Ready".equals(condition.getType()) && !"True".equals(condition.getStatus())) {
                    String why = nullToEmpty(condition.getReason());
                    return Optional.of(
                            "the node is not Ready" + (why.isEmpty() ? "" : " (" + why + ")"));
                }
            }
        }
        for (Taint taint : of(node)) {
            if (TROUBLES.containsKey(taint.getKey()) && !PREFERENCE.equals(taint.getEffect())) {
                return Optional.ofNullable(TROUBLES.get(taint.getKey()));
            }
        }
        return Optional.empty();
    }

    /** The first taint that forbids such a pod, leaving out those that only restate an outage. */
    static Optional<Taint> forbidding(Node node, List<Toleration> tolerations) {
        for (Taint taint : of(node)) {
            if (!PREFERENCE.equals(taint.getEffect())
                    && !isTolerated(taint, tolerations)
                    && !(taint.getKey().startsWith(STATE) && outage(node).isPresent())) {
                return Optional.of(taint);
            }
        }
        return Optional.empty();
    }

    /** How many taints ask such a pod to go elsewhere if it can. */
    static long discouraging(Node node, List<Toleration> tolerations) {
        return of(node).stream()
                .filter(taint -> PREFERENCE.equals(taint.getEffect()))
                .filter(taint -> !isTolerated(taint, tolerations))
                .count();
    }

    /** As kubectl writes it. */
    static String print(String key, @Nullable String value, String effect) {
        return key + (nullToEmpty(value).isEmpty() ? "" : "=" + value) + ":" + effect;
    }

    private static List<Taint> of(Node node) {
        return node.getSpec() == null ? List.of() : node.getSpec().getTaints();
    }

    private static boolean isTolerated(Taint taint, List<Toleration> tolerations) {
        for (Toleration toleration : tolerations) {
            if (covers(toleration.getEffect(), taint.getEffect())
                    && covers(toleration.getKey(), taint.getKey())
                    && accepts(toleration, nullToEmpty(taint.getValue()))) {
                return true;
            }
        }
        return false;
    }

    private static boolean covers(@Nullable String wanted, String actual) {
        return nullToEmpty(wanted).isEmpty() || actual.equals(wanted);
    }

    private static boolean accepts(Toleration toleration, String value) {
        return switch (nullToEmpty(toleration.getOperator())) {
            case "", "Equal" -> value.equals(nullToEmpty(toleration.getValue()));
            case "Exists" -> true;
            case "Gt" -> Selectors.isLess(toleration.getValue(), value);
            case "Lt" -> Selectors.isLess(value, toleration.getValue());
            default -> false;
        };
    }
}
