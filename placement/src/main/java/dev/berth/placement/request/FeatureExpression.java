package dev.berth.placement.request;

import java.util.List;
import java.util.Set;

/**
 * A condition on hosts' features. Build one with the static methods.
 *
 * <p>{@link Operator#SAME} and {@link Operator#AT_LEAST} speak of the job's hosts together, and may
 * stand only at the top or under {@link Operator#ALL}.
 *
 * @param feature for {@link Operator#HAS}; otherwise empty
 * @param count for {@link Operator#AT_LEAST}; otherwise 0
 */
public record FeatureExpression(
        Operator operator, String feature, int count, List<FeatureExpression> operands) {
    /** The kinds of condition. */
    public enum Operator {
        HAS,
        NOT,
        ALL,
        ANY,
        /** One of the operands holds, and it is the same one on every host. */
        SAME,
        /** The operand holds on at least {@code count} of the job's hosts. */
        AT_LEAST
    }

    public FeatureExpression {
        operands = List.copyOf(operands);
        boolean sound =
                switch (operator) {
                    case HAS -> operands.isEmpty() && !feature.isEmpty();
                    case NOT -> operands.size() == 1;
                    case AT_LEAST -> operands.size() == 1 && count > 0;
                    case ALL, ANY, SAME -> !operands.isEmpty();
                };
        if (!sound) {
            throw new IllegalArgumentException("wrong operands for " + operator);
        }
    }

    public static FeatureExpression has(String feature) {
        return new FeatureExpression(Operator.HAS, feature, 0, List.of());
    }

    public static FeatureExpression not(FeatureExpression operand) {
        return new FeatureExpression(Operator.NOT, "", 0, List.of(operand));
    }

    public static FeatureExpression all(List<FeatureExpression> operands) {
        return new FeatureExpression(Operator.ALL, "", 0, operands);
    }

    public static FeatureExpression any(List<FeatureExpression> operands) {
        return new FeatureExpression(Operator.ANY, "", 0, operands);
    }

    public static FeatureExpression same(List<FeatureExpression> operands) {
        return new FeatureExpression(Operator.SAME, "", 0, operands);
    }

    public static FeatureExpression atLeast(int count, FeatureExpression operand) {
        return new FeatureExpression(Operator.AT_LEAST, "", count, List.of(operand));
    }

    /** Whether a host with these features could be one of the job's. */
    public boolean admits(Set<String> features) {
        return switch (operator) {
            case HAS -> features.contains(feature);
            case NOT -> !operands.getFirst().admits(features);
            case ALL -> operands.stream().allMatch(operand -> operand.admits(features));
            case ANY, SAME -> operands.stream().anyMatch(operand -> operand.admits(features));
            case AT_LEAST -> true;
        };
    }
}
