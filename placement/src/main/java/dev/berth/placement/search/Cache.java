package dev.berth.placement.search;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;

/**
 * A fixed table in which a new entry pushes out the oldest of the few that share its slots.
 * Thread-safe without locks: entries are immutable, and a lost write is only a miss.
 */
final class Cache<K, V> {
    private static final int WAYS = 4;

    private record Entry<K, V>(int hash, K key, V value) {}

    private final AtomicReferenceArray<@Nullable Entry<K, V>> slots;

    /** Holds about so many entries; with 0, none. */
    Cache(int entries) {
        slots = new AtomicReferenceArray<>(Integer.highestOneBit(entries));
    }

    V get(K key, Function<K, V> compute) {
        if (slots.length() < WAYS) {
            return compute.apply(key);
        }
        int hash = key.hashCode() * 0x9E3779B9;
        int first = (hash ^ (hash >>> 16)) & (slots.length() - WAYS);
        for (int slot = first; slot < first + WAYS; slot++) {
            Entry<K, V> entry = slots.getAcquire(slot);
            if (entry != null && entry.hash() == hash && entry.key().equals(key)) {
                return entry.value();
            }
        }
        V value = compute.apply(key);
        for (int slot = first + WAYS - 1; slot > first; slot--) {
            slots.setRelease(slot, slots.getAcquire(slot - 1));
        }
        slots.setRelease(first, new Entry<>(hash, key, value));
        return value;
    }
}
