package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A table with a line of headings: delimited, or in fixed columns over a line of dashes. */
final class Sheet {
    /** A title or a pasted prompt may come first. */
    private static final int MAX_LINES_BEFORE_HEADINGS = 20;

    private static final List<Character> DELIMITERS = List.of('|', '\t', ';', ',');
    private static final Pattern RULE = Pattern.compile(" *+-{2,}+(?: ++-++)++ *+");
    private static final Pattern DASHES = Pattern.compile("-+");

    /** One row. A column that the table lacks reads as empty. */
    record Row(int line, Map<String, Integer> columns, List<String> cells) {
        String text(String column) {
            Integer at = columns.get(key(column));
            return at == null ? "" : cells.get(at);
        }

        /** A fault names the column. */
        <T> T read(String column, Function<String, T> reader) {
            try {
                return reader.apply(text(column));
            } catch (BadInputException fault) {
                throw new BadInputException(column + ": " + fault.getMessage());
            }
        }
    }

    private final List<String> lines;
    private final int headingsAt;
    private final Function<String, List<String>> splitter;
    private final List<String> headings;
    private final Map<String, Integer> columns = new HashMap<>();

    private Sheet(List<String> lines, int headingsAt, Function<String, List<String>> splitter) {
        this.lines = lines;
        this.headingsAt = headingsAt;
        this.splitter = splitter;
        headings = splitter.apply(lines.get(headingsAt));
        for (int at = 0; at < headings.size(); at++) {
            columns.putIfAbsent(key(headings.get(at)), at);
        }
    }

    /** The first reading of the lines whose headings pass the test. */
    static Optional<Sheet> find(List<String> lines, Predicate<Sheet> isWanted) {
        for (int at = 0; at < Math.min(lines.size(), MAX_LINES_BEFORE_HEADINGS); at++) {
            List<Function<String, List<String>>> splitters = new ArrayList<>();
            if (at + 1 < lines.size() && RULE.matcher(lines.get(at + 1)).matches()) {
                List<MatchResult> spans = DASHES.matcher(lines.get(at + 1)).results().toList();
                splitters.add(line -> cut(line, spans));
            }
            for (char delimiter : DELIMITERS) {
                splitters.add(line -> split(line, delimiter));
            }
            for (Function<String, List<String>> splitter : splitters) {
                Sheet sheet = new Sheet(lines, at, splitter);
                if (sheet.headings.size() > 1 && isWanted.test(sheet)) {
                    return Optional.of(sheet);
                }
            }
        }
        return Optional.empty();
    }

    boolean hasAny(String... names) {
        return Stream.of(names).anyMatch(name -> columns.containsKey(key(name)));
    }

    /** Gives each row to its reader, and accounts for those that are not whole. */
    void read(Omissions omissions, Function<Row, Optional<Arrival>> reader) {
        forEachRow(
                row -> omissions.read(row.line(), () -> reader.apply(row)),
                row ->
                        omissions.leaveOut(
                                row.line(), "not the " + width() + " columns of the headings"));
    }

    /** Passes over empty rows, rules and repeated headings. */
    void forEachRow(Consumer<Row> whole, Consumer<Row> ragged) {
        for (int at = headingsAt + 1; at < lines.size(); at++) {
            String line = lines.get(at);
            List<String> cells = splitter.apply(line);
            if (width(cells) > 0 && !cells.equals(headings) && !RULE.matcher(line).matches()) {
                (fits(cells) ? whole : ragged).accept(new Row(at + 1, columns, cells));
            }
        }
    }

    /** How many columns have a heading. */
    int width() {
        return width(headings);
    }

    /** Pads a row that lacks only what spreadsheets and {@code sacct -p} add at the end. */
    private boolean fits(List<String> cells) {
        if (cells.size() < width(headings) || width(cells) > width(headings)) {
            return false;
        }
        while (cells.size() < headings.size()) {
            cells.add("");
        }
        return true;
    }

    private static int width(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    private static String key(String heading) {
        return heading.toLowerCase(Locale.ROOT).replace(' ', '_');
    }

    private static List<String> cut(String line, List<MatchResult> spans) {
        List<String> cells = new ArrayList<>();
        for (MatchResult span : spans) {
            cells.add(
                    line.substring(
                                    Math.min(span.start(), line.length()),
                                    Math.min(span.end(), line.length()))
                            .strip());
        }
        return cells;
    }

    /** Only a quote that opens a cell, and is closed, hides delimiters: sacct quotes nothing. */
    private static List<String> split(String line, char delimiter) {
        List<String> cells = new ArrayList<>();
        for (int start = 0; start <= line.length(); ) {
            int closing = line.startsWith("\"", start) ? closingQuote(line, start) : -1;
            int end = line.indexOf(delimiter, Math.max(start, closing));
            end = end < 0 ? line.length() : end;
            String cell = line.substring(start, end).strip();
            cells.add(
                    closing > 0 && cell.endsWith("\"")
                            ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"").strip()
                            : cell);
            start = end + 1;
        }
        return cells;
    }

    private static int closingQuote(String line, int opening) {
        int at = line.indexOf('"', opening + 1);
        while (at >= 0 && line.startsWith("\"\"", at)) {
            at = line.indexOf('"', at + 2);
        }
        return at;
    }
}
