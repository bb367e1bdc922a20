package dev.berth.cli.status;

import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * A table that fits the terminal. Wide cells are cut, except in the last column: that holds prose,
 * which moves beneath its row when there is no room beside it.
 */
final class FittedTable {
    private static final int GAP = 2;
    private static final int LEAST_WIDTH = 8;
    private static final String INDENT = "    ";

    private final List<String[]> rows = new ArrayList<>();

    FittedTable(String... headings) {
        row(headings);
    }

    void row(String... cells) {
        rows.add(Arrays.stream(cells).map(Texts::printable).toArray(String[]::new));
    }

    /** Nothing is cut when there is no terminal. */
    String render(OptionalInt terminalColumns) {
        int room =
                terminalColumns.stream()
                        .filter(columns -> columns > 0)
                        .findFirst()
                        .orElse(Integer.MAX_VALUE);
        int last = rows.getFirst().length - 1;
        int[] widths = widths(last, room);
        int beside = room - Arrays.stream(widths).sum() - GAP * last;
        StringBuilder text = new StringBuilder();
        for (String[] row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < last; column++) {
                String cell = cut(row[column], widths[column]);
                line.append(cell).repeat(' ', widths[column] - length(cell) + GAP);
            }
            boolean fits = length(row[last]) <= beside;
            text.append(line.append(fits ? row[last] : "").toString().stripTrailing()).append('\n');
            if (!fits && !Arrays.equals(row, rows.getFirst())) {
                wrap(text, row[last], Math.max(LEAST_WIDTH, room - INDENT.length()));
            }
        }
        return text.toString();
    }

    /** The first column says which row it is, so it is the last to give way. */
    private int[] widths(int count, int room) {
        int[] widths = new int[count];
        for (String[] row : rows) {
            for (int column = 0; column < count; column++) {
                widths[column] = Math.min(room, Math.max(widths[column], length(row[column])));
            }
        }
        for (int over = Arrays.stream(widths).sum() + GAP * (count - 1) - room; over > 0; over--) {
            int widest = 1;
            for (int column = 1; column < count; column++) {
                widest = widths[column] > widths[widest] ? column : widest;
            }
            widest = widths[widest] > LEAST_WIDTH ? widest : 0;
            if (widths[widest] <= LEAST_WIDTH) {
                break;
            }
            widths[widest]--;
        }
        return widths;
    }

    private static void wrap(StringBuilder text, String prose, int width) {
        String rest = prose;
        while (!rest.isEmpty()) {
            int end = rest.length();
            if (length(rest) > width) {
                end = rest.offsetByCodePoints(0, width);
                int space = rest.lastIndexOf(' ', end);
                end = space > 0 ? space : end;
            }
            text.append(INDENT).append(rest, 0, end).append('\n');
            rest = rest.substring(end).stripLeading();
        }
    }

    private static String cut(String cell, int width) {
        return length(cell) <= width
                ? cell
                : cell.substring(0, cell.offsetByCodePoints(0, width - 1)) + "+";
    }

    private static int length(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
