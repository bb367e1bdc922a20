package dev.berth.formats.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Plain columns, aligned left and two spaces apart. Cells are made safe to print. On a narrow
 * terminal, the columns on the right move beneath their row.
 */
public final class Table {
    private static final int GAP = 2;
    private static final int LEAST_CUT = 12;
    private static final String PAINTED = "STATE";

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();
    private Set<String> cuttable = Set.of();

    /** A table under these headings, or under none. */
    public Table(String... headings) {
        this.headings = List.of(headings);
        if (headings.length > 0) {
            row(headings);
        }
    }

    public Table row(String... cells) {
        rows.add(Arrays.stream(cells).map(Texts::printable).toList());
        return this;
    }

    /** Lets the cells under these headings be cut short, before any column is moved. */
    public Table cutting(String... headings) {
        cuttable = Set.of(headings);
        return this;
    }

    /** The lines, each ending in a newline. */
    public String render() {
        return render(Screen.PIPE);
    }

    public String render(Screen screen) {
        int[] widths = widths(screen.columns());
        int kept = Math.min(1, widths.length);
        while (kept < widths.length - 1 && start(widths, kept + 1) - GAP <= screen.columns()) {
            kept++;
        }
        int start = start(widths, kept);
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < rows.size(); at++) {
            List<String> row = rows.get(at);
            int padding = 0;
            for (int column = 0; column < kept; column++) {
                String cell = column < row.size() ? cut(row.get(column), widths[column]) : "";
                if (!cell.isEmpty()) {
                    text.repeat(' ', padding)
                            .append(heading(column).equals(PAINTED) ? screen.paint(cell) : cell);
                    padding = 0;
                }
                padding += widths[column] - Screen.width(cell) + GAP;
            }
            boolean onlyLast = kept == widths.length - 1;
            String rest = onlyLast && kept < row.size() ? row.get(kept) : "";
            int room = screen.columns() - start;
            if (onlyLast && (Screen.width(rest) <= room || room >= Screen.LEAST_ROOM_BESIDE)) {
                if (!rest.isEmpty()) {
                    text.repeat(' ', padding).append(screen.wrap(rest, start, start));
                }
            } else if (at > 0 || headings.isEmpty()) {
                String moved = moved(row, kept);
                if (!moved.isEmpty()) {
                    text.append('\n')
                            .repeat(' ', Screen.INDENT)
                            .append(screen.wrap(moved, Screen.INDENT, Screen.INDENT));
                }
            }
            text.append('\n');
        }
        return text.toString();
    }

    /** The cells from this column on, each behind its heading. A note needs none. */
    private String moved(List<String> row, int from) {
        StringJoiner text = new StringJoiner("; ");
        for (int column = from; column < row.size(); column++) {
            String heading = heading(column).toLowerCase(Locale.ROOT);
            if (!row.get(column).matches("-?")) {
                text.add((heading.matches("|note") ? "" : heading + ": ") + row.get(column));
            }
        }
        return text.toString();
    }

    private int[] widths(int room) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] =
                        Math.max(widths[column], Math.min(room, Screen.width(row.get(column))));
            }
        }
        for (int over = start(widths, widths.length - 1) - GAP - room; over > 0; over--) {
            int widest = -1;
            for (int column = 0; column < widths.length - 1; column++) {
                if (cuttable.contains(heading(column))
                        && widths[column] > (widest < 0 ? LEAST_CUT : widths[widest])) {
                    widest = column;
                }
            }
            if (widest < 0) {
                break;
            }
            widths[widest]--;
        }
        return widths;
    }

    private static int start(int[] widths, int column) {
        return Arrays.stream(widths, 0, Math.max(0, column)).sum() + GAP * Math.max(0, column);
    }

    private String heading(int column) {
        return column < headings.size() ? headings.get(column) : "";
    }

    private static String cut(String cell, int width) {
        return Screen.width(cell) <= width
                ? cell
                : cell.substring(0, cell.offsetByCodePoints(0, width - 1)) + "+";
    }
}
