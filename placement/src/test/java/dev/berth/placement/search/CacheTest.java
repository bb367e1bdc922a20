package dev.berth.placement.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

class CacheTest {
    private final List<String> computed = new ArrayList<>();

    private void read(Cache<String, String> cache, String... keys) {
        for (String key : keys) {
            assertThat(cache.get(key, this::compute)).isEqualTo(key + "!");
        }
    }

    private String compute(String key) {
        computed.add(key);
        return key + "!";
    }

    @Test
    void aNewEntryPushesOutTheOldest() {
        read(new Cache<>(4), "a", "b", "c", "d", "a", "b", "c", "d", "e", "b", "a");

        assertThat(computed).containsExactly("a", "b", "c", "d", "e", "a");
    }

    @Test
    void keysWithOneHashStayApart() {
        read(new Cache<>(64), "Aa", "BB", "Aa", "BB");

        assertThat(computed).containsExactly("Aa", "BB");
    }

    @Test
    void aCacheOfNoSizeKeepsNothing() {
        read(new Cache<>(0), "a", "a");

        assertThat(computed).containsExactly("a", "a");
    }
}
