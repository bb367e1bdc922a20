package dev.berth.cli.packaging;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A command as its help describes it. The text is the source, since it is what all commands share:
 * HTCondor's have no table of flags.
 *
 * @param words what is typed to run it, such as {@code berth lease create}
 * @param children the commands beneath it that have help of their own
 */
public record Topic(List<String> words, String summary, String help, List<Topic> children) {
    static final String USAGE = "Usage: ";

    public Topic {
        words = List.copyOf(words);
        children = List.copyOf(children);
        if (!help.contains(USAGE)) {
            throw new IllegalArgumentException(words + " has no usage line in its help");
        }
    }

    /** An indented line of two columns, such as a flag and what it does. */
    public record Row(String term, String meaning) {
        private static final Pattern SHAPE = Pattern.compile(" {2,}(\\S.*?) {2,}(\\S.*)");

        /** A line that is indented as far as the meaning above goes on with it. */
        public static List<Row> in(List<String> lines) {
            List<Row> rows = new ArrayList<>();
            int column = Integer.MAX_VALUE;
            for (String line : lines) {
                var columns = SHAPE.matcher(line);
                if (line.length() - line.stripLeading().length() >= column) {
                    Row last = rows.removeLast();
                    rows.add(new Row(last.term(), last.meaning() + " " + line.strip()));
                } else if (columns.matches()) {
                    rows.add(new Row(columns.group(1), columns.group(2)));
                    column = columns.start(2);
                } else {
                    column = Integer.MAX_VALUE;
                }
            }
            return rows;
        }
    }

    /**
     * One spelling of a flag.
     *
     * @param name with its dashes
     * @param label what help calls the value; empty unless one is needed
     */
    record Option(String name, String label, String meaning) {
        boolean isLong() {
            return name.startsWith("--");
        }

        boolean takesValue() {
            return !label.isEmpty();
        }

        boolean takesPath() {
            return Stream.of("FILE", "FOLDER", "PATTERN", "IMAGE").anyMatch(label::contains);
        }
    }

    private static final Pattern FLAGS =
            Pattern.compile("(-[-\\w]+(?:, -[-\\w]+)*)(?:\\[\\S*])?(?:[= ](.+))?");

    /** The name of its man page. */
    String name() {
        return String.join("-", words);
    }

    /** Itself, then everything beneath it. */
    List<Topic> tree() {
        return Stream.concat(
                        Stream.of(this), children.stream().flatMap(child -> child.tree().stream()))
                .toList();
    }

    List<Option> options() {
        List<Option> options = new ArrayList<>();
        for (Row row : Row.in(help.lines().toList())) {
            var flags = FLAGS.matcher(row.term());
            if (flags.matches()) {
                String label = Objects.requireNonNullElse(flags.group(2), "");
                for (String name : flags.group(1).split(", ", -1)) {
                    options.add(new Option(name, label, row.meaning()));
                }
            }
        }
        return options;
    }

    /** The words that may come next: its children, or the choices that its usage line gives. */
    List<Row> verbs() {
        if (!children.isEmpty()) {
            return children.stream()
                    .map(child -> new Row(child.words().getLast(), child.summary()))
                    .toList();
        }
        String command = Pattern.quote(String.join(" ", words));
        String usage = help.substring(help.indexOf(USAGE)).split("\n\n", 2)[0];
        return Pattern.compile("(?:" + command + "| \\|) ([a-z]+)(?=\\s|$)")
                .matcher(usage)
                .results()
                .map(verb -> new Row(verb.group(1), ""))
                .distinct()
                .toList();
    }
}
