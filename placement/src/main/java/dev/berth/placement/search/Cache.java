package dev.berth.placement.search;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;

/**
 * A fixed table in which a new entry pushes out the one in its slot. Thread-safe without locks:
 * entries are immutable, and a lost write is only a miss.
 */
final class Cache<K, V> {
    private record Entry<K, V>(K key, V value) {}

    private final AtomicReferenceArray<@Nullable Entry<K, V>> slots;

    /** Holds about so many entries; with 0, none. */
    Cache(int entries) {
        slots = new AtomicReferenceArray<>(Integer.highestOneBit(entries));
    }

    V get(K key, Function<K, V> compute) {
        if (slots.length() == 0) {
            return compute.apply(key);
        }
        int hash = key.hashCode() * 0x9E3779B9;
        int slot = (hash ^ (hash >>> 16)) & (slots.length() - 1);
        Entry<K, V> entry = slots.getAcquire(slot);
        if (entry == null || !entry.key().equals(key)) {
            entry = new Entry<>(key, compute.apply(key));
            slots.setRelease(slot, entry);
        }
        return entry.value();
    }
}
