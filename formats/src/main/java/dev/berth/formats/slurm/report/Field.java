package dev.berth.formats.slurm.report;

import java.util.Comparator;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Something that can be shown of a row.
 *
 * @param width sacct's default; negative to align left
 */
record Field<R>(String heading, int width, Function<R, String> text, Comparator<R> order) {
    static <R> Field<R> text(String heading, Function<R, String> text) {
        return sized(heading, 0, text);
    }

    static <R> Field<R> fixed(String heading, String text) {
        return text(heading, _ -> text);
    }

    static <R> Field<R> number(String heading, ToLongFunction<R> number) {
        return Field.<R>text(heading, row -> Long.toString(number.applyAsLong(row)))
                .orderedBy(number);
    }

    Field<R> orderedBy(ToLongFunction<R> key) {
        return new Field<>(heading, width, text, Comparator.comparingLong(key));
    }

    static <R> Field<R> sized(String heading, int width, Function<R, String> text) {
        return new Field<>(heading, width, text, Comparator.comparing(text));
    }

    Field<R> orderedAs(Comparator<R> other) {
        return new Field<>(heading, width, text, other);
    }
}
