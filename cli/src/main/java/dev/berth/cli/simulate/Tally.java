package dev.berth.cli.simulate;

import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.State;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** What became of each job in a run, and the figures that follow. */
final class Tally {
    private static final int CURVE_POINTS = 200;
    private static final int WAIT_POINTS_PER_DECADE = 12;
    private static final long NOT_STARTED = -1;

    private final Variant variant;
    private final Script script;
    private final boolean keepsPlacements;
    private final long[] waits;
    private final BitSet refused = new BitSet();
    private final BitSet linked = new BitSet();
    private final BitSet missed = new BitSet();
    private final Map<Integer, Placement> placements = new HashMap<>();
    private long lastStart;
    private long lastEnd;
    private int timedOut;

    Tally(Variant variant, Script script, boolean keepsPlacements) {
        this.variant = variant;
        this.script = script;
        this.keepsPlacements = keepsPlacements;
        waits = new long[script.jobs().size()];
        Arrays.fill(waits, NOT_STARTED);
    }

    void refused(int at) {
        refused.set(at);
    }

    void started(int at, long now, Placement placement) {
        waits[at] = script.isFill() ? 0 : now - script.times().get(at);
        lastStart = now;
        Needs.Need need = variant.need(script.jobs().get(at));
        if (need.link().isPresent()) {
            linked.set(at);
            missed.set(at, !variant.needs().hasBestLink(need, placement));
        }
        if (keepsPlacements) {
            placements.put(at, placement);
        }
    }

    void ended(long now, State state) {
        lastEnd = now;
        timedOut += state == State.TIMEOUT ? 1 : 0;
    }

    Result result(Gauges gauges, List<Refusals.Group> refusals) {
        Map<Size, BitSet> sizes = new EnumMap<>(Size.class);
        for (int at = 0; at < waits.length; at++) {
            sizes.computeIfAbsent(
                            Size.of(variant.need(script.jobs().get(at)).gpus()), _ -> new BitSet())
                    .set(at);
        }
        Map<Size, Map<Measure, Double>> bySize = new EnumMap<>(Size.class);
        sizes.forEach((size, jobs) -> bySize.put(size, figures(jobs)));
        BitSet all = new BitSet();
        all.set(0, waits.length);
        Map<Measure, Double> figures = figures(all);
        Map<Result.Curve, List<Result.Point>> curves = new EnumMap<>(Result.Curve.class);
        figures.put(Measure.HOSTS, (double) variant.view().cluster().hosts().size());
        figures.put(Measure.GPUS, (double) gauges.allGpus() / Needs.GPU);
        addGauges(gauges, figures, curves);
        if (!script.isFill()) {
            script.load(variant).ifPresent(load -> figures.put(Measure.LOAD_PERCENT, 100 * load));
            figures.put(Measure.TIMED_OUT, (double) timedOut);
            figures.put(Measure.LAST_END_SECONDS, lastEnd / 1000.0);
            curves.put(Result.Curve.STARTED_WITHIN_PERCENT, startedWithin(sortedWaits(all)));
        }
        return new Result(figures, bySize, curves, refusals, placements);
    }

    /** Means end at the last start, since a few long jobs can run on alone for weeks. */
    private void addGauges(
            Gauges gauges,
            Map<Measure, Double> figures,
            Map<Result.Curve, List<Result.Point>> curves) {
        long end = script.isFill() ? gauges.end() : lastStart > 0 ? lastStart : lastEnd;
        double width = (double) end / CURVE_POINTS / (script.isFill() ? Needs.GPU : 1000);
        BiFunction<ToLongFunction<Gauges.Sample>, Double, List<Result.Point>> curve =
                (quantity, unit) -> {
                    double[] means = gauges.means(quantity, end, CURVE_POINTS);
                    return IntStream.range(0, CURVE_POINTS)
                            .mapToObj(at -> new Result.Point((at + 0.5) * width, means[at] / unit))
                            .toList();
                };
        curves.put(Result.Curve.WAITING_JOBS, curve.apply(Gauges.Sample::waiting, 1.0));
        if (gauges.allCpus() > 0) {
            List<Result.Point> cpus = curve.apply(Gauges.Sample::cpus, gauges.allCpus() / 100.0);
            curves.put(Result.Curve.CPU_ALLOCATION_PERCENT, cpus);
            figures.put(Measure.CPU_ALLOCATION_MEAN_PERCENT, mean(cpus));
        }
        if (gauges.allGpus() > 0) {
            double gpu = Needs.GPU;
            Gauges.Sample last = gauges.atLastArrival();
            List<Result.Point> gpus = curve.apply(Gauges.Sample::gpus, gauges.allGpus() / 100.0);
            List<Result.Point> stranded = curve.apply(Gauges.Sample::stranded, gpu);
            curves.put(Result.Curve.GPU_ALLOCATION_PERCENT, gpus);
            curves.put(Result.Curve.STRANDED_GPUS, stranded);
            figures.put(Measure.GPU_ALLOCATION_MEAN_PERCENT, mean(gpus));
            figures.put(
                    Measure.GPU_ALLOCATION_FINAL_PERCENT, 100.0 * last.gpus() / gauges.allGpus());
            figures.put(Measure.STRANDED_GPUS_MEAN, mean(stranded));
            figures.put(Measure.STARVED_GPUS_MEAN, mean(curve.apply(Gauges.Sample::starved, gpu)));
            figures.put(Measure.STRANDED_GPUS_FINAL, last.stranded() / gpu);
            figures.put(Measure.STARVED_GPUS_FINAL, last.starved() / gpu);
        }
    }

    private static double mean(List<Result.Point> points) {
        return points.stream().mapToDouble(Result.Point::y).average().orElseThrow();
    }

    private Map<Measure, Double> figures(BitSet jobs) {
        Map<Measure, Double> figures = new EnumMap<>(Measure.class);
        long[] started = sortedWaits(jobs);
        int never = both(jobs, refused).cardinality();
        double unstarted = jobs.cardinality() - started.length - never;
        figures.put(Measure.JOBS, (double) jobs.cardinality());
        figures.put(Measure.STARTED, (double) started.length);
        figures.put(Measure.NEVER, (double) never);
        if (script.isFill()) {
            figures.put(Measure.DROPPED, unstarted);
        } else if (unstarted > 0) {
            figures.put(Measure.LEFT_WAITING, unstarted);
        }
        if (!script.isFill() && started.length > 0) {
            figures.put(Measure.WAIT_MEAN_SECONDS, meanSeconds(started));
            figures.put(Measure.WAIT_MEDIAN_SECONDS, percentileSeconds(started, 50));
            figures.put(Measure.WAIT_P95_SECONDS, percentileSeconds(started, 95));
        }
        long[] several = sortedWaits(both(jobs, linked));
        if (several.length > 0) {
            double misses = both(jobs, missed).cardinality();
            figures.put(Measure.MULTI_GPU_JOBS, (double) several.length);
            figures.put(Measure.BEST_LINK_PERCENT, 100 - 100 * misses / several.length);
            figures.put(Measure.MISSED_BEST_LINK, misses);
            if (!script.isFill()) {
                figures.put(Measure.MULTI_GPU_WAIT_MEAN_SECONDS, meanSeconds(several));
            }
        }
        return figures;
    }

    private long[] sortedWaits(BitSet jobs) {
        return jobs.stream()
                .mapToLong(at -> waits[at])
                .filter(wait -> wait != NOT_STARTED)
                .sorted()
                .toArray();
    }

    private static BitSet both(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.and(other);
        return both;
    }

    private static double meanSeconds(long[] waits) {
        return Arrays.stream(waits).asDoubleStream().average().orElseThrow() / 1000;
    }

    /** By nearest rank, so it is a wait that some job had. */
    private static double percentileSeconds(long[] sorted, int percent) {
        return sorted[Math.ceilDiv(sorted.length * percent, 100) - 1] / 1000.0;
    }

    private static List<Result.Point> startedWithin(long[] sorted) {
        List<Result.Point> points = new ArrayList<>();
        int within = 0;
        for (int step = 0; within < sorted.length; step++) {
            double seconds = StrictMath.pow(10, (double) step / WAIT_POINTS_PER_DECADE);
            while (within < sorted.length && sorted[within] <= seconds * 1000) {
                within++;
            }
            points.add(new Result.Point(seconds, 100.0 * within / sorted.length));
        }
        return points;
    }
}
