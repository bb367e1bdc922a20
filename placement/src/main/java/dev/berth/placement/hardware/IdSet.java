package dev.berth.placement.hardware;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.stream.IntStream;

/** An immutable set of small numbers, such as CPU ids, written as the kernel does: "0-11,24-35". */
public final class IdSet {
    /** The largest id that a set can hold. */
    public static final int MAX_ID = 65_535;

    public static final IdSet EMPTY = new IdSet(new long[0]);

    // Never ends in a zero word, so equal sets have equal arrays.
    private final long[] words;

    private IdSet(long[] words) {
        int length = words.length;
        while (length > 0 && words[length - 1] == 0) {
            length--;
        }
        this.words = length == words.length ? words : Arrays.copyOf(words, length);
    }

    public static IdSet of(int... ids) {
        int largest = -1;
        for (int id : ids) {
            largest = Math.max(largest, checked(id));
        }
        long[] words = new long[(largest >> 6) + 1];
        for (int id : ids) {
            words[id >> 6] |= 1L << id;
        }
        return new IdSet(words);
    }

    public static IdSet copyOf(Collection<Integer> ids) {
        return of(ids.stream().mapToInt(Integer::intValue).toArray());
    }

    public static IdSet copyOf(BitSet ids) {
        checked(Math.max(0, ids.length() - 1));
        return new IdSet(ids.toLongArray());
    }

    /** The ids from {@code first} to {@code last}, both included. */
    public static IdSet range(int first, int last) {
        if (checked(first) > checked(last)) {
            throw new IllegalArgumentException(
                    "the range " + first + "-" + last + " runs backwards");
        }
        BitSet ids = new BitSet();
        ids.set(first, last + 1);
        return copyOf(ids);
    }

    /**
     * Reads a list such as "0-11,24-35". Blank text is the empty set.
     *
     * @throws IllegalArgumentException with a message fit for the user
     */
    public static IdSet parse(String text) {
        IdSet ids = EMPTY;
        if (text.isBlank()) {
            return ids;
        }
        for (String part : text.split(",", -1)) {
            int dash = part.indexOf('-');
            int first = number(dash < 0 ? part : part.substring(0, dash), part);
            ids =
                    ids.union(
                            range(
                                    first,
                                    dash < 0 ? first : number(part.substring(dash + 1), part)));
        }
        return ids;
    }

    private static int number(String text, String part) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "'" + part.strip() + "' is not a number or a range such as 0-11", e);
        }
    }

    private static int checked(int id) {
        if (id < 0 || id > MAX_ID) {
            throw new IllegalArgumentException(id + " is not between 0 and " + MAX_ID);
        }
        return id;
    }

    public boolean isEmpty() {
        return words.length == 0;
    }

    public int size() {
        int size = 0;
        for (long word : words) {
            size += Long.bitCount(word);
        }
        return size;
    }

    public boolean contains(int id) {
        return id >= 0 && (word(id >> 6) & (1L << id)) != 0;
    }

    public boolean containsAll(IdSet other) {
        for (int i = 0; i < other.words.length; i++) {
            if ((other.words[i] & ~word(i)) != 0) {
                return false;
            }
        }
        return true;
    }

    public boolean intersects(IdSet other) {
        for (int i = 0; i < other.words.length; i++) {
            if ((other.words[i] & word(i)) != 0) {
                return true;
            }
        }
        return false;
    }

    /** The smallest id, or -1 if the set is empty. */
    public int first() {
        return next(0);
    }

    /** The smallest id that is at least {@code from}, or -1 if there is none. */
    public int next(int from) {
        for (int i = from >> 6; i < words.length; i++) {
            long word = i == from >> 6 ? words[i] & (-1L << from) : words[i];
            if (word != 0) {
                return i * 64 + Long.numberOfTrailingZeros(word);
            }
        }
        return -1;
    }

    public IdSet union(IdSet other) {
        long[] result = new long[Math.max(words.length, other.words.length)];
        for (int i = 0; i < result.length; i++) {
            result[i] = word(i) | other.word(i);
        }
        return new IdSet(result);
    }

    public IdSet intersection(IdSet other) {
        long[] result = new long[Math.min(words.length, other.words.length)];
        for (int i = 0; i < result.length; i++) {
            result[i] = words[i] & other.words[i];
        }
        return new IdSet(result);
    }

    public IdSet minus(IdSet other) {
        long[] result = new long[words.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = words[i] & ~other.word(i);
        }
        return new IdSet(result);
    }

    private long word(int index) {
        return index < words.length ? words[index] : 0;
    }

    /** The ids in rising order. */
    public int[] toArray() {
        int[] ids = new int[size()];
        int count = 0;
        for (int id = first(); id >= 0; id = next(id + 1)) {
            ids[count++] = id;
        }
        return ids;
    }

    /** The ids in rising order. */
    public IntStream stream() {
        return Arrays.stream(toArray());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IdSet set && Arrays.equals(words, set.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }

    /** The form that {@link #parse} reads. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int first = first();
        while (first >= 0) {
            int last = first;
            while (contains(last + 1)) {
                last++;
            }
            text.append(text.isEmpty() ? "" : ",").append(first);
            if (last > first) {
                text.append('-').append(last);
            }
            first = next(last + 1);
        }
        return text.toString();
    }
}
