package dev.berth.cli.slurm;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/**
 * A word of scontrol's or sacctmgr's, which may be cut short and written in any case.
 *
 * @param least how many letters tell it from the others
 */
record Keyword(String word, int least) {
    boolean matches(String typed) {
        return typed.length() >= least && word.regionMatches(true, 0, typed, 0, typed.length());
    }

    /** The first of the choices that was meant. */
    static <T> Optional<T> among(T[] choices, Function<T, Keyword> keyword, String typed) {
        return Arrays.stream(choices)
                .filter(choice -> keyword.apply(choice).matches(typed))
                .findFirst();
    }
}
