package dev.berth.cli.simulate;

import com.google.errorprone.annotations.FormatMethod;

import dev.berth.formats.text.Durations;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One of a report's curves as inline SVG, with a line for each variant. The page styles it. */
final class Plot {
    static final int STYLES = 8;

    private static final int WIDTH = 560;
    private static final int HEIGHT = 280;
    private static final int LEFT = 58;
    private static final int RIGHT = WIDTH - 20;
    private static final int TOP = 12;
    private static final int BOTTOM = HEIGHT - 46;
    private static final List<Long> WAIT_TICKS =
            List.of(1L, 10L, 60L, 600L, 3600L, 21_600L, 86_400L, 604_800L, 5_184_000L);

    private final Comparison comparison;
    private final Result.Curve curve;
    private final boolean isOfWaits;
    private final List<List<Result.Point>> lines;
    private final StringBuilder svg = new StringBuilder();

    private Plot(Comparison comparison, Result.Curve curve) {
        this.comparison = comparison;
        this.curve = curve;
        isOfWaits = curve == Result.Curve.STARTED_WITHIN_PERCENT;
        lines =
                comparison.columns().stream()
                        .map(column -> column.mean().curves().getOrDefault(curve, List.of()))
                        .toList();
    }

    /** A figure, or nothing if no variant has the curve. */
    static String figure(Comparison comparison, Result.Curve curve) {
        Plot plot = new Plot(comparison, curve);
        return plot.lines.stream().allMatch(List::isEmpty) ? "" : plot.draw();
    }

    private String title() {
        return switch (curve) {
            case GPU_ALLOCATION_PERCENT -> "GPUs allocated, %";
            case CPU_ALLOCATION_PERCENT -> "CPUs allocated, %";
            case STRANDED_GPUS -> "Stranded GPUs";
            case WAITING_JOBS -> comparison.isFill() ? "Jobs that did not fit" : "Jobs waiting";
            case STARTED_WITHIN_PERCENT -> "Jobs that started within a wait, %";
        };
    }

    private String draw() {
        add(
                "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 %d %d\" role=\"img\""
                        + " aria-label=\"%1$s\">",
                title(), WIDTH, HEIGHT);
        double highest =
                curve.name().endsWith("PERCENT") ? 100 : Math.max(1, most(Result.Point::y));
        double step = step(highest);
        double top = Math.ceil(highest / step) * step;
        DoubleUnaryOperator y = value -> BOTTOM - (BOTTOM - TOP) * value / top;
        for (int tick = 0; tick <= Math.round(top / step); tick++) {
            double at = y.applyAsDouble(tick * step);
            add("<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, at, RIGHT);
            add(
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
                    LEFT - 8, at + 4, ComparisonJson.rounded(tick * step));
        }
        double end = Math.max(isOfWaits ? 60 : 1, most(Result.Point::x));
        DoubleUnaryOperator x =
                value ->
                        LEFT
                                + (RIGHT - LEFT)
                                        * (isOfWaits
                                                ? Math.log(value) / Math.log(end)
                                                : value / end);
        add(
                "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                (LEFT + RIGHT) / 2, HEIGHT - 6, drawTicks(x, end));
        for (int line = 0; line < lines.size(); line++) {
            add("<polyline class=\"line s%d\" points=\"", line % STYLES);
            for (Result.Point point : lines.get(line)) {
                add("%.1f,%.1f ", x.applyAsDouble(point.x()), y.applyAsDouble(point.y()));
            }
            add(
                    "\"><title>%s</title></polyline>",
                    Page.escape(comparison.columns().get(line).name()));
        }
        return svg.append("</svg></figure>\n").toString();
    }

    /** Returns what the axis measures. */
    private String drawTicks(DoubleUnaryOperator x, double end) {
        if (isOfWaits) {
            WAIT_TICKS.stream()
                    .filter(seconds -> seconds <= end)
                    .forEach(
                            seconds ->
                                    drawTick(
                                            x.applyAsDouble((double) seconds),
                                            Durations.print(Duration.ofSeconds(seconds))));
            return "Wait";
        }
        ChronoUnit unit =
                Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
                        .filter(
                                each ->
                                        !comparison.isFill()
                                                && end >= 3 * each.getDuration().toSeconds())
                        .findFirst()
                        .orElse(ChronoUnit.SECONDS);
        long scale = unit.getDuration().toSeconds();
        double step = step(end / scale);
        for (int tick = 0; tick * step * scale <= end; tick++) {
            drawTick(x.applyAsDouble(tick * step * scale), ComparisonJson.rounded(tick * step));
        }
        return comparison.isFill() ? "GPUs asked for so far" : unit + " from the first arrival";
    }

    private void drawTick(double at, String label) {
        add("<path class=\"grid\" d=\"M%.1f %dV%d\"/>", at, TOP, BOTTOM + 4);
        add("<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>", at, BOTTOM + 19, label);
    }

    private double most(ToDoubleFunction<Result.Point> coordinate) {
        return lines.stream().flatMap(List::stream).mapToDouble(coordinate).max().orElse(0);
    }

    /** A round step that divides the range into at most six. */
    private static double step(double range) {
        double power = Math.pow(10, Math.floor(Math.log10(range / 6)));
        return DoubleStream.of(1, 2, 5)
                .map(factor -> factor * power)
                .filter(step -> range / step <= 6)
                .findFirst()
                .orElse(10 * power);
    }

    @FormatMethod
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }
}
