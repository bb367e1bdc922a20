package dev.berth.cli.slurm;

import java.util.ArrayList;
import java.util.List;

/**
 * One {@code Key=value} of {@code scontrol update}. The key of {@code Key+=value} keeps its sign.
 */
record Assignment(String key, String value) {
    /** The first may be two words, as in {@code update job 12}. */
    static List<Assignment> parse(List<String> words) {
        List<Assignment> all = new ArrayList<>();
        boolean spaced =
                words.size() > 1 && !words.get(0).contains("=") && !words.get(1).contains("=");
        if (spaced) {
            all.add(new Assignment(words.get(0), words.get(1)));
        }
        for (String word : words.subList(spaced ? 2 : 0, words.size())) {
            int equals = word.indexOf('=');
            if (equals < 1) {
                throw Complaint.invalidInput(word);
            }
            all.add(new Assignment(word.substring(0, equals), word.substring(equals + 1)));
        }
        return all;
    }

    String text() {
        return key + "=" + value;
    }
}
