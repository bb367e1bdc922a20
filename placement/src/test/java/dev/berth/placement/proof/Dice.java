package dev.berth.placement.proof;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, Math.max(least, most) + 1);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int of(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T of(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }

    /** Each item with this chance. */
    <T> List<T> some(Collection<T> items, int chance) {
        return items.stream().filter(_ -> percent(chance)).toList();
    }
}
