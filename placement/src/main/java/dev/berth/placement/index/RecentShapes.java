package dev.berth.placement.index;

import dev.berth.placement.request.Request;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What has been learnt of recent GPU jobs. Immutable.
 *
 * <p>Arrivals are counted into the histogram in batches, so that learning one costs next to nothing
 * and what is worked out from a histogram serves many decisions.
 */
public final class RecentShapes {
    public static final RecentShapes NONE = new RecentShapes(new Histogram(List.of(), 0), null);

    private static final int MAX_SHAPES = 64;
    private static final int MAX_BATCH = 256;

    /** A batch is this many times smaller than all before it, so a new site learns at once. */
    private static final int BATCHES = 8;

    // An arrival counts half after some 1,400 more.
    private static final double FADE = 0.9995;

    /** A footprint, and about how many recent arrivals had it. */
    public record Bar(Footprint footprint, double weight) {}

    /** The commonest footprints. Compared by identity, as the key of what is worked out from it. */
    public static final class Histogram {
        private final List<Bar> bars;
        private final long arrivals;

        private Histogram(List<Bar> bars, long arrivals) {
            this.bars = bars;
            this.arrivals = arrivals;
        }

        /** The heaviest first. */
        public List<Bar> bars() {
            return bars;
        }
    }

    private record Batch(Footprint last, int size, @Nullable Batch earlier) {}

    private final Histogram histogram;
    private final @Nullable Batch batch;

    private RecentShapes(Histogram histogram, @Nullable Batch batch) {
        this.histogram = histogram;
        this.batch = batch;
    }

    public RecentShapes plus(Request request) {
        return Footprint.of(request).map(this::plus).orElse(this);
    }

    private RecentShapes plus(Footprint footprint) {
        Batch more = new Batch(footprint, batch == null ? 1 : batch.size() + 1, batch);
        return more.size() < Math.min(MAX_BATCH, histogram.arrivals / BATCHES)
                ? new RecentShapes(histogram, more)
                : new RecentShapes(counted(more), null);
    }

    private Histogram counted(Batch arrived) {
        Map<Footprint, Double> weights = new LinkedHashMap<>();
        double weight = 1;
        for (Batch rest = arrived; rest != null; rest = rest.earlier()) {
            weights.merge(rest.last(), weight, Double::sum);
            weight *= FADE;
        }
        for (Bar bar : histogram.bars) {
            weights.merge(bar.footprint(), bar.weight() * weight, Double::sum);
        }
        List<Bar> bars = new ArrayList<>();
        weights.forEach((footprint, sum) -> bars.add(new Bar(footprint, sum)));
        bars.sort(Comparator.comparingDouble(bar -> -bar.weight()));
        return new Histogram(
                List.copyOf(bars.subList(0, Math.min(MAX_SHAPES, bars.size()))),
                histogram.arrivals + arrived.size());
    }

    public Histogram histogram() {
        return histogram;
    }
}
