package dev.berth.protocol;

import com.google.common.base.Equivalence;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Remembers a pure function's latest answers in a table of fixed size, where a new one simply takes
 * the place of an old. That makes it several times cheaper than a cache that orders its entries.
 * Thread-safe without locks, since an entry is immutable.
 */
final class Memo<K, V> {
    private static final int SLOTS = 4096;

    private record Entry<K, V>(K key, V value) {}

    private final AtomicReferenceArray<@Nullable Entry<K, V>> entries =
            new AtomicReferenceArray<>(SLOTS);
    private final Equivalence<Object> sameness;
    private final Function<K, V> function;
    private final BiPredicate<K, V> isSmall;

    /** Only what {@code isSmall} is remembered. */
    Memo(Equivalence<Object> sameness, Function<K, V> function, BiPredicate<K, V> isSmall) {
        this.sameness = sameness;
        this.function = function;
        this.isSmall = isSmall;
    }

    V get(K key) {
        int hash = sameness.hash(key);
        int slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
        Entry<K, V> known = entries.getAcquire(slot);
        if (known != null && sameness.equivalent(known.key(), key)) {
            return known.value();
        }
        V value = function.apply(key);
        if (isSmall.test(key, value)) {
            entries.setRelease(slot, new Entry<>(key, value));
        }
        return value;
    }
}
