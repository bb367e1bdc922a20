package dev.berth.placement.index;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;

class IntMapTest {
    @Test
    void agreesWithATreeMap() {
        Random random = new Random(1);
        IntMap<Integer> map = IntMap.empty();
        TreeMap<Integer, Integer> expected = new TreeMap<>(Integer::compareUnsigned);
        for (int i = 0; i < 2000; i++) {
            int key = random.nextInt(40) << (random.nextInt(3) * 14);
            if (random.nextBoolean()) {
                map = map.put(key, i);
                expected.put(key, i);
            } else {
                map = map.remove(key);
                expected.remove(key);
            }
            List<Integer> from = new ArrayList<>();
            map.visit(key, from::add);
            assertThat(from).isEqualTo(List.copyOf(expected.tailMap(key).values()));
            assertThat(map.get(key)).isEqualTo(expected.get(key));
            assertThat(map.size()).isEqualTo(expected.size());
        }
    }
}
