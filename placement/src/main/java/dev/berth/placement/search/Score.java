package dev.berth.placement.search;

/**
 * The rank of a set of GPUs among those with the same worst link, as numbers compared in order.
 * Less is better. While a set is being built, its score is a lower bound.
 */
final class Score {
    private static final int GRADE = 0;

    /** Where the distances to NICs start. */
    static final int NICS = 1;

    final long[] keys;

    private final int levels;
    private final boolean ranksNics;
    private final int models;
    private final int cards;
    private int stranded;
    private double harm;

    Score(int levels, boolean ranksNics) {
        this.levels = levels;
        this.ranksNics = ranksNics;
        models = NICS + levels;
        cards = models + levels + 1;
        keys = new long[cards + 1];
    }

    void copyFrom(Score other) {
        System.arraycopy(other.keys, 0, keys, 0, keys.length);
        stranded = other.stranded;
        harm = other.harm;
    }

    int grade() {
        return (int) keys[GRADE];
    }

    void setGrade(int grade) {
        keys[GRADE] = grade;
    }

    boolean ranksNics() {
        return ranksNics;
    }

    /** How many GPUs have no NIC within a level. */
    long gpusWithoutNic(int level) {
        return keys[NICS + levels - 1 - level];
    }

    boolean mixesModels() {
        return keys[models] != 0;
    }

    void setMixesModels(boolean mixes) {
        keys[models] = mixes ? 1 : 0;
    }

    void addPairs(int level, int pairs) {
        keys[cards - 1 - level] += pairs;
    }

    void addCardMemory(long mib) {
        keys[cards] += mib;
    }

    int stranded() {
        return stranded;
    }

    void setHarm(int stranded, double harm) {
        this.stranded = stranded;
        this.harm = harm;
    }

    /** By everything but harm. */
    int compareExactly(Score other) {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] != other.keys[i]) {
                return keys[i] < other.keys[i] ? -1 : 1;
            }
        }
        return 0;
    }

    boolean harmsLessThan(Score other) {
        // Sums of the same terms in another order may differ in their last bits.
        return stranded != other.stranded ? stranded < other.stranded : harm < other.harm - 1e-11;
    }
}
