package dev.berth.placement.search;

import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Supply;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import org.jspecify.annotations.Nullable;

/**
 * Ranks seats during one decision, by the site's policy. Under Berth's own, the harm that a
 * placement does to later jobs is the rise in its host's {@link Waste}.
 */
final class Packing {
    private final ClusterView view;
    private final Wastes wastes;
    private @Nullable HostKind lastKind;
    private @Nullable Waste lastWaste;
    private int mostCpus;
    private int mostGpus;

    Packing(ClusterView view, Wastes wastes) {
        this.view = view;
        this.wastes = wastes;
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
        return demand.ignoresWiring()
                ? new Ranked(seat, baseline(seat.position(), seat.kind(), seat.supply()))
                : byWaste(demand, seat);
    }

    /** What stands for harm under the baseline that the site chose. */
    double baseline(int position, HostKind kind, Supply supply) {
        return view.cluster().settings().placement() == PlacementPolicy.BEST_FIT
                ? room(kind, supply)
                : position;
    }

    /** The host's free CPUs and GPUs, each as a part of the most that any host has. */
    private double room(HostKind kind, Supply supply) {
        if (mostCpus == 0) {
            for (HostKind other : view.index().fixed().kinds()) {
                mostCpus = Math.max(mostCpus, Math.max(1, other.empty().cpus()));
                mostGpus = Math.max(mostGpus, Math.max(1, other.empty().usableGpus()));
            }
        }
        double gpus = 0;
        for (double card : freeCards(kind, supply)) {
            gpus += card;
        }
        return Math.rint(1e9 * ((double) supply.cpus() / mostCpus + gpus / mostGpus));
    }

    private Ranked byWaste(Demand demand, Seat seat) {
        HostKind kind = seat.kind();
        Supply supply = seat.supply();
        if (supply.usableGpus() == 0) {
            return new Ranked(seat, 0);
        }
        if (lastWaste == null || !kind.equals(lastKind)) {
            lastKind = kind;
            lastWaste = wastes.on(kind, view.recentShapes().histogram());
        }
        double[] cards = freeCards(kind, supply);
        double cpus = kind.topology().hasCores() ? supply.cpus() : Double.POSITIVE_INFINITY;
        double memory =
                kind.checksMemory() ? (double) supply.memoryMib() : Double.POSITIVE_INFINITY;
        double before = lastWaste.of(cards, cpus, memory);
        Share share = demand.share();
        for (long rest = seat.fit().gpus; rest != 0; rest &= rest - 1) {
            Device card = kind.topology().gpu(Bits.lowest(rest));
            cards[Bits.lowest(rest)] -= share == null ? 1 : card.fraction(share.unitsOf(card));
        }
        double after =
                demand.isExclusive()
                        ? 0
                        : lastWaste.of(
                                cards,
                                cpus - seat.part().cpus(),
                                memory - Fitter.memoryMib(demand, kind, seat.part()));
        // Rounded, so that equal harms are equal and fall to best fit.
        return new Ranked(seat, Math.rint((after - before) * 1e6) + 0.0);
    }

    /** The free part of each of the host's cards. */
    private static double[] freeCards(HostKind kind, Supply supply) {
        Topology topology = kind.topology();
        FreeParts free = supply.parts();
        double[] cards = new double[topology.gpuCount()];
        for (int gpu = 0; gpu < cards.length; gpu++) {
            long units = free.units(topology.position(gpu));
            if (Bits.has(free.wholeGpus(), gpu)) {
                cards[gpu] = 1;
            } else if (units > 0) {
                cards[gpu] = topology.gpu(gpu).fraction(units);
            }
        }
        return cards;
    }
}
