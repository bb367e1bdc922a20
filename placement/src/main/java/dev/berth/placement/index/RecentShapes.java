package dev.berth.placement.index;

import dev.berth.placement.request.Request;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A histogram of the footprints of recent GPU jobs, in which old arrivals fade. Immutable. */
public final class RecentShapes {
    public static final RecentShapes NONE = new RecentShapes(List.of(), new double[0]);

    private static final int MAX_SHAPES = 48;

    // An arrival counts half after some 700 more.
    private static final double FADE = 0.999;

    private final List<Footprint> footprints;
    private final double[] weights;

    private RecentShapes(List<Footprint> footprints, double[] weights) {
        this.footprints = footprints;
        this.weights = weights;
    }

    public RecentShapes plus(Request request) {
        return Footprint.of(request).map(this::plus).orElse(this);
    }

    private RecentShapes plus(Footprint footprint) {
        int at = footprints.indexOf(footprint);
        double[] faded = Arrays.copyOf(weights, at < 0 ? Math.min(MAX_SHAPES, size() + 1) : size());
        int lightest = 0;
        for (int i = 0; i < faded.length; i++) {
            faded[i] *= FADE;
            lightest = faded[i] < faded[lightest] ? i : lightest;
        }
        if (at >= 0) {
            faded[at]++;
            return new RecentShapes(footprints, faded);
        }
        List<Footprint> changed = new ArrayList<>(footprints);
        if (lightest == changed.size()) {
            changed.add(footprint);
        } else {
            changed.set(lightest, footprint);
        }
        faded[lightest] = 1;
        return new RecentShapes(changed, faded);
    }

    public int size() {
        return weights.length;
    }

    public Footprint footprint(int i) {
        return footprints.get(i);
    }

    /** About how many recent arrivals had this footprint. */
    public double weight(int i) {
        return weights[i];
    }
}
