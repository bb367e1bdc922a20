package dev.berth.placement.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Set;

class RequestTest {
    @Test
    void ofTwoClausesOnOneSubjectTheLaterHolds() {
        Request request =
                Request.of(
                                new Count(Quantity.TASKS, 2),
                                new Names(Names.Selector.SITES, List.of("east")),
                                new Names(Names.Selector.SITES, List.of("west")))
                        .plus(new Clause(new Count(Quantity.TASKS, 3), Origin.user("-n3")));
        assertThat(request.count(Quantity.TASKS)).hasValue(3);
        assertThat(request.count(Quantity.SWITCHES)).isEmpty();
        assertThat(request.names(Names.Selector.SITES)).containsExactly("west");
        assertThat(request.names(Names.Selector.PARTITIONS)).isEmpty();
    }

    @Test
    void aShapeIsTheRequirementsHoweverTheyWereWritten() {
        Count tasks = new Count(Quantity.TASKS, 3);
        assertThat(Request.EMPTY.plus(new Clause(tasks, Origin.site("-n3"))).shape())
                .isEqualTo(new Request.Shape(List.of(tasks)));
    }

    @Test
    void aRequirementNeedsItsParts() {
        FeatureExpression fast = FeatureExpression.has("fast");
        assertThat(
                        List.<ThrowingCallable>of(
                                () -> FeatureExpression.has(""),
                                () -> FeatureExpression.atLeast(0, fast),
                                () -> FeatureExpression.all(List.of()),
                                () ->
                                        new FeatureExpression(
                                                FeatureExpression.Operator.HAS,
                                                "fast",
                                                0,
                                                List.of(fast)),
                                () ->
                                        new FeatureExpression(
                                                FeatureExpression.Operator.NOT,
                                                "",
                                                0,
                                                List.of(fast, fast)),
                                () ->
                                        new FeatureExpression(
                                                FeatureExpression.Operator.AT_LEAST,
                                                "",
                                                1,
                                                List.of()),
                                () -> new Devices(Devices.Scope.JOB, List.of())))
                .allSatisfy(making -> assertThatIllegalArgumentException().isThrownBy(making));
    }

    @Test
    void aHostWithoutACountedFeatureMayStillBeOneOfTheJobs() {
        FeatureExpression expression =
                FeatureExpression.all(
                        List.of(
                                FeatureExpression.has("ib"),
                                FeatureExpression.atLeast(1, FeatureExpression.has("fast"))));
        assertThat(expression.admits(Set.of("ib"))).isTrue();
        assertThat(expression.admits(Set.of("fast"))).isFalse();
    }
}
