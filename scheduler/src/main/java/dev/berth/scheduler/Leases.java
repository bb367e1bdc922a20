package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;

import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The leases that have not ended, and the indexes that follow from them. Immutable.
 *
 * @param restless by id, those that each pass must look at: they wait for a slot, for their jobs to
 *     go, or for hardware to be replaced
 */
record Leases(
        TreePMap<String, Lease> byName,
        TreePSet<Due> timers,
        TreePMap<Long, String> restless,
        long lastId) {
    record Due(Instant time, String name) {}

    static Leases after(long lastId) {
        return new Leases(
                TreePMap.empty(),
                TreePSet.empty(Comparator.comparing(Due::time).thenComparing(Due::name)),
                TreePMap.empty(),
                lastId);
    }

    Leases with(Lease lease, Cluster cluster) {
        Lease before = byName.get(lease.name());
        boolean ended = lease.phase() == Lease.Phase.ENDED;
        boolean isRestless =
                !ended
                        && (lease.phase() == Lease.Phase.WAITING
                                || lease.phase() == Lease.Phase.CLEARING
                                || !lease.note().isEmpty());
        return new Leases(
                ended ? byName.minus(lease.name()) : byName.plus(lease.name(), lease),
                (before == null ? timers : timers.minusAll(due(before, cluster)))
                        .plusAll(due(lease, cluster)),
                isRestless ? restless.plus(lease.id(), lease.name()) : restless.minus(lease.id()),
                Math.max(lastId, lease.id()));
    }

    Optional<Due> first() {
        return timers.isEmpty() ? Optional.empty() : Optional.of(timers.first());
    }

    private static List<Due> due(Lease lease, Cluster cluster) {
        Stream<Instant> times =
                switch (lease.phase()) {
                    case WAITING -> lease.spec().timing().lastStart().stream();
                    case BOOKED -> Stream.of(lease.slot().orElseThrow().start());
                    case ACTIVE ->
                            Stream.of(
                                            Optional.of(lease.slot().orElseThrow().end()),
                                            warning(lease, cluster),
                                            unused(lease, cluster))
                                    .flatMap(Optional::stream);
                    case CLEARING, ENDED -> Stream.empty();
                };
        return times.map(time -> new Due(time, lease.name())).toList();
    }

    /** A short lease is warned half way. */
    static Optional<Instant> warning(Lease lease, Cluster cluster) {
        Slot slot = lease.slot().orElseThrow();
        return Optional.of(
                        slot.end()
                                .minus(
                                        Collections.min(
                                                List.of(
                                                        Setting.LEASE_WARNING.in(cluster),
                                                        slot.length().dividedBy(2)))))
                .filter(_ -> !lease.warned());
    }

    static Optional<Instant> unused(Lease lease, Cluster cluster) {
        Duration patience = Setting.RELEASE_UNUSED_AFTER.in(cluster);
        return lease.idleSince()
                .filter(_ -> patience.isPositive() && !lease.spec().maintenance())
                .map(since -> since.plus(patience));
    }
}
