package dev.berth.placement.search;

/**
 * Devices matched to asks, one device at a time. A device that could serve several asks moves to
 * another when a later device needs its place.
 */
final class Matching {
    private final int[] room;
    private final long[] serves;
    private final int[] askOf;
    private int size;
    private long visited;

    /** Takes over the array of how many devices each ask wants. */
    Matching(int[] wanted) {
        room = wanted;
        int total = 0;
        for (int count : wanted) {
            total += count;
        }
        serves = new long[total];
        askOf = new int[total];
    }

    /** A matching for some of a part's asks. */
    static Matching of(Part part, long asks) {
        int[] wanted = new int[part.devices().size()];
        for (int ask = 0; ask < wanted.length; ask++) {
            wanted[ask] = Bits.has(asks, ask) ? part.devices().get(ask) : 0;
        }
        return new Matching(wanted);
    }

    /** How many more devices are wanted. */
    int missing() {
        return serves.length - size;
    }

    /** Adds a device that could serve these asks, if there is a place for it. */
    boolean add(long asks) {
        visited = 0;
        int ask = size < serves.length ? claim(asks) : -1;
        if (ask < 0) {
            return false;
        }
        serves[size] = asks;
        askOf[size++] = ask;
        return true;
    }

    private int claim(long asks) {
        for (long rest = asks; rest != 0; rest &= rest - 1) {
            if (room[Bits.lowest(rest)] > 0) {
                room[Bits.lowest(rest)]--;
                return Bits.lowest(rest);
            }
        }
        long full = asks & ~visited;
        visited |= asks;
        for (int device = 0; device < size; device++) {
            int held = askOf[device];
            if (Bits.has(full, held) && (serves[device] & ~visited) != 0) {
                int moved = claim(serves[device] & ~visited);
                if (moved >= 0) {
                    askOf[device] = moved;
                    return held;
                }
            }
        }
        return -1;
    }

    void removeLast() {
        room[askOf[--size]]++;
    }

    void clear() {
        while (size > 0) {
            removeLast();
        }
    }

    /** The ask that the n-th device added now serves. */
    int askOf(int n) {
        return askOf[n];
    }
}
