package dev.berth.formats.text;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Rows for a spreadsheet, as RFC 4180 has them, in which no cell can be taken for a formula. */
public final class Csv {
    /** The last four are the full-width forms, which some spreadsheets also obey. */
    private static final String FORMULA_STARTS = "=+-@\uff1d\uff0b\uff0d\uff20";

    private Csv() {}

    public static String row(List<String> cells) {
        return cells.stream().map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
    }

    private static String cell(String given) {
        // Where lists are separated by semicolons, a spreadsheet starts a cell after one.
        String text =
                Arrays.stream(Texts.printable(given).split(";", -1))
                        .map(Csv::inert)
                        .collect(Collectors.joining(";"));
        return text.chars().anyMatch(character -> ",;\"".indexOf(character) >= 0)
                ? '"' + text.replace("\"", "\"\"") + '"'
                : text;
    }

    private static String inert(String text) {
        String bare = text.replace('"', ' ').strip();
        return !bare.isEmpty() && FORMULA_STARTS.indexOf(bare.charAt(0)) >= 0 ? "'" + text : text;
    }
}
