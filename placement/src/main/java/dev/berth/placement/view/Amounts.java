package dev.berth.placement.view;

import org.jspecify.annotations.Nullable;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A few positive amounts, in the order of their keys. Immutable, and far cheaper to add up than a
 * tree.
 */
final class Amounts<K extends Comparable<K>> extends AbstractMap<K, Long> {
    private static final Amounts<?> EMPTY = new Amounts<String>(new Object[0], new long[0], 0);

    private final Object[] keys;
    private final long[] amounts;

    private Amounts(Object[] keys, long[] amounts, int count) {
        this.keys = count == keys.length ? keys : Arrays.copyOf(keys, count);
        this.amounts = count == amounts.length ? amounts : Arrays.copyOf(amounts, count);
    }

    /** Drops those of zero, and refuses any below. */
    @SuppressWarnings("unchecked") // The empty one has no keys of any type.
    static <K extends Comparable<K>> Amounts<K> of(Map<K, Long> given) {
        if (given instanceof Amounts<K> known) {
            return known;
        }
        if (given.isEmpty()) {
            return (Amounts<K>) EMPTY;
        }
        Object[] keys = given.keySet().toArray();
        Arrays.sort(keys);
        long[] amounts = new long[keys.length];
        int count = 0;
        for (Object key : keys) {
            long amount = Objects.requireNonNull(given.get(key));
            if (amount < 0) {
                throw new IllegalArgumentException("the amount of " + key + " is negative");
            }
            keys[count] = key;
            amounts[count] = amount;
            count += amount > 0 ? 1 : 0;
        }
        return new Amounts<>(keys, amounts, count);
    }

    /** With the other's added, or with a sign of -1 taken away as far as zero. */
    Amounts<K> plus(Amounts<K> other, int sign) {
        if (other.isEmpty() || isEmpty()) {
            return isEmpty() && sign > 0 ? other : this;
        }
        Object[] merged = new Object[size() + other.size()];
        long[] sums = new long[merged.length];
        int count = 0;
        for (int own = 0, theirs = 0; own < size() || theirs < other.size(); ) {
            int order =
                    own == size()
                            ? 1
                            : theirs == other.size() ? -1 : key(own).compareTo(other.key(theirs));
            merged[count] = order <= 0 ? keys[own] : other.keys[theirs];
            long sum = order <= 0 ? amounts[own++] : 0;
            sum += order >= 0 ? sign * other.amounts[theirs++] : 0;
            sums[count] = sum;
            count += sum > 0 ? 1 : 0;
        }
        return new Amounts<>(merged, sums, count);
    }

    @SuppressWarnings("unchecked") // Only keys are stored there.
    K key(int index) {
        return (K) keys[index];
    }

    /** Zero if it has none. */
    long amount(Object key) {
        for (int index = 0; index < keys.length; index++) {
            if (keys[index].equals(key)) {
                return amounts[index];
            }
        }
        return 0;
    }

    long total() {
        long total = 0;
        for (long amount : amounts) {
            total += amount;
        }
        return total;
    }

    @Override
    public @Nullable Long get(Object key) {
        long amount = amount(key);
        return amount == 0 ? null : amount;
    }

    @Override
    public boolean containsKey(Object key) {
        return amount(key) > 0;
    }

    @Override
    public int size() {
        return keys.length;
    }

    @Override
    public Set<Entry<K, Long>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, Long>> iterator() {
                List<Entry<K, Long>> entries = new ArrayList<>(keys.length);
                for (int index = 0; index < keys.length; index++) {
                    entries.add(Map.entry(key(index), amounts[index]));
                }
                return Collections.unmodifiableList(entries).iterator();
            }

            @Override
            public int size() {
                return keys.length;
            }
        };
    }
}
