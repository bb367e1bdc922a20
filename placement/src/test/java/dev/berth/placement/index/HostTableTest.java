package dev.berth.placement.index;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.stream.IntStream;

class HostTableTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 16, 17, 256, 257, 5000})
    void holdsWhatAListWouldAndKeepsItsEarlierVersions(int length) {
        List<Integer> values = IntStream.range(0, length).boxed().toList();
        HostTable<Integer> built = HostTable.ofLength(length);
        for (int position : values.reversed()) {
            built = built.put(position, position);
        }

        assertThat(built.put(length - 1, null).values()).isEqualTo(values.subList(0, length - 1));
        assertThat(built.values()).isEqualTo(values);
        assertThat(HostTable.of(values).values()).isEqualTo(values);
        assertThat(built.get(length)).isNull();
    }
}
