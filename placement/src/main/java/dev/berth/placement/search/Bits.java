package dev.berth.placement.search;

/** Small sets as the bits of a long. */
final class Bits {
    private Bits() {}

    static int lowest(long set) {
        return Long.numberOfTrailingZeros(set);
    }

    static boolean has(long set, int member) {
        return ((set >>> member) & 1) != 0;
    }

    static int[] members(long set) {
        int[] members = new int[Long.bitCount(set)];
        int count = 0;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            members[count++] = lowest(rest);
        }
        return members;
    }
}
