package dev.berth.placement.search;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.index.Footprint;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.RecentShapes;
import dev.berth.placement.index.RecentShapes.Histogram;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Share;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Reads a histogram against a kind of host, and remembers the result. Thread-safe. */
final class Wastes {
    private record Reading(Histogram histogram, HostKind kind) {}

    private record Acceptance(Footprint.Cards cards, HostKind kind) {}

    private record GroupSize(Topology topology, int gpus) {}

    private final DevicePredicates predicates;
    private final Cache<Reading, Waste> readings;
    private final Cache<Acceptance, Long> accepted;
    private final Cache<GroupSize, LinkedGroups> groups;

    Wastes(DevicePredicates predicates, int cacheEntries) {
        this.predicates = predicates;
        readings = new Cache<>(cacheEntries / 16);
        accepted = new Cache<>(cacheEntries / 4);
        groups = new Cache<>(cacheEntries / 16);
    }

    /** For a kind with GPUs. */
    Waste on(HostKind kind, Histogram histogram) {
        return readings.get(new Reading(histogram, kind), this::read);
    }

    private Waste read(Reading reading) {
        HostKind kind = reading.kind();
        // One instance for each size whatever the cache holds, since needs are grouped by it.
        Map<Integer, LinkedGroups> bySize = new HashMap<>();
        IntFunction<LinkedGroups> groupsOf =
                gpus ->
                        bySize.computeIfAbsent(
                                gpus,
                                _ ->
                                        groups.get(
                                                new GroupSize(kind.topology(), gpus),
                                                key ->
                                                        new LinkedGroups(
                                                                key.topology(), key.gpus())));
        List<Waste.Shape> shapes = new ArrayList<>();
        for (RecentShapes.Bar bar : reading.histogram().bars()) {
            Footprint footprint = bar.footprint();
            shapes.add(
                    new Waste.Shape(
                            need(footprint, kind, groupsOf),
                            (double) footprint.cpus(),
                            (double) footprint.memoryMib(),
                            bar.weight()));
        }
        return new Waste(shapes, kind.empty(), groupsOf);
    }

    private Waste.Need need(
            Footprint footprint, HostKind kind, IntFunction<LinkedGroups> groupsOf) {
        long cards = accepted.get(new Acceptance(footprint.cards(), kind), this::accepted);
        Share share = footprint.share();
        if (share == null) {
            return footprint.gpus() > Long.bitCount(cards)
                    ? new Waste.Need(0, 1, null)
                    : new Waste.Need(
                            cards,
                            (double) footprint.gpus(),
                            groupsOf.apply((int) footprint.gpus()));
        }
        // Where cards differ in size, the share is sized by the one that it takes most of.
        double fraction = 0;
        for (int gpu : Bits.members(cards)) {
            Device card = kind.topology().gpu(gpu);
            fraction = Math.max(fraction, card.fraction(share.unitsOf(card)));
            cards &= share.unitsOf(card) == 0 ? ~(1L << gpu) : -1;
        }
        return new Waste.Need(cards, cards == 0 ? 1 : fraction, null);
    }

    private long accepted(Acceptance key) {
        Footprint.Cards wanted = key.cards();
        Predicate<Device> test =
                card ->
                        card.memoryMib() >= wanted.memoryMib()
                                && wanted.types().stream()
                                        .anyMatch(
                                                type ->
                                                        type.isEmpty()
                                                                ? !card.onlyByType()
                                                                : card.matchesType(type));
        for (DeviceFilter filter : wanted.filters()) {
            if (!(predicates.compile(filter.language(), filter.text())
                    instanceof DevicePredicates.Accepted compiled)) {
                return 0;
            }
            test = test.and(compiled.test());
        }
        Topology topology = key.kind().topology();
        long cards = 0;
        for (int gpu = 0; gpu < topology.gpuCount(); gpu++) {
            cards |= test.test(topology.gpu(gpu)) ? 1L << gpu : 0;
        }
        return cards;
    }
}
