package dev.berth.placement.search;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.index.HostKind;
import dev.berth.placement.index.Topology;
import dev.berth.placement.request.Quantity;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;

/**
 * One exact question: a demand, the hosts and devices that may serve it, and how close its GPUs
 * must be. Compared by identity. Thread-safe.
 */
final class Query {
    /** A kind of host as the query sees it. */
    static final class Eligibility {
        private static final Eligibility NONE = new Eligibility(new long[0]);

        private final long[] asks;

        private Eligibility(long[] asks) {
            this.asks = asks;
        }

        boolean isAdmitted() {
            return this != NONE;
        }

        /** The asks that the device at a position could serve. */
        long asks(int position) {
            return asks[position];
        }

        /** The same, except that only the devices at some positions may serve these asks. */
        Eligibility narrowed(long narrowedAsks, BitSet positions) {
            long[] fewer = asks.clone();
            for (int position = 0; position < fewer.length; position++) {
                fewer[position] &= positions.get(position) ? -1 : ~narrowedAsks;
            }
            return new Eligibility(fewer);
        }
    }

    private final Demand demand;
    private final HostRules rules;
    private final List<Predicate<Device>> filters;
    private final Link gpuLink;
    private final List<Query> family;
    private final AtomicReferenceArray<@Nullable Eligibility> byKind;

    private Query(
            Demand demand,
            HostRules rules,
            List<Predicate<Device>> filters,
            Link gpuLink,
            int kinds,
            List<Query> family) {
        this.family = family;
        this.demand = demand;
        this.rules = rules;
        this.filters = filters;
        this.gpuLink = gpuLink;
        byKind = new AtomicReferenceArray<>(kinds);
    }

    /** A query for each set of filters: one for each value of what must be the same throughout. */
    static List<Query> family(
            Demand demand,
            HostRules rules,
            List<List<Predicate<Device>>> filterSets,
            Link gpuLink,
            int kinds) {
        List<Query> family = new ArrayList<>();
        for (List<Predicate<Device>> filters : filterSets) {
            family.add(new Query(demand, rules, filters, gpuLink, kinds, family));
        }
        return family;
    }

    /** The queries that differ from this one only in that value, and itself. */
    List<Query> family() {
        return family;
    }

    /** The whole family, held to this link as well. */
    List<Query> familyWithin(Link link) {
        return family(
                demand,
                rules,
                family.stream().map(query -> query.filters).toList(),
                link.isAtLeastAsCloseAs(gpuLink) ? link : gpuLink,
                byKind.length());
    }

    Demand demand() {
        return demand;
    }

    HostRules rules() {
        return rules;
    }

    Link gpuLink() {
        return gpuLink;
    }

    Eligibility eligibility(HostKind kind) {
        Eligibility known = byKind.getAcquire(kind.id());
        if (known == null) {
            known =
                    rules.covers(kind) && rules.hasFeatures(kind) && hasLayout(kind.topology())
                            ? devicesOf(kind)
                            : Eligibility.NONE;
            byKind.setRelease(kind.id(), known);
        }
        return known;
    }

    private boolean hasLayout(Topology topology) {
        Clauses clauses = demand.clauses();
        int sockets = clauses.count(Quantity.SOCKETS_PER_HOST);
        int cores = clauses.count(Quantity.CORES_PER_SOCKET);
        int threads = clauses.count(Quantity.THREADS_PER_CORE);
        if (!topology.hasCores() || (sockets == 0 && cores == 0 && threads <= 1)) {
            return true;
        }
        Map<Integer, Integer> coresBySocket = new HashMap<>();
        int mostThreads = 0;
        for (Core core : topology.hardware().cores()) {
            coresBySocket.merge(core.socket(), 1, Integer::sum);
            mostThreads = Math.max(mostThreads, core.cpus().size());
        }
        return mostThreads >= threads
                && coresBySocket.values().stream().filter(count -> count >= cores).count()
                        >= Math.max(1, sockets);
    }

    private Eligibility devicesOf(HostKind kind) {
        List<Device> devices = kind.example().hardware().devices();
        long[] served = new long[devices.size()];
        for (int i = 0; i < demand.asks().size(); i++) {
            Ask ask = demand.asks().get(i);
            Device previous = null;
            boolean matches = false;
            for (int position = 0; position < served.length; position++) {
                Device device = devices.get(position);
                if (device.kind().equals(ask.kind())) {
                    // Matching a type is slow, and neighbours are mostly alike.
                    if (previous == null
                            || !previous.model().equals(device.model())
                            || !previous.type().equals(device.type())) {
                        matches = ask.type().isEmpty() || device.matchesType(ask.type());
                    }
                    previous = device;
                    served[position] |=
                            matches && demand.selects(ask, device) && passes(device) ? 1L << i : 0;
                }
            }
        }
        return new Eligibility(served);
    }

    private boolean passes(Device device) {
        for (Predicate<Device> filter : filters) {
            if (!filter.test(device)) {
                return false;
            }
        }
        return !device.isGpu()
                || device.memoryMib() >= demand.clauses().number(Quantity.GPU_MEMORY);
    }
}
