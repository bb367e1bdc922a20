package dev.berth.placement.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.hardware.IdSet;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Set;

class ResourcesTest {
    private static final List<Resources> ONE_OF_EACH_SORT =
            List.of(
                    new Resources(IdSet.of(1), Map.of(), 0, Set.of(), Map.of()),
                    new Resources(IdSet.EMPTY, Map.of(0, 1L), 0, Set.of(), Map.of()),
                    new Resources(IdSet.EMPTY, Map.of(1, 1L), 0, Set.of(), Map.of()),
                    new Resources(IdSet.EMPTY, Map.of(), 1, Set.of(), Map.of()),
                    new Resources(IdSet.EMPTY, Map.of(), 0, Set.of("gpu0"), Map.of()),
                    new Resources(IdSet.EMPTY, Map.of(), 0, Set.of(), Map.of("gpu1", 1L)));

    @Test
    void amountsAddUpAndStopAtZero() {
        Resources one =
                new Resources(
                        IdSet.of(0, 1), Map.of(0, 5L, 2, 7L), 10, Set.of("a"), Map.of("x", 2L));
        Resources other =
                new Resources(
                        IdSet.of(1, 2),
                        Map.of(1, 1L, 2, 3L),
                        15,
                        Set.of("b"),
                        Map.of("x", 2L, "y", 1L));
        assertThat(one.plus(other))
                .isEqualTo(
                        new Resources(
                                IdSet.range(0, 2),
                                Map.of(0, 5L, 1, 1L, 2, 10L),
                                25,
                                Set.of("a", "b"),
                                Map.of("x", 4L, "y", 1L)));
        assertThat(one.minus(other))
                .isEqualTo(
                        new Resources(IdSet.of(0), Map.of(0, 5L, 2, 4L), 0, Set.of("a"), Map.of()));
        assertThat(other.plus(one).plus(one).deviceNames()).containsExactly("b", "a", "x", "y");
        assertThat(Resources.NONE.minus(one)).isEqualTo(Resources.NONE);
    }

    @Test
    void amountsOfZeroAreDroppedAndNegativeOnesRefused() {
        Map<Integer, Long> memory =
                new Resources(IdSet.EMPTY, Map.of(0, 0L, 1, 4L), 0, Set.of(), Map.of())
                        .memoryByNode();
        assertThat(memory.entrySet()).hasSize(1).containsExactly(Map.entry(1, 4L));
        assertThat(memory.get(0)).isNull();
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> new Resources(IdSet.EMPTY, Map.of(0, -1L), 0, Set.of(), Map.of()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Resources(IdSet.EMPTY, Map.of(), -1, Set.of(), Map.of()));
    }

    @Test
    void anythingAtAllIsNotEmpty() {
        assertThat(Resources.NONE.isEmpty()).isTrue();
        assertThat(ONE_OF_EACH_SORT).noneMatch(Resources::isEmpty);
    }

    @Test
    void twoTouchIfTheyDrawOnTheSameThing() {
        for (Resources one : ONE_OF_EACH_SORT) {
            assertThat(ONE_OF_EACH_SORT).filteredOn(one::touches).containsExactly(one);
        }
        assertThat(
                        ONE_OF_EACH_SORT
                                .getLast()
                                .touches(
                                        new Resources(
                                                IdSet.EMPTY,
                                                Map.of(),
                                                0,
                                                Set.of("gpu1"),
                                                Map.of())))
                .isTrue();
    }
}
