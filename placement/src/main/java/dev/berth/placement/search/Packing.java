package dev.berth.placement.search;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.index.Footprint;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.RecentShapes;
import dev.berth.placement.index.Supply;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The harm that a placement does to later jobs.
 *
 * <p>A host's <i>waste</i> is the free GPU capacity that recent shapes of job could not use: 0.7 of
 * what no single such job could use, plus 0.3 of what would be left after fitting as many as CPUs,
 * memory and cards allow. Harm is the rise in waste. Two shapes are always assumed, so that the
 * policy is sound before it has learnt anything: one GPU with its part of the host's CPUs and
 * memory, and all of the host's GPUs.
 */
final class Packing {
    private static final double UNUSABLE = 0.7;

    /** An assumed shape counts as one arrival, plus this part of all the real ones. */
    private static final double ASSUMED_PART = 0.01;

    /** A shape on one kind of host. It takes a fraction of a card, or else whole GPUs. */
    private record Shape(double weight, long gpus, double fraction, double perCpu, double perMib) {
        static Shape of(double weight, long gpus, double fraction, double cpus, double memoryMib) {
            return new Shape(weight, gpus, fraction, 1 / cpus, 1 / memoryMib);
        }
    }

    private final RecentShapes recent;
    private final List<HostKind> kinds;
    private int mostCpus;
    private int mostGpus;
    private final Map<HostKind, List<Shape>> shapesByKind = new HashMap<>();

    Packing(ClusterView view) {
        recent = view.recentShapes();
        kinds = view.index().fixed().kinds();
    }

    /** A seat with its harm, ordered by the whole ranking for one host. */
    record Ranked(Seat seat, double harm) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            int order = Long.compare(seat.weight(), other.seat.weight());
            order = order != 0 ? order : seat.fit().compareQuality(other.seat.fit());
            order = order != 0 ? order : Double.compare(harm, other.harm);
            order =
                    order != 0
                            ? order
                            : Integer.compare(
                                    seat.supply().usableGpus(), other.seat.supply().usableGpus());
            order =
                    order != 0
                            ? order
                            : Integer.compare(seat.fit().stranded, other.seat.fit().stranded);
            order =
                    order != 0
                            ? order
                            : Integer.compare(seat.supply().cpus(), other.seat.supply().cpus());
            order =
                    order != 0
                            ? order
                            : Long.compare(
                                    seat.supply().memoryMib(), other.seat.supply().memoryMib());
            return order != 0 ? order : Integer.compare(seat.position(), other.seat.position());
        }
    }

    Ranked rank(Demand demand, Seat seat) {
        return switch (demand.settings().placement()) {
            case BERTH -> byWaste(demand, seat);
            case BEST_FIT -> new Ranked(seat, room(seat));
            case LOWEST_INDEX -> new Ranked(seat, seat.position());
        };
    }

    /** The host's free CPUs and GPUs, each as a part of the most that any host has. */
    private double room(Seat seat) {
        if (mostCpus == 0) {
            for (HostKind kind : kinds) {
                mostCpus = Math.max(mostCpus, Math.max(1, kind.empty().cpus()));
                mostGpus = Math.max(mostGpus, Math.max(1, kind.empty().usableGpus()));
            }
        }
        Topology topology = seat.kind().topology();
        double gpus = 0;
        for (int gpu = 0; gpu < topology.gpuCount(); gpu++) {
            gpus +=
                    topology.gpu(gpu)
                            .fraction(
                                    Math.max(
                                            0,
                                            seat.supply().parts().units(topology.position(gpu))));
        }
        return Math.rint(1e9 * ((double) seat.supply().cpus() / mostCpus + gpus / mostGpus));
    }

    private Ranked byWaste(Demand demand, Seat seat) {
        HostKind kind = seat.kind();
        Topology topology = kind.topology();
        Supply supply = seat.supply();
        if (supply.usableGpus() == 0) {
            return new Ranked(seat, 0);
        }
        List<Shape> shapes = shapesByKind.computeIfAbsent(kind, this::shapesOn);
        double[] cards = new double[topology.gpuCount()];
        for (int gpu = 0; gpu < cards.length; gpu++) {
            cards[gpu] =
                    Bits.has(supply.parts().wholeGpus(), gpu)
                            ? 1
                            : topology.gpu(gpu)
                                    .fraction(
                                            Math.max(
                                                    0,
                                                    supply.parts().units(topology.position(gpu))));
        }
        double cpus = topology.hasCores() ? supply.cpus() : Double.MAX_VALUE;
        double memory = kind.checksMemory() ? supply.memoryMib() : Double.MAX_VALUE;
        double before = waste(shapes, cards, cpus, memory);
        Share share = demand.share();
        for (long rest = seat.fit().gpus; rest != 0; rest &= rest - 1) {
            Device card = topology.gpu(Bits.lowest(rest));
            cards[Bits.lowest(rest)] -= share == null ? 1 : card.fraction(share.unitsOf(card));
        }
        double after =
                demand.isExclusive()
                        ? 0
                        : waste(
                                shapes,
                                cards,
                                cpus - seat.part().cpus(),
                                memory - Fitter.memoryMib(demand, kind, seat.part()));
        // Rounded, so that equal harms are equal and fall to best fit.
        return new Ranked(seat, Math.rint((after - before) * 1e6) + 0.0);
    }

    private List<Shape> shapesOn(HostKind kind) {
        List<Shape> shapes = new ArrayList<>();
        double arrivals = 0;
        for (int i = 0; i < recent.size(); i++) {
            Footprint footprint = recent.footprint(i);
            boolean eligible = footprint.types().isEmpty();
            for (String type : footprint.types()) {
                eligible |= kind.hasGpuOfType(type);
            }
            Share share = footprint.share();
            Device card = kind.topology().gpu(0);
            double fraction = share == null || !eligible ? 0 : card.fraction(share.unitsOf(card));
            long gpus = eligible && share == null ? footprint.gpus() : Integer.MAX_VALUE;
            shapes.add(
                    Shape.of(
                            recent.weight(i),
                            gpus,
                            fraction,
                            (double) footprint.cpus(),
                            (double) footprint.memoryMib()));
            arrivals += recent.weight(i);
        }
        double assumed = 1 + ASSUMED_PART * arrivals;
        Supply empty = kind.empty();
        int gpus = Math.max(1, empty.usableGpus());
        shapes.add(
                Shape.of(
                        assumed,
                        1,
                        0,
                        (double) empty.cpus() / gpus,
                        (double) empty.memoryMib() / gpus));
        shapes.add(Shape.of(assumed, gpus, 0, 0, 0));
        return shapes;
    }

    private static double waste(List<Shape> shapes, double[] cards, double cpus, double memoryMib) {
        double free = 0;
        int whole = 0;
        for (double card : cards) {
            free += card;
            whole += card == 1 ? 1 : 0;
        }
        double waste = 0;
        for (int i = 0; i < shapes.size(); i++) {
            Shape shape = shapes.get(i);
            // The nudge keeps an exact fit from rounding down, and 0 times infinity out.
            double jobs =
                    Math.floor(
                            Math.min(
                                    (cpus + 1e-6) * shape.perCpu(),
                                    (memoryMib + 1e-6) * shape.perMib()));
            double usable = 0;
            double used = 0;
            if (jobs >= 1 && shape.fraction() > 0) {
                double places = 0;
                for (double card : cards) {
                    double here = Math.floor(card / shape.fraction() + 1e-9);
                    places += here;
                    usable += here > 0 ? card : 0;
                }
                used = Math.min(jobs, places) * shape.fraction();
            } else if (jobs >= 1 && whole >= shape.gpus()) {
                usable = whole;
                int places = whole / (int) shape.gpus();
                used = Math.min(jobs, places) * shape.gpus();
            }
            waste += shape.weight() * (free - UNUSABLE * usable - (1 - UNUSABLE) * used);
        }
        return waste;
    }
}
