package dev.berth.placement.search;

import dev.berth.placement.index.FreeParts;
import dev.berth.placement.index.HostKind;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The cache of fits. A decision reads it for every host that it compares, so unlike a {@link Cache}
 * it needs no key to be built, and passes over other entries without fetching them. Thread-safe
 * without locks: entries are immutable, and a lost write is only a miss.
 */
final class Fits {
    private static final int WAYS = 4;

    private record Entry(
            Query query, HostKind kind, FreeParts free, Part part, Goal goal, Fit fit) {}

    private final int[] hashes;
    private final AtomicReferenceArray<@Nullable Entry> entries;

    /** Holds about so many; with 0, none. */
    Fits(int most) {
        hashes = new int[Integer.highestOneBit(most)];
        entries = new AtomicReferenceArray<>(hashes.length);
    }

    Fit get(Query query, HostKind kind, FreeParts free, Part part, Goal goal) {
        if (hashes.length < WAYS) {
            return HostSolver.solve(query, kind, free, part, goal);
        }
        int hash = (query.hashCode() * 31 + kind.id()) * 31 + (goal == Goal.BEST ? 1 : 0);
        hash = hash * 1_000_003 + (part.tasks() * 67 + part.gpus()) * 8191 + (int) part.cpus();
        hash = (hash * 0x9E3779B9 + free.hashCode()) * 0x9E3779B9;
        int first = (hash ^ (hash >>> 16)) & (hashes.length - WAYS);
        for (int slot = first; slot < first + WAYS; slot++) {
            Entry entry = hashes[slot] == hash ? entries.getAcquire(slot) : null;
            if (entry != null
                    && entry.query.equals(query)
                    && entry.kind.equals(kind)
                    && entry.goal == goal
                    && entry.free.equals(free)
                    && entry.part.equals(part)) {
                return entry.fit;
            }
        }
        Fit fit = HostSolver.solve(query, kind, free, part, goal);
        for (int slot = first + WAYS - 1; slot > first; slot--) {
            hashes[slot] = hashes[slot - 1];
            entries.setRelease(slot, entries.getAcquire(slot - 1));
        }
        hashes[first] = hash;
        entries.setRelease(first, new Entry(query, kind, free, part, goal, fit));
        return fit;
    }
}
