package dev.berth.formats.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Plain columns, aligned left and two spaces apart. Cells are made safe to print. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    /** A table under these headings, or under none. */
    public Table(String... headings) {
        if (headings.length > 0) {
            row(headings);
        }
    }

    public Table row(String... cells) {
        rows.add(Arrays.stream(cells).map(Texts::printable).toList());
        return this;
    }

    /** The lines, each ending in a newline. */
    public String render() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], width(row.get(column)));
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            int padding = 0;
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                if (!cell.isEmpty()) {
                    text.repeat(' ', padding).append(cell);
                    padding = 0;
                }
                padding += widths[column] - width(cell) + 2;
            }
            text.append('\n');
        }
        return text.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
