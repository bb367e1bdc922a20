package dev.berth.formats.amd;

import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A square table with a GPU to each row and column, as both tools print. */
final class Matrix {
    private static final Pattern LABEL = Pattern.compile("GPU\\d+|" + Card.BUS.pattern());

    private Matrix() {}

    static List<String> words(String line) {
        return line.isBlank() ? List.of() : List.of(line.strip().split("\\s+"));
    }

    static boolean isHeader(String line) {
        List<String> words = words(line);
        return !words.isEmpty() && words.stream().allMatch(LABEL.asMatchPredicate());
    }

    /** Reads the table whose header is at this index of the lines, and returns its last line's. */
    static int read(Source source, List<String> lines, int header, String title, Report report) {
        List<String> labels = words(lines.get(header));
        Place top = source.at(header + 1);
        List<Integer> indexes = new ArrayList<>();
        for (String label : labels) {
            boolean numbered = label.startsWith("GPU");
            int index =
                    numbered
                            ? Report.index(label.substring("GPU".length()), top)
                            : report.indexAt(label, indexes.size());
            // The partitions of a card may share its address.
            index = !numbered && indexes.contains(index) ? indexes.size() : index;
            Card card = report.card(index, top);
            if (!numbered && card.bus.isEmpty()) {
                card.put("bdf", label, top);
            }
            indexes.add(index);
        }
        int at = header;
        for (int row = 0; row < labels.size(); row++) {
            do {
                at++;
            } while (at < lines.size() && lines.get(at).isBlank());
            Place place = source.at(Math.min(at + 1, lines.size()));
            List<String> cells = at < lines.size() ? words(lines.get(at)) : List.of();
            if (cells.isEmpty() || !cells.getFirst().equals(labels.get(row))) {
                throw place.fault(
                        "the row of "
                                + labels.get(row)
                                + " is missing; the table is cut short or its lines were wrapped");
            }
            if (cells.size() != labels.size() + 1) {
                throw place.fault(
                        "the row of %s has %d values for %d GPUs; the table is cut short or its lines were wrapped"
                                .formatted(labels.get(row), cells.size() - 1, labels.size()));
            }
            for (int column = 0; column < labels.size(); column++) {
                report.route(
                        indexes.get(row),
                        indexes.get(column),
                        Route.Fact.of(title),
                        cells.get(column + 1),
                        place);
            }
        }
        return at;
    }
}
