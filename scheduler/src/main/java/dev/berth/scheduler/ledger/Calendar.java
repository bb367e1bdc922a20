package dev.berth.scheduler.ledger;

import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.ledger.Ledger.Hold;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * What a ledger leaves free throughout a window of time. Each method starts from a view of the
 * ledger's hosts, and keeps that view's outages, so a caller can hide what it may not use.
 * Immutable.
 *
 * <p>A claim that is still held after its end is in doubt. A lease never counts on it ending. A
 * plan expects it to for a while.
 */
public final class Calendar {
    private static final long NEVER = Long.MAX_VALUE;

    /** From so many releases at once, it is worth looking for a view that has them already. */
    private static final int MANY_RELEASES = 64;

    private static final long PATIENCE = Duration.ofMinutes(10).toMillis();

    /** What fits, and from when. */
    public record Opening<T>(Instant start, T found) {}

    private record Moment(long time, ClusterView view) {}

    private record Ending(long time, Claim claim) {}

    private final Ledger ledger;
    private final long now;
    private final boolean forPlans;

    private Calendar(Ledger ledger, Instant now, boolean forPlans) {
        this.ledger = ledger;
        this.now = now.toEpochMilli();
        this.forPlans = forPlans;
    }

    public static Calendar forJobs(Ledger ledger, Instant now) {
        return new Calendar(ledger, now, true);
    }

    public static Calendar forLeases(Ledger ledger, Instant now) {
        return new Calendar(ledger, now, false);
    }

    /** The window of something that starts then and lasts so long, or for ever. */
    private static long until(long start, Optional<Duration> length) {
        return length.isPresent() ? start + length.get().plus(Claim.CLEARING).toMillis() : NEVER;
    }

    long end(long booked, boolean held) {
        if (!held || booked > now) {
            return booked;
        }
        return !forPlans
                ? NEVER
                : now - booked < PATIENCE
                        ? now + Claim.CLEARING.toMillis()
                        : Claim.UNDATED.toEpochMilli();
    }

    private boolean overlaps(Hold hold, long from, long until) {
        return (hold.held() || hold.start() < until) && end(hold.end(), hold.held()) > from;
    }

    /** Whether a placement that is free now stays so for this long. */
    public boolean isClearOfBookings(Placement placement, Optional<Duration> length) {
        long until = until(now, length);
        for (HostPlacement part :
                ledger.booked().isEmpty() ? List.<HostPlacement>of() : placement.hosts()) {
            if (!during(ledger.view().host(part.host()), now, until).canTake(part.resources())) {
                return false;
            }
        }
        return true;
    }

    /** The claims that keep the placement from being free throughout the window. */
    public List<Claim> inTheWay(Placement placement, Instant start, Optional<Duration> length) {
        long from = start.toEpochMilli();
        long until = until(from, length);
        Set<Claim> claims = new LinkedHashSet<>();
        for (HostPlacement part : placement.hosts()) {
            if (ledger.view().contains(part.host())
                    && !during(ledger.view().host(part.host()), from, until)
                            .withOutages(List.of())
                            .canTake(part.resources())) {
                List<Hold> touching =
                        ledger.holds(part.host()).stream()
                                .filter(
                                        hold ->
                                                overlaps(hold, from, until)
                                                        && hold.resources()
                                                                .touches(part.resources()))
                                .toList();
                List<Hold> sharing =
                        touching.stream()
                                .filter(
                                        hold ->
                                                hold.resources()
                                                                .cpus()
                                                                .intersects(part.resources().cpus())
                                                        || !Collections.disjoint(
                                                                hold.resources().deviceNames(),
                                                                part.resources().deviceNames()))
                                .toList();
                (sharing.isEmpty() ? touching : sharing).forEach(hold -> claims.add(hold.claim()));
            }
        }
        return List.copyOf(claims);
    }

    /** The claims on these hosts at any time in the window. */
    public Stream<Claim> claimsOn(
            Collection<String> hosts, Instant start, Optional<Duration> length) {
        long from = start.toEpochMilli();
        return hosts.stream()
                .flatMap(host -> ledger.holds(host).stream())
                .filter(hold -> overlaps(hold, from, until(from, length)))
                .map(Hold::claim)
                .distinct();
    }

    public ClusterView during(ClusterView view, Instant start, Optional<Duration> length) {
        return new Sweep(releases(view), start.toEpochMilli(), length, null).view;
    }

    /**
     * They serve any calendar of this moment whose ledger differs from this one's only by more
     * bookings.
     */
    public Releases releases(ClusterView view) {
        return new Releases(this, ledger, view);
    }

    /**
     * The first start, from {@code first} to {@code last}, at which something fits.
     *
     * <p>Only a claim's end can make room, and only a booking that comes into the window can take
     * it away. So between bookings it is enough to try the last end, and to bisect if that fits.
     */
    public <T> Optional<Opening<T>> earliest(
            Releases releases,
            Instant first,
            Instant last,
            Optional<Duration> length,
            Floor floor,
            Function<ClusterView, Optional<T>> fit) {
        Sweep sweep = new Sweep(releases, first.toEpochMilli(), length, floor);
        List<Moment> untried = new ArrayList<>(List.of(new Moment(sweep.from, sweep.view)));
        int stride = 1;
        while (true) {
            long next = sweep.nextEnd();
            boolean isLast = next > last.toEpochMilli();
            if (!untried.isEmpty()
                    && (isLast || untried.size() >= stride || sweep.meetsBooking(next))) {
                Optional<T> found = fit.apply(untried.getLast().view());
                if (found.isPresent()) {
                    return Optional.of(bisect(untried, found.get(), fit));
                }
                stride = Math.max(stride, 2 * untried.size());
                untried.clear();
            }
            if (isLast) {
                return Optional.empty();
            }
            if (sweep.moveTo(next)) {
                untried.add(new Moment(next, sweep.view));
            }
        }
    }

    private static <T> Opening<T> bisect(
            List<Moment> moments, T atLast, Function<ClusterView, Optional<T>> fit) {
        int tooEarly = -1;
        int enough = moments.size() - 1;
        T found = atLast;
        while (enough - tooEarly > 1) {
            int middle = (tooEarly + enough) >> 1;
            Optional<T> sooner = fit.apply(moments.get(middle).view());
            if (sooner.isPresent()) {
                found = sooner.get();
                enough = middle;
            } else {
                tooEarly = middle;
            }
        }
        return new Opening<>(Instant.ofEpochMilli(moments.get(enough).time()), found);
    }

    /**
     * The host with every core and device that any claim has in the window taken, and the most
     * memory, disk and shares at any moment of it.
     */
    private HostView during(HostView host, long from, long until) {
        return during(host, holds(host.name(), from, until), from);
    }

    /** The host with only the held claims that outlast this time. */
    HostView stillHeld(HostView host, long time) {
        return during(host, holds(host.name(), time, Long.MIN_VALUE), time);
    }

    private List<Hold> holds(String host, long from, long until) {
        List<Hold> holds = new ArrayList<>();
        for (Hold hold : ledger.holds(host)) {
            if (overlaps(hold, from, until)) {
                holds.add(hold);
            }
        }
        return holds;
    }

    private HostView during(HostView host, List<Hold> holds, long from) {
        Resources taken = peak(holds, from);
        Resources background = ledger.background(host.name());
        taken = background.isEmpty() ? taken : taken.plus(background);
        return taken.equals(host.taken())
                ? host
                : host.emptied().withOutages(host.outages()).minus(taken);
    }

    private Resources peak(List<Hold> holds, long from) {
        if (holds.size() <= 1) {
            return holds.isEmpty() ? Resources.NONE : holds.getFirst().resources();
        }
        // A total is highest just as some claim starts.
        Set<Long> starts = new HashSet<>();
        holds.forEach(hold -> starts.add(hold.held() ? from : Math.max(from, hold.start())));
        Resources peak = Resources.NONE;
        for (long time : starts) {
            Resources total = Resources.NONE;
            for (Hold hold : holds) {
                if (overlaps(hold, time, time + 1)) {
                    total = total.isEmpty() ? hold.resources() : total.plus(hold.resources());
                }
            }
            peak = peak.isEmpty() ? total : peak.plus(total.minus(peak));
        }
        return peak;
    }

    /**
     * A window that moves forward, and the view of what is free throughout it. Only hosts that a
     * claim enters or leaves are worked out again.
     */
    private final class Sweep {
        private final long span;
        private final @Nullable Floor floor;

        /**
         * Hosts that are under the floor in the view. They stay as they are until they rise above
         * it.
         */
        private final BitSet useless = new BitSet();

        private final Releases releases;
        private final Iterator<Claim> bookings = ledger.booked().iterator();

        /** Of the bookings that are in the window. */
        private final PriorityQueue<Ending> endings =
                new PriorityQueue<>(Comparator.comparingLong(Ending::time));

        private int released;
        private int nextUseful;
        private @Nullable Claim nextBooking;
        private long from;
        private ClusterView view;

        Sweep(Releases releases, long from, Optional<Duration> length, @Nullable Floor floor) {
            this.releases = releases;
            this.floor = floor;
            view = releases.view();
            span = until(0, length);
            nextBooking = bookings.hasNext() ? bookings.next() : null;
            moveTo(from);
        }

        /** The next end that could matter. */
        long nextEnd() {
            long booked = endings.isEmpty() ? NEVER : endings.peek().time();
            nextUseful = Math.max(nextUseful, released);
            for (Releases.Release release = releases.get(nextUseful);
                    release != null && release.time() < booked;
                    release = releases.get(++nextUseful)) {
                if (isUseful(release)) {
                    return release.time();
                }
            }
            return booked;
        }

        private boolean isUseful(Releases.Release release) {
            return floor == null || release.gpus() >= floor.gpus();
        }

        private long windowEnd(long start) {
            return span == NEVER ? NEVER : start + span;
        }

        boolean meetsBooking(long start) {
            return nextBooking != null && nextBooking.start().toEpochMilli() < windowEnd(start);
        }

        /** Returns whether anything came free. */
        boolean moveTo(long start) {
            from = start;
            BitSet changed = new BitSet();
            for (Releases.Release release = releases.get(released);
                    release != null && release.time() <= start;
                    release = releases.get(++released)) {
                if (isUseful(release)) {
                    changed.set(release.position());
                }
            }
            boolean gained =
                    floor != null && changed.cardinality() >= MANY_RELEASES + 2 * endings.size();
            if (gained) {
                view = releases.after(released);
                useless.clear();
                changed.clear();
                endings.forEach(ending -> mark(ending.claim(), changed, _ -> true));
            }
            while (nextBooking != null && meetsBooking(start)) {
                if (nextBooking.endMillis() > start) {
                    // A booking cannot raise a host above the floor.
                    mark(
                            nextBooking,
                            changed,
                            position ->
                                    !useless.get(position)
                                            && (floor == null || floor.hasGpus(view, position)));
                    endings.add(new Ending(nextBooking.endMillis(), nextBooking));
                }
                nextBooking = bookings.hasNext() ? bookings.next() : null;
            }
            while (!endings.isEmpty() && endings.peek().time() <= start) {
                mark(endings.remove().claim(), changed, _ -> true);
            }
            for (int position = changed.nextSetBit(0);
                    position >= 0;
                    position = changed.nextSetBit(position + 1)) {
                gained |= refresh(position);
            }
            return gained;
        }

        private void mark(Claim claim, BitSet changed, IntPredicate matters) {
            for (HostPlacement part : claim.placement().hosts()) {
                if (view.contains(part.host()) && matters.test(view.position(part.host()))) {
                    changed.set(view.position(part.host()));
                }
            }
        }

        private boolean refresh(int position) {
            HostView before = view.host(position);
            List<Hold> holds = holds(before.name(), from, windowEnd(from));
            List<Resources> taken = new ArrayList<>(holds.size());
            holds.forEach(hold -> taken.add(hold.resources()));
            boolean useful = floor == null || floor.admits(before, taken);
            boolean wasUseless = useless.get(position);
            useless.set(position, !useful);
            if (!useful
                    && (wasUseless
                            || (floor != null && !floor.admits(before, List.of(before.taken()))))) {
                return false;
            }
            HostView after = during(before, holds, from);
            if (after.taken().equals(before.taken())) {
                return false;
            }
            view = view.with(after);
            return useful && !before.taken().minus(after.taken()).isEmpty();
        }
    }
}
