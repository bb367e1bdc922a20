package dev.berth.placement.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.IntStream;

class IdSetTest {
    @Test
    void printsWhatItReads() {
        assertThat(IdSet.parse(" 24-35, 0-11 ,63-64,200")).hasToString("0-11,24-35,63-64,200");
        assertThat(IdSet.parse("")).isEqualTo(IdSet.EMPTY);
    }

    @Test
    void setsAreEqualHoweverTheyWereMade() {
        assertThat(IdSet.of(1, 300).minus(IdSet.of(300)))
                .isEqualTo(IdSet.of(1))
                .hasSameHashCodeAs(IdSet.of(1));
        assertThat(IdSet.range(60, 70).intersection(IdSet.range(64, 200)))
                .isEqualTo(IdSet.range(64, 70));
    }

    @Test
    void refusesWhatIsNotAList() {
        for (String text : List.of("a", "3-1", "1,,2", "-1", "0-99999999999", "70000")) {
            assertThatIllegalArgumentException().as(text).isThrownBy(() -> IdSet.parse(text));
        }
    }

    @Test
    void holdsIdsBeyondTheFirstSixtyFour() {
        IdSet set = IdSet.of(0, 63, 64, 130);
        assertThat(set.stream()).containsExactly(0, 63, 64, 130);
        assertThat(IntStream.range(-1, 200).filter(set::contains)).containsExactly(0, 63, 64, 130);
        assertThat(IntStream.of(0, 1, 64, 65, 131).map(set::next))
                .containsExactly(0, 63, 64, 130, -1);
        assertThat(set.containsAll(IdSet.of(63, 130))).isTrue();
        assertThat(set.containsAll(IdSet.of(63, 300))).isFalse();
        assertThat(set).isNotEqualTo(IdSet.of(0, 63, 64));
    }
}
