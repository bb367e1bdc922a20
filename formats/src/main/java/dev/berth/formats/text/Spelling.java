package dev.berth.formats.text;

import dev.berth.formats.BadInputException;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that someone meant. */
public final class Spelling {
    private static final int MAX_LENGTH = 64;

    private Spelling() {}

    /** The closest known word, if any is close enough to be a slip. The first wins a tie. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        if (word.isEmpty() || word.length() > MAX_LENGTH) {
            return Optional.empty();
        }
        String typed = fold(word);
        int tolerated = Math.max(1, typed.length() / 3);
        String best = null;
        int bestDistance = Integer.MAX_VALUE;
        for (String candidate : known) {
            String folded = fold(candidate);
            int distance = distance(typed, folded);
            boolean cutShort =
                    Math.min(typed.length(), folded.length()) >= 3
                            && (folded.startsWith(typed) || typed.startsWith(folded));
            if (distance < bestDistance && (distance <= tolerated || cutShort)) {
                best = candidate;
                bestDistance = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** The end of a message about an unknown word: the nearest known one, or else all of them. */
    public static String advice(String word, Collection<String> known) {
        return nearest(word, known)
                .map(meant -> "did you mean " + meant + "?")
                .orElseGet(() -> "use one of: " + String.join(", ", known));
    }

    /** The known word that this is, in any case. {@code what} names the sort in the complaint. */
    public static String oneOf(String word, Collection<String> known, String what) {
        for (String candidate : known) {
            if (candidate.equalsIgnoreCase(word)) {
                return candidate;
            }
        }
        throw new BadInputException(
                "unknown " + what + " " + Texts.quote(word) + "; " + advice(word, known));
    }

    private static String fold(String word) {
        return word.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Edits between two words, where swapping two neighbouring letters counts as one. */
    private static int distance(String left, String right) {
        int[][] edits = new int[left.length() + 1][right.length() + 1];
        for (int i = 0; i <= left.length(); i++) {
            for (int j = 0; j <= right.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int change = left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1;
                int least = Math.min(edits[i - 1][j], edits[i][j - 1]) + 1;
                least = Math.min(least, edits[i - 1][j - 1] + change);
                if (i > 1
                        && j > 1
                        && left.charAt(i - 1) == right.charAt(j - 2)
                        && left.charAt(i - 2) == right.charAt(j - 1)) {
                    least = Math.min(least, edits[i - 2][j - 2] + 1);
                }
                edits[i][j] = least;
            }
        }
        return edits[left.length()][right.length()];
    }
}
