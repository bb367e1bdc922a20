package dev.berth.placement.index;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A persistent map from ints, in unsigned order: a binary trie without one-way branches. A change
 * copies one path.
 */
public final class IntMap<V> {
    // A leaf has a value and its key. A branch has two children, which agree with its key above
    // `bit` and differ there. The empty map has neither.
    private final int key;
    private final int bit;
    private final int size;
    private final @Nullable V value;
    private final @Nullable IntMap<V> low;
    private final @Nullable IntMap<V> high;

    private IntMap(
            int key,
            int bit,
            int size,
            @Nullable V value,
            @Nullable IntMap<V> low,
            @Nullable IntMap<V> high) {
        this.key = key;
        this.bit = bit;
        this.size = size;
        this.value = value;
        this.low = low;
        this.high = high;
    }

    public static <V> IntMap<V> empty() {
        return new IntMap<>(0, 0, 0, null, null, null);
    }

    /** Each of these rising numbers as a key, and as its value. There must be some. */
    static IntMap<Integer> ofRising(List<Integer> keys) {
        return ofRising(keys, 0, keys.size());
    }

    private static IntMap<Integer> ofRising(List<Integer> keys, int from, int to) {
        int first = keys.get(from);
        if (to - from == 1) {
            return new IntMap<>(first, 0, 1, keys.get(from), null, null);
        }
        int bit = Integer.highestOneBit(first ^ keys.get(to - 1));
        int split = from + 1;
        while ((keys.get(split) & bit) == 0) {
            split++;
        }
        return branch(bit, ofRising(keys, from, split), ofRising(keys, split, to));
    }

    private static <V> IntMap<V> branch(int bit, IntMap<V> low, IntMap<V> high) {
        if (low.size == 0 || high.size == 0) {
            return low.size == 0 ? high : low;
        }
        return new IntMap<>(low.key, bit, low.size + high.size, null, low, high);
    }

    public int size() {
        return size;
    }

    /** The lowest key of a map that is not empty. */
    public int firstKey() {
        return key;
    }

    public @Nullable V get(int wanted) {
        IntMap<V> node = this;
        while (node.low != null && node.high != null) {
            node = (wanted & node.bit) == 0 ? node.low : node.high;
        }
        return node.key == wanted ? node.value : null;
    }

    public IntMap<V> put(int at, V added) {
        int differing = Integer.highestOneBit(at ^ key);
        if (low != null && high != null && Integer.compareUnsigned(differing, bit) <= 0) {
            return (at & bit) == 0
                    ? branch(bit, low.put(at, added), high)
                    : branch(bit, low, high.put(at, added));
        }
        IntMap<V> leaf = new IntMap<>(at, 0, 1, added, null, null);
        if (differing == 0) {
            return leaf;
        }
        return (at & differing) == 0
                ? branch(differing, leaf, this)
                : branch(differing, this, leaf);
    }

    public IntMap<V> remove(int at) {
        if (low == null || high == null) {
            return at == key ? empty() : this;
        }
        return (at & bit) == 0
                ? branch(bit, low.remove(at), high)
                : branch(bit, low, high.remove(at));
    }

    /** Offers the values from a key onwards until one is refused. Returns whether none was. */
    public boolean visit(int from, Predicate<V> visitor) {
        if (low != null && high != null) {
            boolean allBelow = Integer.compareUnsigned(high.key | (bit - 1), from) < 0;
            return allBelow || (low.visit(from, visitor) && high.visit(from, visitor));
        }
        return value == null || Integer.compareUnsigned(key, from) < 0 || visitor.test(value);
    }

    public List<V> values() {
        List<V> values = new ArrayList<>(size);
        visit(0, values::add);
        return values;
    }
}
