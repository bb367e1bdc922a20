package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Numbers;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The CSV files of Alibaba's 2023 GPU trace. */
final class AlibabaTable {
    static final int MILLI = 1000;

    private static final int MAX_ROWS = 1_000_000;
    private static final int MAX_HEAD = 2048;

    private AlibabaTable() {}

    /** One line, read by the names of its columns. */
    record Row(Sheet.Row cells, Place place) {
        /** Empty if the file has no such column. */
        String text(String column) {
            return cells.text(column);
        }

        int number(String column, int least, int most) {
            try {
                return Numbers.parse(text(column).replaceFirst("\\.0+$", ""), least, most);
            } catch (BadInputException fault) {
                throw fault.at(column).at(place.toString());
            }
        }
    }

    static boolean hasColumns(String text, List<String> columns) {
        return Sheet.find(
                        text.substring(0, Math.min(text.length(), MAX_HEAD)).lines().toList(),
                        sheet -> columns.stream().allMatch(sheet::hasAny))
                .isPresent();
    }

    static void forEachRow(Source source, Consumer<Row> reader) {
        List<String> lines = source.lines();
        if (lines.size() > MAX_ROWS) {
            throw source.at(0).fault("too many lines; the limit is " + MAX_ROWS);
        }
        Sheet sheet =
                Sheet.find(lines, each -> each.hasAny("cpu_milli"))
                        .orElseThrow(() -> source.at(0).fault("there is no header"));
        List<Sheet.Row> rows = new ArrayList<>();
        sheet.forEachRow(
                rows::add,
                row -> {
                    throw source.at(row.line())
                            .fault(
                                    "this line has %d cells and the header has %d; was the file cut short?"
                                            .formatted(row.cells().size(), sheet.width()));
                });
        if (rows.isEmpty()) {
            throw source.at(0).fault("there is nothing below the header");
        }
        rows.forEach(row -> reader.accept(new Row(row, source.at(row.line()))));
    }
}
