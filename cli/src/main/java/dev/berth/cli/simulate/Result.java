package dev.berth.cli.simulate;

import dev.berth.placement.view.Placement;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What one run came to, or the mean of several. A figure that means nothing for it is absent.
 *
 * @param placements by place in the script, if they were kept
 */
record Result(
        Map<Measure, Double> figures,
        Map<Size, Map<Measure, Double>> bySize,
        Map<Curve, List<Point>> curves,
        List<Refusals.Group> refused,
        Map<Integer, Placement> placements) {
    /** The x of the first three is seconds, or in a fill the GPUs asked for so far. */
    enum Curve {
        GPU_ALLOCATION_PERCENT,
        CPU_ALLOCATION_PERCENT,
        STRANDED_GPUS,
        WAITING_JOBS,
        /** The share of the started jobs that waited no more than x seconds. */
        STARTED_WITHIN_PERCENT
    }

    record Point(double x, double y) {}

    /** The refusals and placements are those of the first. */
    static Result mean(List<Result> runs) {
        Map<Size, Map<Measure, Double>> bySize = new EnumMap<>(Size.class);
        for (Size size : Size.values()) {
            if (runs.stream().anyMatch(run -> run.bySize.containsKey(size))) {
                Map<Measure, Double> none = Map.of(Measure.JOBS, 0.0, Measure.STARTED, 0.0);
                bySize.put(
                        size,
                        means(
                                runs.stream()
                                        .map(run -> run.bySize.getOrDefault(size, none))
                                        .toList()));
            }
        }
        Result first = runs.getFirst();
        Map<Curve, List<Point>> curves = new EnumMap<>(Curve.class);
        first.curves.forEach(
                (curve, points) ->
                        curves.put(
                                curve,
                                IntStream.range(0, points.size())
                                        .mapToObj(at -> meanPoint(runs, curve, at))
                                        .toList()));
        return new Result(
                means(runs.stream().map(Result::figures).toList()),
                bySize,
                curves,
                first.refused,
                first.placements);
    }

    private static Point meanPoint(List<Result> runs, Curve curve, int at) {
        List<Point> points =
                runs.stream()
                        .flatMap(
                                run ->
                                        run.curves.getOrDefault(curve, List.of()).stream()
                                                .skip(at)
                                                .limit(1))
                        .toList();
        return new Point(
                points.stream().mapToDouble(Point::x).average().orElseThrow(),
                points.stream().mapToDouble(Point::y).average().orElseThrow());
    }

    private static Map<Measure, Double> means(List<Map<Measure, Double>> all) {
        return all.stream()
                .flatMap(figures -> figures.entrySet().stream())
                .collect(
                        Collectors.groupingBy(
                                Map.Entry::getKey,
                                () -> new EnumMap<>(Measure.class),
                                Collectors.averagingDouble(Map.Entry::getValue)));
    }
}
