package dev.berth.cli.condor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Expression;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The columns of -af, and the letters after its colon. */
final class AutoFormat {
    private static final String MODIFIERS = "jlhVr,tng";

    private record Column(String heading, Expression expression) {}

    private final List<Column> columns = new ArrayList<>();
    private String modifiers = "";

    void modify(String letters) {
        for (String letter : letters.split("", -1)) {
            if (!MODIFIERS.contains(letter)) {
                throw new BadInputException(
                        "-af:%s is not supported; use letters of %s"
                                .formatted(Texts.printable(letter), MODIFIERS));
            }
        }
        modifiers += letters;
    }

    void add(String heading, Expression expression) {
        columns.add(new Column(heading, expression));
    }

    private boolean has(char modifier) {
        return modifiers.indexOf(modifier) >= 0;
    }

    String print(List<ClassAd> ads) {
        List<List<String>> rows = new ArrayList<>();
        if (has('h')) {
            List<String> headings = new ArrayList<>(has('j') ? List.of(" ID") : List.of());
            columns.forEach(column -> headings.add(column.heading()));
            rows.add(headings);
        }
        ads.forEach(ad -> rows.add(cells(ad)));
        if (has('h')) {
            align(rows);
        }
        String after = has('n') ? "\n" : has(',') ? "," : "";
        String before = has('t') ? "\t" : has('g') && !after.isEmpty() ? "" : " ";
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            text.append(has('g') ? "\n" : "").append(String.join(after + before, row)).append('\n');
        }
        return text.toString();
    }

    private List<String> cells(ClassAd ad) {
        boolean labelled = has('l') && !has('h');
        List<String> cells = new ArrayList<>();
        if (has('j')) {
            cells.add(
                    (labelled ? "ID = " : "")
                            + ad.value("ClusterId").print()
                            + "."
                            + ad.value("ProcId").print());
        }
        for (Column column : columns) {
            cells.add((labelled ? column.heading() + " = " : "") + cell(column, ad));
        }
        return cells;
    }

    private String cell(Column column, ClassAd ad) {
        Value value = column.expression().evaluate(ad, ClassAd.EMPTY);
        Optional<Expression> written = ad.expression(column.heading());
        // HTCondor does not evaluate the items of a list that it prints.
        if (written.isPresent() && (has('r') || value instanceof Value.Items)) {
            return written.get().print();
        }
        if (has('r') && !column.heading().matches("\\w+")) {
            return column.expression().print();
        }
        return has('V') ? value.print() : bare(value);
    }

    /** The value, and text without its quotes. */
    static String bare(Value value) {
        return value instanceof Value.Text(String text) ? Texts.printable(text) : value.print();
    }

    static Optional<Number> number(Value value) {
        return switch (value) {
            case Value.Whole(long whole) -> Optional.of(whole);
            case Value.Real(double real) -> Optional.of(real);
            case Value.Bool(boolean truth) -> Optional.of(truth ? 1 : 0);
            default -> Optional.empty();
        };
    }

    private static void align(List<List<String>> rows) {
        for (int column = 0; column < rows.getFirst().size(); column++) {
            int width = 0;
            for (List<String> row : rows) {
                width = Math.max(width, row.get(column).length());
            }
            for (List<String> row : rows) {
                row.set(column, row.get(column) + " ".repeat(width - row.get(column).length()));
            }
        }
    }
}
