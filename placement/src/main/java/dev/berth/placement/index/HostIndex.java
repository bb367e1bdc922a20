package dev.berth.placement.index;

import dev.berth.placement.hardware.Hardware;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Hosts by kind and then by class, fullest first. Persistent: a change costs O(log hosts). */
public final class HostIndex {
    // A class's key is its count of usable GPUs, above a hash of its supply.
    private static final int HASH_BITS = 24;

    private final Fixed fixed;
    private final HostTable<Supply> supplies;
    private final int size;
    private final IntMap<IntMap<List<HostClass>>> classesByKind;

    /**
     * What all the views of one cluster share. It is compared by identity, so that what is worked
     * out for a cluster can be cached.
     */
    public static final class Fixed {
        private final List<HostKind> kinds;
        private final List<HostKind> kindOfHost;
        private final Network network;
        private final @Nullable FreeParts[] commonParts;

        private Fixed(List<HostKind> kindOfHost, Network network) {
            this.kinds = kindOfHost.stream().distinct().toList();
            this.kindOfHost = List.copyOf(kindOfHost);
            this.network = network;
            commonParts =
                    new FreeParts
                            [Integer.highestOneBit(
                                    Math.clamp(16L * kindOfHost.size(), 1, 1 << 14))];
        }

        /**
         * An equal supply whose parts are mostly the very ones that a cache holds, and so need no
         * comparing. A lost write does no harm.
         */
        private Supply shared(Supply supply) {
            int slot = ((supply.parts().hashCode() * 0x9E3779B9) >>> 16) & (commonParts.length - 1);
            FreeParts known = commonParts[slot];
            if (known == null || !known.equals(supply.parts())) {
                commonParts[slot] = supply.parts();
                return supply;
            }
            return new Supply(
                    known,
                    supply.cpus(),
                    supply.usableGpus(),
                    supply.memoryMib(),
                    supply.diskMib(),
                    supply.idle(),
                    supply.inService());
        }

        /** In order of id. */
        public List<HostKind> kinds() {
            return kinds;
        }

        public Network network() {
            return network;
        }
    }

    private HostIndex(
            Fixed fixed,
            HostTable<Supply> supplies,
            int size,
            IntMap<IntMap<List<HostClass>>> classesByKind) {
        this.fixed = fixed;
        this.supplies = supplies;
        this.size = size;
        this.classesByKind = classesByKind;
    }

    /** The index of empty hosts, given each one's kind in order. */
    public static HostIndex of(List<HostKind> kindOfHost, Network network) {
        return of(
                new Fixed(kindOfHost, network), kindOfHost.stream().map(HostKind::empty).toList());
    }

    /** The index of the same hosts, given each one's supply in order. */
    public HostIndex withSupplies(List<Supply> all) {
        return of(fixed, all);
    }

    private static HostIndex of(Fixed fixed, List<Supply> all) {
        record Alike(HostKind kind, Supply supply) {}
        Map<Alike, List<Integer>> classes = new LinkedHashMap<>();
        for (int position = 0; position < all.size(); position++) {
            classes.computeIfAbsent(
                            new Alike(fixed.kindOfHost.get(position), all.get(position)),
                            _ -> new ArrayList<>())
                    .add(position);
        }
        IntMap<IntMap<List<HostClass>>> byKind = IntMap.empty();
        for (Map.Entry<Alike, List<Integer>> alike : classes.entrySet()) {
            byKind =
                    changed(
                            byKind,
                            alike.getKey().kind(),
                            alike.getKey().supply(),
                            _ -> IntMap.ofRising(alike.getValue()));
        }
        return new HostIndex(fixed, HostTable.of(all), all.size(), byKind);
    }

    public Fixed fixed() {
        return fixed;
    }

    public int size() {
        return size;
    }

    public HostKind kind(int position) {
        return fixed.kindOfHost.get(position);
    }

    public boolean contains(int position) {
        return supplies.get(position) != null;
    }

    public Supply supply(int position) {
        return Objects.requireNonNull(supplies.get(position));
    }

    public HostIndex with(int position, Supply supply) {
        Supply shared = fixed.shared(supply);
        return new HostIndex(
                fixed,
                supplies.put(position, shared),
                contains(position) ? size : size + 1,
                changed(
                        classesWithout(position),
                        kind(position),
                        shared,
                        members -> members.put(position, position)));
    }

    public HostIndex without(int position) {
        return contains(position)
                ? new HostIndex(
                        fixed, supplies.put(position, null), size - 1, classesWithout(position))
                : this;
    }

    private IntMap<IntMap<List<HostClass>>> classesWithout(int position) {
        Supply supply = supplies.get(position);
        return supply == null
                ? classesByKind
                : changed(
                        classesByKind, kind(position), supply, members -> members.remove(position));
    }

    /** The index of these hosts alone. */
    public HostIndex only(Collection<Integer> positions) {
        HostIndex index =
                new HostIndex(
                        fixed, HostTable.ofLength(fixed.kindOfHost.size()), 0, IntMap.empty());
        for (int position : positions) {
            index = contains(position) ? index.with(position, supply(position)) : index;
        }
        return index;
    }

    private static IntMap<IntMap<List<HostClass>>> changed(
            IntMap<IntMap<List<HostClass>>> classesByKind,
            HostKind kind,
            Supply supply,
            UnaryOperator<IntMap<Integer>> change) {
        IntMap<List<HostClass>> classes =
                Objects.requireNonNullElse(classesByKind.get(kind.id()), IntMap.empty());
        int key = key(supply);
        List<HostClass> bucket = new ArrayList<>(1);
        HostClass old = new HostClass(kind, supply, IntMap.empty());
        for (HostClass other : Objects.requireNonNullElse(classes.get(key), List.<HostClass>of())) {
            if (other.supply().equals(supply)) {
                old = other;
            } else {
                bucket.add(other);
            }
        }
        IntMap<Integer> members = change.apply(old.members());
        if (members.size() > 0) {
            bucket.add(new HostClass(kind, old.supply(), members));
            // The order must follow from the state alone, not from its history.
            bucket.sort(Comparator.comparingInt(HostClass::first));
        }
        classes = bucket.isEmpty() ? classes.remove(key) : classes.put(key, List.copyOf(bucket));
        return classes.size() == 0
                ? classesByKind.remove(kind.id())
                : classesByKind.put(kind.id(), classes);
    }

    private static int key(Supply supply) {
        long hash = (supply.parts().hashCode() * 31L + supply.memoryMib()) * 31 + supply.diskMib();
        return (supply.usableGpus() << HASH_BITS)
                | (int) ((hash * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - HASH_BITS));
    }

    /** The kinds that have a host here. */
    public List<HostKind> kinds() {
        List<HostKind> kinds = new ArrayList<>();
        classesByKind.visit(
                0,
                classes ->
                        kinds.add(
                                Objects.requireNonNull(classes.get(classes.firstKey()))
                                        .getFirst()
                                        .kind()));
        return kinds;
    }

    /**
     * Offers a kind's classes with at least so many usable GPUs, fewest first, until one is
     * refused.
     */
    public void visit(HostKind kind, int gpus, Predicate<HostClass> visitor) {
        IntMap<List<HostClass>> classes = classesByKind.get(kind.id());
        if (classes != null && gpus <= Hardware.MAX_GPUS) {
            classes.visit(
                    gpus << HASH_BITS,
                    bucket -> {
                        for (int i = 0; i < bucket.size(); i++) {
                            if (!visitor.test(bucket.get(i))) {
                                return false;
                            }
                        }
                        return true;
                    });
        }
    }

    public List<HostClass> classes() {
        List<HostClass> all = new ArrayList<>();
        classesByKind.visit(0, classes -> classes.visit(0, all::addAll));
        return all;
    }
}
