package dev.berth.scheduler.ledger;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.TreeMap;

/**
 * When the claims that are held are expected to end, and what that leaves free on a view. Bookings
 * play no part, so the sweeps for a whole queue of plans can share one. It is worked out as far as
 * it is read. For one thread.
 */
public final class Releases {
    /**
     * @param gpus no more than so many of the host's GPUs are then free
     */
    record Release(long time, int position, int gpus) {}

    private record Ending(long time, Claim claim) {}

    private final Calendar calendar;
    private final Ledger ledger;
    private final ClusterView view;
    private final Iterator<Claim> byEnd;
    private final PriorityQueue<Ending> endings =
            new PriorityQueue<>(Comparator.comparingLong(Ending::time));
    private final List<Release> releases = new ArrayList<>();
    private final Map<Integer, Integer> freeGpus = new HashMap<>();

    /** By how many releases have happened. */
    private final NavigableMap<Integer, ClusterView> views = new TreeMap<>();

    private long lastListed = Long.MIN_VALUE;

    Releases(Calendar calendar, Ledger ledger, ClusterView view) {
        this.calendar = calendar;
        this.ledger = ledger;
        this.view = view;
        byEnd = ledger.claimsByEnd().iterator();
        views.put(0, view);
    }

    ClusterView view() {
        return view;
    }

    /** In order of time; null past the last. */
    @Nullable Release get(int index) {
        while (index >= releases.size()) {
            // Overdue claims are out of the ledger's order, so the queue is topped up until its
            // head is sure.
            while (byEnd.hasNext() && (endings.isEmpty() || endings.peek().time() > lastListed)) {
                Claim claim = byEnd.next();
                lastListed = claim.endMillis();
                if (!ledger.isBooked(claim)) {
                    endings.add(new Ending(calendar.end(lastListed, true), claim));
                }
            }
            if (endings.isEmpty()) {
                return null;
            }
            add(endings.remove());
        }
        return releases.get(index);
    }

    private void add(Ending ending) {
        for (HostPlacement part : ending.claim().placement().hosts()) {
            if (view.contains(part.host())) {
                int position = view.position(part.host());
                Hardware hardware = view.index().kind(position).example().hardware();
                Integer before = freeGpus.get(position);
                int gpus = before == null ? view.index().supply(position).usableGpus() : before;
                for (String name : part.resources().deviceNames()) {
                    gpus += hardware.device(name).filter(Device::isGpu).isPresent() ? 1 : 0;
                }
                freeGpus.put(position, gpus);
                releases.add(new Release(ending.time(), position, gpus));
            }
        }
    }

    /** The view once so many have happened. They must be all of those up to some time. */
    ClusterView after(int count) {
        Map.Entry<Integer, ClusterView> earlier = Objects.requireNonNull(views.floorEntry(count));
        ClusterView later = earlier.getValue();
        BitSet done = new BitSet();
        for (Release release : releases.subList(earlier.getKey(), count)) {
            if (!done.get(release.position())) {
                done.set(release.position());
                later =
                        later.with(
                                calendar.stillHeld(
                                        later.host(release.position()),
                                        releases.get(count - 1).time()));
            }
        }
        views.put(count, later);
        return later;
    }
}
