package dev.berth.controller.notify;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The words of {@code --mail-type} that choose mail. */
enum MailType {
    BEGIN("Began"),
    END("Ended"),
    FAIL("Failed"),
    REQUEUE("Requeued"),
    TIME_LIMIT("Reached time limit"),
    ARRAY_TASKS("");

    /** As Slurm's subject lines say it. */
    final String verb;

    MailType(String verb) {
        this.verb = verb;
    }

    static boolean declinesAll(String label) {
        return words(label).contains("NONE");
    }

    /** Slurm's other words choose nothing. */
    static Set<MailType> chosen(String label) {
        Set<MailType> chosen = EnumSet.noneOf(MailType.class);
        if (label.isEmpty() || declinesAll(label)) {
            return chosen;
        }
        List<String> words = words(label);
        Stream.of(values()).filter(type -> words.contains(type.name())).forEach(chosen::add);
        if (words.contains("ALL")) {
            chosen.addAll(List.of(BEGIN, END, FAIL, REQUEUE));
        }
        return chosen;
    }

    private static List<String> words(String label) {
        return Stream.of(label.split(",", -1))
                .map(word -> word.strip().toUpperCase(Locale.ROOT))
                .toList();
    }
}
