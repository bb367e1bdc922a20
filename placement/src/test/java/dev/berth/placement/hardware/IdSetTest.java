package dev.berth.placement.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

import java.util.List;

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
}
