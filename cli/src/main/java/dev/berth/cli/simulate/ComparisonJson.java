package dev.berth.cli.simulate;

import dev.berth.formats.tree.JsonWriter;

import tools.jackson.core.JsonGenerator;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;

/** A report as {@code berth simulate --json} gives it. */
final class ComparisonJson {
    private static final int DECIMALS = 4;

    private ComparisonJson() {}

    static String write(Comparison comparison) {
        return JsonWriter.object(
                json -> {
                    json.writeStringProperty("workload", comparison.workload());
                    json.writeStringProperty("mode", comparison.isFill() ? "fill" : "replay");
                    JsonWriter.strings(json, "notes", comparison.notes());
                    JsonWriter.objects(
                            json, "variants", comparison.columns(), column -> write(json, column));
                });
    }

    private static void write(JsonGenerator json, Comparison.Column column) {
        Result mean = column.mean();
        json.writeStringProperty("name", column.name());
        write(json, mean.figures());
        JsonWriter.objects(
                json,
                "by_size",
                mean.bySize().entrySet(),
                size -> {
                    json.writeStringProperty("size", size.getKey().label);
                    write(json, size.getValue());
                });
        JsonWriter.objects(
                json,
                "refused",
                mean.refused(),
                group -> {
                    json.writeNumberProperty("jobs", group.jobs());
                    json.writeStringProperty("first", group.first());
                    json.writeStringProperty("flags", group.flags());
                    json.writeStringProperty("why", group.why());
                });
        JsonWriter.objects(json, "runs", column.runs(), run -> write(json, run.figures()));
        json.writeObjectPropertyStart("curves");
        mean.curves()
                .forEach(
                        (curve, points) -> {
                            json.writeArrayPropertyStart(curve.name().toLowerCase(Locale.ROOT));
                            for (Result.Point point : points) {
                                json.writeStartArray();
                                json.writeNumber(rounded(point.x()));
                                json.writeNumber(rounded(point.y()));
                                json.writeEndArray();
                            }
                            json.writeEndArray();
                        });
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Map<Measure, Double> figures) {
        figures.forEach(
                (measure, value) -> json.writeName(measure.key()).writeNumber(rounded(value)));
    }

    static String rounded(double value) {
        return BigDecimal.valueOf(value)
                .setScale(DECIMALS, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }
}
