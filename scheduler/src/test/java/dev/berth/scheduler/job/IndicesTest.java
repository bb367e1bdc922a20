package dev.berth.scheduler.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

class IndicesTest {
    private final Random random = new Random(1);

    @Test
    void agreesWithAPlainSet() {
        for (int round = 0; round < 3000; round++) {
            Set<Integer> left = new TreeSet<>();
            Set<Integer> right = new TreeSet<>();
            Indices first = some(left);
            Indices second = some(right);
            assertThat(first.stream().boxed()).containsExactlyElementsOf(left);
            assertThat(first.size()).isEqualTo(left.size());
            assertThat(first.minus(second).stream().boxed().toList())
                    .isEqualTo(left.stream().filter(index -> !right.contains(index)).toList());
            assertThat(first.intersection(second).stream().boxed().toList())
                    .isEqualTo(left.stream().filter(right::contains).toList());
        }
    }

    @Test
    void aMillionStayOneRunAsTheFirstAreTaken() {
        assertThat(Indices.range(1, 2_000_000, 2).minus(Indices.of(1)).runs())
                .containsExactly(new Indices.Run(3, 1_999_999, 2));
    }

    private Indices some(Set<Integer> members) {
        List<Indices.Run> runs = new ArrayList<>();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            int first = random.nextInt(40);
            int last = first + random.nextInt(20);
            int step = 1 + random.nextInt(4);
            runs.add(new Indices.Run(first, last, step));
            IntStream.iterate(first, index -> index <= last, index -> index + step)
                    .forEach(members::add);
        }
        return Indices.union(runs);
    }
}
