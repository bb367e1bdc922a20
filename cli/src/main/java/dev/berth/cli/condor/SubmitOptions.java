package dev.berth.cli.condor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.submit.SubmitFile;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The command line of {@code condor_submit}.
 *
 * @param file empty if none is named
 * @param dryRun the file that gets the jobs' ads instead, or - for standard output
 */
record SubmitOptions(
        Optional<String> file,
        SubmitFile.Additions additions,
        Optional<String> dryRun,
        int maxJobs,
        Set<Option> given) {
    /** Each may be cut short, down to so many letters. */
    enum Option {
        APPEND("append", 1, "LINE", "Add a line before each queue statement"),
        BATCH_NAME("batch-name", 1, "NAME", "The name that condor_q shows"),
        QUEUE("queue", 1, "ARGUMENTS", "The queue statement, for a file that has none; comes last"),
        TERSE("terse", 1, "", "Print only the first and last job id"),
        VERBOSE("verbose", 1, "", "Print each job's ad"),
        DRY_RUN(
                "dry-run",
                3,
                "FILE",
                "Submit nothing, and write the ads to FILE, or - to print them"),
        MAXJOBS("maxjobs", 3, "N", "Refuse more than so many jobs"),
        FILE("file", 1, "FILE", "The submit file"),
        UNUSED("unused", 1, "", "Print no warnings"),
        HELP("help", 1, "", "Print this"),
        DISABLE("disable", 1, "", ""),
        DEBUG("debug", 2, "", ""),
        FACTORY("factory", 4, "", ""),
        SINGLE_CLUSTER("single-cluster", 3, "", "");

        private final String word;
        private final int least;
        private final String label;
        private final String description;

        Option(String word, int least, String label, String description) {
            this.word = word;
            this.least = least;
            this.label = label;
            this.description = description;
        }
    }

    static SubmitOptions parse(List<String> words) {
        List<String> files = new ArrayList<>();
        List<String> before = new ArrayList<>();
        List<String> appended = new ArrayList<>();
        Map<Option, String> values = new EnumMap<>(Option.class);
        for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
            String word = rest.pop();
            if (!word.startsWith("-") || word.equals("-")) {
                (word.matches("(?s)\\+?[\\w.]+\\s*=.*") ? before : files).add(word);
                continue;
            }
            Option option = option(word);
            if (!option.label.isEmpty() && rest.isEmpty() && option != Option.QUEUE) {
                throw new BadInputException(
                        "-" + option.word + " requires another argument: " + option.label);
            }
            String value =
                    option == Option.QUEUE ? queue(rest) : option.label.isEmpty() ? "" : rest.pop();
            if (option == Option.APPEND && value.matches("(?is)\\s*queue(\\s+[^=\\s].*)?")) {
                values.put(Option.QUEUE, value.strip().substring("queue".length()));
            } else if (option == Option.APPEND || option == Option.BATCH_NAME) {
                appended.add(option == Option.APPEND ? value : "batch_name = " + value);
            } else if (option == Option.FILE) {
                files.add(value);
            } else {
                values.put(option, value);
            }
        }
        if (files.size() > 1) {
            throw new BadInputException(
                    "give one submit file, not "
                            + Texts.quote(files.get(0))
                            + " and "
                            + Texts.quote(files.get(1)));
        }
        return new SubmitOptions(
                files.stream().findFirst(),
                new SubmitFile.Additions(
                        before, appended, Optional.ofNullable(values.get(Option.QUEUE))),
                Optional.ofNullable(values.get(Option.DRY_RUN)),
                Optional.ofNullable(values.get(Option.MAXJOBS))
                        .map(most -> Numbers.parse(most, 0, Integer.MAX_VALUE))
                        .orElse(0),
                values.keySet());
    }

    /**
     * The words up to the next option. A count with no list after it may be followed by the file.
     */
    private static String queue(Deque<String> rest) {
        List<String> words = new ArrayList<>();
        while (!rest.isEmpty() && !rest.getFirst().matches("(?s)-.+")) {
            words.add(rest.pop());
        }
        boolean hasList = words.stream().anyMatch(word -> word.matches("(?i)in|from|matching"));
        while (!hasList && words.size() > 1) {
            rest.push(words.removeLast());
        }
        return String.join(" ", words);
    }

    private static Option option(String word) {
        String name = word.replaceFirst("^--?", "");
        for (Option option : Option.values()) {
            if (name.length() >= option.least && option.word.startsWith(name)) {
                return option;
            }
        }
        String advice =
                name.matches("i|int(eractive)?")
                        ? "for a shell in a job, use: berth run --pty bash"
                        : name.matches("spool|remote|name|pool|addr")
                                ? "jobs go to this instance, and their files stay on the shared"
                                        + " file system"
                                : Spelling.nearest(
                                                name,
                                                Stream.of(Option.values())
                                                        .map(option -> option.word)
                                                        .toList())
                                        .map(near -> "did you mean -" + near + "?")
                                        .orElse("see condor_submit -help");
        throw new BadInputException(
                "the option " + Texts.quote(word) + " is not supported; " + advice);
    }

    static String help() {
        Table table = new Table();
        for (Option option : Option.values()) {
            if (!option.description.isEmpty()) {
                table.row("  -" + option.word + " " + option.label, option.description);
            }
        }
        return "Usage: condor_submit [OPTIONS] [NAME=VALUE...] [FILE]\n\n"
                + "Queue the jobs of a submit file, or of standard input. NAME=VALUE comes"
                + " before its lines.\n\n"
                + table.render()
                + "\nExample:\n  condor_submit train.sub -append request_gpus=2\n";
    }

    boolean has(Option option) {
        return given.contains(option);
    }
}
