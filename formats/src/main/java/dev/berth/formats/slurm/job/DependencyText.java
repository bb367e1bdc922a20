package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Lists;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a job waits for, as in {@code afterok:12:13_4,after:14+5}. */
public final class DependencyText {
    private static final int MAX_TERMS = 10_000;
    private static final Pattern JOB =
            Pattern.compile("(\\d{1,18})(?:_(\\*|\\d+|\\[[^\\]]+\\]))?(?:\\+(\\d+))?");

    private DependencyText() {}

    /** An empty text, or 0, means none. A bare id means afterany. */
    public static Dependencies parse(String text) {
        if (text.isBlank() || text.strip().equals("0")) {
            return Dependencies.NONE;
        }
        Set<Dependency> terms = new LinkedHashSet<>();
        List<String> alternatives = Lists.splitOutsideBrackets(text, '?');
        for (String alternative : alternatives) {
            List<String> entries = Lists.splitOutsideBrackets(alternative, ',');
            if (alternatives.size() > 1 && entries.size() > 1) {
                throw new BadInputException(
                        "use ',' for all of them or '?' for any one, but not both");
            }
            for (String entry : entries) {
                if (!entry.isBlank()) {
                    read(entry.strip(), terms);
                }
            }
        }
        return new Dependencies(List.copyOf(terms), alternatives.size() > 1);
    }

    private static void read(String entry, Set<Dependency> terms) {
        if (Character.isDigit(entry.charAt(0))) {
            readJob(Dependency.Kind.AFTER_END, entry, terms);
            return;
        }
        List<String> parts = Lists.splitOutsideBrackets(entry, ':');
        Dependency.Kind kind = kind(parts.getFirst());
        if (kind == Dependency.Kind.SINGLETON) {
            if (parts.size() > 1) {
                throw new BadInputException("singleton takes no job id; it goes by the job's name");
            }
            terms.add(Dependency.SINGLETON);
            return;
        }
        for (String job : parts.size() == 1 ? List.of("") : parts.subList(1, parts.size())) {
            readJob(kind, job, terms);
        }
    }

    private static Dependency.Kind kind(String typed) {
        // There are no burst buffers to wait for.
        if (typed.equalsIgnoreCase("afterburstbuffer")) {
            return Dependency.Kind.AFTER_END;
        }
        List<Dependency.Kind> kinds = List.of(Dependency.Kind.values());
        List<String> words = kinds.stream().map(DependencyText::word).toList();
        return kinds.get(words.indexOf(Spelling.oneOf(typed, words, "dependency")));
    }

    private static void readJob(Dependency.Kind kind, String text, Set<Dependency> terms) {
        Matcher job = JOB.matcher(text.strip());
        if (!job.matches() || Long.parseLong(job.group(1)) == 0) {
            throw new BadInputException(
                    (text.isEmpty()
                                    ? "a job id is missing"
                                    : Texts.quote(text) + " is not a job id")
                            + "; write as in "
                            + word(kind)
                            + ":12, with the id that sbatch --parsable prints");
        }
        long id = Long.parseLong(job.group(1));
        // Slurm takes a delay on any kind, and acts on it only for this one.
        Duration delay =
                job.group(3) == null || kind != Dependency.Kind.AFTER_START
                        ? Duration.ZERO
                        : Duration.ofMinutes(
                                Numbers.parse(job.group(3), 0, (int) Durations.MAX.toMinutes()));
        if (job.group(2) == null || job.group(2).equals("*")) {
            terms.add(new Dependency(kind, id, OptionalInt.empty(), delay, false));
        } else {
            ArrayText.parse(job.group(2)).orElseThrow().indices().stream()
                    .limit(MAX_TERMS + 1)
                    .forEach(
                            index ->
                                    terms.add(
                                            new Dependency(
                                                    kind,
                                                    id,
                                                    OptionalInt.of(index),
                                                    delay,
                                                    false)));
        }
        if (terms.size() > MAX_TERMS) {
            throw new BadInputException(
                    "a job may depend on " + MAX_TERMS + " others; a whole array counts as one");
        }
    }

    /** As squeue's %E, and empty for none. */
    public static String print(Dependencies dependencies) {
        return print(dependencies, _ -> false);
    }

    /** The same with {@code _*} behind each id that is known to be an array's. */
    public static String print(Dependencies dependencies, LongPredicate isArray) {
        StringJoiner text = new StringJoiner(dependencies.anyOne() ? "?" : ",");
        for (Dependency term : dependencies.terms()) {
            String job =
                    term.kind() == Dependency.Kind.SINGLETON
                            ? ""
                            : ":"
                                    + job(term)
                                    + (term.index().isEmpty() && isArray.test(term.job())
                                            ? "_*"
                                            : "")
                                    + (term.delay().isZero() ? "" : "+" + term.delay().toMinutes());
            text.add(word(term.kind()) + job + (term.failed() ? "(failed)" : "(unfulfilled)"));
        }
        return text.toString();
    }

    /** The job that is waited for: {@code 12} or {@code 12_3}. */
    public static String job(Dependency term) {
        return term.job() + (term.index().isPresent() ? "_" + term.index().getAsInt() : "");
    }

    private static String word(Dependency.Kind kind) {
        return switch (kind) {
            case AFTER_START -> "after";
            case AFTER_END -> "afterany";
            case AFTER_SUCCESS -> "afterok";
            case AFTER_FAILURE -> "afternotok";
            case AFTER_CORRESPONDING -> "aftercorr";
            case SINGLETON -> "singleton";
        };
    }
}
