package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a queue statement stands for: so many jobs for each row.
 *
 * @param rows one with no values if the statement has no items
 */
record QueueStatement(int count, List<String> variables, List<Row> rows) {
    private static final Pattern KEYWORD =
            Pattern.compile("(?i)(?<![^\\s,])(in|from|matching)(?![^\\s(\\[])");
    private static final Pattern VARIABLES = Pattern.compile("(?<![^\\s,])[A-Za-z_][\\w.,\\s]*+$");
    private static final Pattern SLICE =
            Pattern.compile(
                    "\\[\\s*(-?\\d{1,9})?\\s*:\\s*(-?\\d{1,9})?\\s*(?::\\s*(-?\\d{1,9})?\\s*)?]\\s*");
    private static final Pattern KIND = Pattern.compile("(?i)(files|dirs|any)(?:\\s+|(?=[(\\[]))");
    private static final Pattern SEPARATOR = Pattern.compile("\\s*+,\\s*+|\\s++");
    private static final int MAX_HEAD = 1_000;

    /** The index counts the items before any slice is taken. */
    record Row(int index, List<String> values) {}

    /**
     * @param text what follows the word "queue", expanded
     * @param following the lines after it, from which a list in brackets is taken
     */
    static QueueStatement read(String text, Iterator<Line> following, Submitter submitter) {
        Matcher keyword = KEYWORD.matcher(text);
        if (!keyword.find()) {
            return new QueueStatement(count(text), List.of(), List.of(new Row(0, List.of())));
        }
        if (keyword.start() > MAX_HEAD) {
            throw new BadInputException(
                    "the count and the variables are limited to " + MAX_HEAD + " characters");
        }
        String head = text.substring(0, keyword.start());
        Matcher names = VARIABLES.matcher(head);
        boolean named = names.find();
        List<String> variables = named ? words(names.group()) : List.of("Item");
        String form = keyword.group().toLowerCase(Locale.ROOT);
        String rest = text.substring(keyword.end()).strip();
        Matcher kind = KIND.matcher(rest);
        boolean hasKind = form.equals("matching") && kind.lookingAt();
        rest = hasKind ? rest.substring(kind.end()) : rest;
        Matcher slice = SLICE.matcher(rest);
        boolean sliced = slice.lookingAt();
        rest = sliced ? rest.substring(slice.end()) : rest;
        if (rest.isEmpty()) {
            throw new BadInputException("nothing follows '" + form + "'; add the items");
        }
        boolean inline = rest.startsWith("(");
        List<String> lines = inline ? bracketed(rest.substring(1), following) : List.of(rest);
        List<String> items =
                switch (form) {
                    case "in" -> words(String.join(" ", lines));
                    case "from" -> inline ? lines : fileRows(rest, submitter);
                    default ->
                            matches(
                                    words(String.join(" ", lines)),
                                    hasKind ? kind.group(1) : "any",
                                    submitter);
                };
        List<Row> rows = new ArrayList<>();
        for (int index :
                sliced
                        ? indices(slice, items.size())
                        : IntStream.range(0, items.size()).toArray()) {
            String item = items.get(index);
            rows.add(
                    new Row(
                            index,
                            form.equals("from")
                                    ? List.of(SEPARATOR.split(item, variables.size()))
                                    : List.of(item)));
        }
        return new QueueStatement(
                count(named ? head.substring(0, names.start()) : head), variables, rows);
    }

    private static int count(String text) {
        return text.isBlank()
                ? 1
                : Constants.whole(text.strip(), ClassAd.EMPTY, 0, SubmitFile.MAX_JOBS);
    }

    private static List<String> words(String text) {
        return SEPARATOR.splitAsStream(text).filter(word -> !word.isEmpty()).toList();
    }

    private static List<String> bracketed(String first, Iterator<Line> following) {
        boolean closed = first.endsWith(")");
        List<String> lines =
                new ArrayList<>(
                        List.of(first.substring(0, first.length() - (closed ? 1 : 0)).strip()));
        while (!closed) {
            if (!following.hasNext()) {
                throw new BadInputException(
                        "the list is never closed; end it with a line that has only )");
            }
            String line = following.next().text();
            closed = line.startsWith(")");
            lines.add(closed ? "" : line);
        }
        lines.removeIf(String::isEmpty);
        return lines;
    }

    private static List<String> fileRows(String source, Submitter submitter) {
        if (source.endsWith("|") || source.equals("-")) {
            throw new BadInputException(
                    "items cannot come from a command or from standard input; save them in a file"
                            + " and name that");
        }
        return new FileChecks(submitter)
                .text(source)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static List<String> matches(List<String> patterns, String kind, Submitter submitter) {
        Set<String> found = new LinkedHashSet<>();
        for (String pattern : patterns) {
            try {
                for (String path : submitter.matching(pattern)) {
                    if (!kind.equalsIgnoreCase(path.endsWith("/") ? "files" : "dirs")) {
                        found.add(path);
                    }
                }
            } catch (IOException failure) {
                throw new BadInputException(
                        "cannot list " + Texts.quote(pattern) + ": " + failure.getMessage());
            }
        }
        return List.copyOf(found);
    }

    private static int[] indices(Matcher slice, int size) {
        int end = bound(slice.group(2), size, size);
        int step = slice.group(3) == null ? 1 : Integer.parseInt(slice.group(3));
        if (step < 1) {
            throw new BadInputException("a slice's step must be 1 or more");
        }
        return IntStream.iterate(bound(slice.group(1), 0, size), at -> at < end, at -> at + step)
                .toArray();
    }

    private static int bound(@Nullable String text, int otherwise, int size) {
        long given = text == null ? otherwise : Integer.parseInt(text);
        return Math.clamp(given < 0 ? size + given : given, 0, size);
    }
}
