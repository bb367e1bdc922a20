package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Columns, ready to print rows. Values are made safe for a terminal; the format's own text is kept.
 */
public final class Layout<R> {
    private static final int CHUNK = 1 << 16;

    /** A width of 0 is as wide as each value. */
    record Column<R>(Field<R> field, int width, boolean right, String suffix) {
        static <R> Column<R> of(Field<R> field, int width, boolean right, String suffix) {
            return new Column<>(field, width, right, suffix);
        }

        static <R> Column<R> literal(String text) {
            return of(Field.<R>fixed("", ""), 0, false, text);
        }
    }

    private final List<Column<R>> columns;
    private final boolean ruled;

    private Layout(List<Column<R>> columns, boolean ruled) {
        this.columns = List.copyOf(columns);
        this.ruled = ruled;
    }

    static <R> Layout<R> plain(List<Column<R>> columns) {
        return new Layout<>(columns, false);
    }

    /** As sacct prints: dashes under the headings, and a plus on a value that was cut. */
    static <R> Layout<R> ruled(List<Column<R>> columns) {
        return new Layout<>(columns, true);
    }

    /** The same fields at their full length, with a delimiter between them and maybe after. */
    public Layout<R> delimited(String delimiter, boolean afterLast) {
        List<Column<R>> bare = new ArrayList<>();
        for (Column<R> column : columns) {
            boolean closed = afterLast || bare.size() < columns.size() - 1;
            bare.add(Column.of(column.field(), 0, false, closed ? delimiter : ""));
        }
        return plain(bare);
    }

    List<Field<R>> fields() {
        return columns.stream().map(Column::field).toList();
    }

    /** Prints a piece at a time, so that a long report is never held whole. */
    public void print(Iterable<R> rows, boolean headed, Consumer<String> output) {
        StringBuilder text = new StringBuilder();
        if (headed) {
            columns.forEach(column -> cell(text, column, column.field().heading(), false));
            text.append('\n');
            if (ruled) {
                columns.forEach(column -> cell(text, column, "-".repeat(column.width()), false));
                text.append('\n');
            }
        }
        for (R row : rows) {
            if (text.length() >= CHUNK) {
                output.accept(text.toString());
                text.setLength(0);
            }
            for (Column<R> column : columns) {
                cell(text, column, Texts.printable(column.field().text().apply(row)), ruled);
            }
            text.append('\n');
        }
        output.accept(text.toString());
    }

    private static void cell(StringBuilder text, Column<?> column, String value, boolean markCut) {
        int width = column.width();
        int spare = width == 0 ? 0 : width - value.codePointCount(0, value.length());
        if (spare < 0) {
            text.append(value, 0, value.offsetByCodePoints(0, markCut ? width - 1 : width))
                    .append(markCut ? "+" : "");
        } else if (column.right()) {
            text.repeat(' ', spare).append(value);
        } else {
            text.append(value).repeat(' ', spare);
        }
        text.append(column.suffix());
    }
}
