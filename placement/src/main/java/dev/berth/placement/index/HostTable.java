package dev.berth.placement.index;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A persistent array with a place for each host. It is a wide, shallow tree, since on a large
 * cluster each level of a lookup costs a trip to memory.
 */
public final class HostTable<V> {
    private static final int BITS = 4;
    private static final int WIDTH = 1 << BITS;
    private static final @Nullable Object[] EMPTY = new Object[WIDTH];

    private final @Nullable Object[] root;
    private final int shift;
    private final int length;

    private HostTable(@Nullable Object[] root, int shift, int length) {
        this.root = root;
        this.shift = shift;
        this.length = length;
    }

    /** With every place empty. */
    static <V> HostTable<V> ofLength(int length) {
        int shift = 0;
        while (WIDTH << shift < length) {
            shift += BITS;
        }
        return new HostTable<>(EMPTY, shift, length);
    }

    public static <V> HostTable<V> of(List<V> values) {
        int shift = ofLength(values.size()).shift;
        return new HostTable<>(filled(values, 0, shift), shift, values.size());
    }

    private static @Nullable Object[] filled(List<?> values, int first, int shift) {
        @Nullable Object[] node = new Object[WIDTH];
        for (int slot = 0; slot < WIDTH && first + (slot << shift) < values.size(); slot++) {
            int at = first + (slot << shift);
            node[slot] = shift == 0 ? values.get(at) : filled(values, at, shift - BITS);
        }
        return node;
    }

    @SuppressWarnings("unchecked") // The last level holds only values.
    public @Nullable V get(int position) {
        if (position < 0 || position >= length) {
            return null;
        }
        @Nullable Object[] node = root;
        for (int level = shift; level > 0; level -= BITS) {
            node = child(node, (position >> level) & (WIDTH - 1));
        }
        return (V) node[position & (WIDTH - 1)];
    }

    public HostTable<V> put(int position, @Nullable V value) {
        return new HostTable<>(
                put(root, shift, Objects.checkIndex(position, length), value), shift, length);
    }

    private static @Nullable Object[] put(
            @Nullable Object[] node, int level, int position, @Nullable Object value) {
        int slot = (position >> level) & (WIDTH - 1);
        @Nullable Object[] copy = new Object[WIDTH];
        System.arraycopy(node, 0, copy, 0, WIDTH);
        copy[slot] = level == 0 ? value : put(child(node, slot), level - BITS, position, value);
        return copy;
    }

    private static @Nullable Object[] child(@Nullable Object[] node, int slot) {
        return node[slot] instanceof Object[] below ? below : EMPTY;
    }

    /** In order, without the empty places. */
    public List<V> values() {
        List<V> values = new ArrayList<>(length);
        for (int position = 0; position < length; position++) {
            V value = get(position);
            if (value != null) {
                values.add(value);
            }
        }
        return values;
    }
}
