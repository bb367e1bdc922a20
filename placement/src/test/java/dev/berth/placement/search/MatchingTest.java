package dev.berth.placement.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class MatchingTest {
    private static final int ASKS = 4;

    /** Hall's condition: no set of asks is all that more devices can serve than it has places. */
    private static boolean allHavePlaces(int[] wanted, List<Long> devices) {
        return LongStream.range(0, 1 << ASKS)
                .allMatch(
                        asks ->
                                devices.stream().filter(serves -> (serves & ~asks) == 0).count()
                                        <= IntStream.range(0, ASKS)
                                                .filter(ask -> Bits.has(asks, ask))
                                                .map(ask -> wanted[ask])
                                                .sum());
    }

    @Test
    void aDeviceIsTakenWheneverTheOthersCanMoveAside() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            int[] wanted = random.ints(ASKS, 0, 3).toArray();
            Matching matching = new Matching(wanted.clone());
            List<Long> devices = new ArrayList<>();
            for (long serves : random.longs(10, 1, 1 << ASKS).toArray()) {
                devices.add(serves);
                boolean fits = allHavePlaces(wanted, devices);
                assertThat(matching.add(serves))
                        .as("%s for %s", devices, Arrays.toString(wanted))
                        .isEqualTo(fits);
                if (!fits) {
                    devices.removeLast();
                }
            }
            for (int device = 0; device < devices.size(); device++) {
                assertThat(Bits.has(devices.get(device), matching.askOf(device))).isTrue();
                assertThat(--wanted[matching.askOf(device)]).isNotNegative();
            }
        }
    }
}
