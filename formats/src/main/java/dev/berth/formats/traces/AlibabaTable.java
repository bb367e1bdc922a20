package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Numbers;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The CSV files of Alibaba's 2023 GPU trace: a header, and then cells that are never quoted. */
final class AlibabaTable {
    static final int MILLI = 1000;

    private static final int MAX_ROWS = 1_000_000;

    private AlibabaTable() {}

    /** One line, read by the names of its columns. */
    record Row(List<String> header, List<String> cells, Place place) {
        /** Empty if the file has no such column. */
        String text(String column) {
            int at = header.indexOf(column);
            return at < 0 ? "" : cells.get(at);
        }

        int number(String column, int least, int most) {
            try {
                return Numbers.parse(text(column), least, most);
            } catch (BadInputException fault) {
                throw fault.at(column).at(place.toString());
            }
        }
    }

    static boolean hasColumns(String text, List<String> columns) {
        return cells(
                        text.substring(0, Math.min(text.length(), 1024))
                                .strip()
                                .lines()
                                .findFirst()
                                .orElse(""))
                .containsAll(columns);
    }

    static void forEachRow(Source source, Consumer<Row> reader) {
        List<String> lines = source.lines();
        if (lines.size() > MAX_ROWS) {
            throw source.at(0).fault("too many lines; the limit is " + MAX_ROWS);
        }
        List<String> header = List.of();
        boolean empty = true;
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).isBlank()) {
                continue;
            }
            List<String> cells = cells(lines.get(i));
            if (header.isEmpty()) {
                header = cells;
            } else if (cells.size() == header.size()) {
                reader.accept(new Row(header, cells, source.at(i + 1)));
                empty = false;
            } else {
                throw source.at(i + 1)
                        .fault(
                                "this line has %d cells and the header has %d; was the file cut short?"
                                        .formatted(cells.size(), header.size()));
            }
        }
        if (empty) {
            throw source.at(0).fault("there is nothing below the header");
        }
    }

    private static List<String> cells(String line) {
        return Arrays.stream(line.split(",", -1)).map(String::strip).toList();
    }
}
