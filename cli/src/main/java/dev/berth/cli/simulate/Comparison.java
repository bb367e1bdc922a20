package dev.berth.cli.simulate;

import dev.berth.formats.answer.Words;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a report says.
 *
 * @param method how the jobs were played, as a sentence's end
 */
record Comparison(
        String workload, String method, boolean isFill, List<String> notes, List<Column> columns) {
    /** A variant, with the result of each seed and their mean. */
    record Column(String name, List<Result> runs, Result mean) {
        Column(String name, List<Result> runs) {
            this(name, runs, Result.mean(runs));
        }
    }

    /** Rows of cells, of which the first holds the headings. */
    record Grid(List<List<String>> rows) {}

    /** The tables that the terminal and the page share. */
    List<Grid> grids() {
        List<List<String>> main = new ArrayList<>();
        main.add(row("", Column::name));
        for (Measure measure : Measure.values()) {
            if (columns.stream().anyMatch(column -> column.mean().figures().containsKey(measure))) {
                main.add(row(measure.label, column -> cell(column.mean().figures(), measure)));
            }
            if (measure == Measure.GPU_ALLOCATION_FINAL_PERCENT
                    && columns.getFirst().runs().size() > 1) {
                main.add(row("  least to most of the seeds", column -> range(column, measure)));
            }
        }
        List<Grid> grids = new ArrayList<>(List.of(new Grid(main)));
        addBySize(grids, "Started / jobs", Measure.STARTED, Measure.JOBS);
        addBySize(
                grids,
                "Wait: mean / median / 95th",
                Measure.WAIT_MEAN_SECONDS,
                Measure.WAIT_MEDIAN_SECONDS,
                Measure.WAIT_P95_SECONDS);
        addBySize(
                grids,
                "Missed the best link / started",
                Measure.MISSED_BEST_LINK,
                Measure.MULTI_GPU_JOBS);
        return grids;
    }

    private void addBySize(List<Grid> grids, String heading, Measure... measures) {
        List<List<String>> rows = new ArrayList<>(List.of(row(heading, Column::name)));
        for (Size size : Size.values()) {
            Function<Column, Map<Measure, Double>> figures =
                    column -> column.mean().bySize().getOrDefault(size, Map.of());
            if (columns.stream().map(figures).anyMatch(found -> found.containsKey(measures[0]))) {
                rows.add(
                        row(
                                "  " + size.label,
                                column ->
                                        Stream.of(measures)
                                                .map(
                                                        measure ->
                                                                cell(
                                                                        figures.apply(column),
                                                                        measure))
                                                .collect(Collectors.joining(" / "))));
            }
        }
        if (rows.size() > 1) {
            grids.add(new Grid(rows));
        }
    }

    private List<String> row(String label, Function<Column, String> cell) {
        return Stream.concat(Stream.of(label), columns.stream().map(cell)).toList();
    }

    private static String cell(Map<Measure, Double> figures, Measure measure) {
        Double value = figures.get(measure);
        return value == null ? "-" : measure.print(value);
    }

    private static String range(Column column, Measure measure) {
        DoubleSummaryStatistics seeds =
                column.runs().stream()
                        .mapToDouble(run -> run.figures().getOrDefault(measure, 0.0))
                        .summaryStatistics();
        return measure.print(seeds.getMin()) + " to " + measure.print(seeds.getMax());
    }

    /** The notes, then why jobs could never run. What holds for every column is said once. */
    List<String> remarks() {
        Map<String, List<String>> where = new LinkedHashMap<>();
        for (Column column : columns) {
            for (Refusals.Group group : column.mean().refused()) {
                String text =
                        Words.count(group.jobs(), "job")
                                + " could never run, such as "
                                + group.first()
                                + " ("
                                + group.flags()
                                + "): "
                                + group.why();
                where.computeIfAbsent(text, _ -> new ArrayList<>()).add(column.name());
            }
        }
        List<String> remarks = new ArrayList<>(notes);
        where.forEach(
                (text, names) ->
                        remarks.add(
                                names.size() == columns.size()
                                        ? text
                                        : String.join("; ", names) + ": " + text));
        return remarks;
    }

    String text(Screen screen) {
        Table table = new Table();
        for (Grid grid : grids()) {
            table.row();
            grid.rows().forEach(row -> table.row(row.toArray(String[]::new)));
        }
        String remarks =
                remarks().stream()
                        .map(remark -> "Note: " + Texts.printable(remark) + "\n")
                        .collect(Collectors.joining());
        return workload
                + ", "
                + method
                + "\n"
                + table.render(screen)
                + (remarks.isEmpty() ? "" : "\n" + remarks);
    }
}
