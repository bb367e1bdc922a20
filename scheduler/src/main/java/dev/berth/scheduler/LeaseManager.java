package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A lease's life: its booking or its place in line, its start, its renewal and its end. */
final class LeaseManager {
    /** A start that passed this long ago still means now: clocks are read to the minute. */
    static final Duration LEEWAY = Duration.ofMinutes(1);

    static final int MAX_WAITING = 1000;

    private final Allocator allocator;
    private final EndManager ends;

    LeaseManager(Allocator allocator, EndManager ends) {
        this.allocator = allocator;
        this.ends = ends;
    }

    static Reply.Refused unknown(String name) {
        return new Reply.Refused(
                Refusal.UNKNOWN_LEASE,
                "there is no lease " + name + "; `berth lease list` shows them");
    }

    Reply create(Change change, User user, LeaseSpec asked, Set<String> onlyOn) {
        SchedulerState state = change.state();
        if (asked.name().isEmpty() || state.lease(asked.name()).isPresent()) {
            return new Reply.Refused(
                    Refusal.NAME_IN_USE,
                    asked.name().isEmpty()
                            ? "a lease needs a name"
                            : "there is already a lease " + asked.name());
        }
        SlotSearch search = new SlotSearch(allocator, state, user, asked, change.now());
        Lease lease = Lease.waiting(state.nextLeaseId(), user, search.spec(), change.now());
        if (asked.maintenance()) {
            return search.badTimes().map(Reply.class::cast).orElseGet(() -> close(change, lease));
        }
        Optional<Reply.Refused> refusal = search.refusal().or(search::tooMany);
        if (refusal.isPresent()) {
            return refusal.get();
        }
        Optional<Slot> slot = onlyOn.isEmpty() ? search.first() : search.firstOn(onlyOn);
        if (slot.isPresent()) {
            return new Reply.LeaseAccepted(book(change, lease, slot.get()));
        }
        if (asked.waits() && state.restlessLeases().size() >= MAX_WAITING) {
            return new Reply.Refused(
                    Refusal.QUOTA, "the waiting list is full, at " + MAX_WAITING + " leases");
        }
        return asked.waits()
                ? new Reply.LeaseAccepted(change.save(lease))
                : new Reply.Refused(
                        Refusal.NO_SLOT, "there is no slot for it; --wait keeps a place in line");
    }

    /**
     * Maintenance takes whole hosts, whatever runs there or is out of service. It breaks no other
     * booking.
     */
    private Reply close(Change change, Lease lease) {
        ClusterView view = change.state().ledger().view();
        List<String> hosts =
                lease.spec().parts().stream()
                        .flatMap(
                                part ->
                                        part
                                                .request()
                                                .names(Names.Selector.REQUIRED_HOSTS)
                                                .stream())
                        .distinct()
                        .toList();
        Optional<String> stranger = hosts.stream().filter(host -> !view.contains(host)).findFirst();
        if (hosts.isEmpty() || stranger.isPresent()) {
            return new Reply.Refused(
                    Refusal.UNPLACEABLE,
                    stranger.map(host -> "there is no host " + host)
                            .orElse("maintenance needs the names of its hosts"));
        }
        Instant start = lease.spec().timing().firstStart(change.now());
        Slot slot =
                new Slot(
                        start,
                        start.plus(lease.spec().timing().length()),
                        List.of(
                                new Placement(
                                        hosts.stream()
                                                .map(
                                                        host ->
                                                                new HostPlacement(
                                                                        host,
                                                                        view.host(host).capacity(),
                                                                        List.of()))
                                                .toList(),
                                        "")));
        return clash(Calendar.forLeases(change.state().ledger(), change.now()), lease, slot)
                .orElseGet(() -> new Reply.LeaseAccepted(book(change, lease, slot)));
    }

    private static Optional<Reply> clash(Calendar calendar, Lease lease, Slot slot) {
        List<String> names =
                calendar.inTheWay(slot.whole(), slot.start(), Optional.of(slot.length())).stream()
                        .filter(
                                claim ->
                                        !lease.spec().maintenance()
                                                || claim.holder() instanceof Holder.OfLease)
                        .map(claim -> claim.holder().label())
                        .limit(10)
                        .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Reply.Refused(
                                Refusal.NO_SLOT,
                                String.join(", ", names)
                                        + (names.size() == 1 ? " is" : " are")
                                        + " in the way"));
    }

    private Lease book(Change change, Lease lease, Slot slot) {
        Lease booked = change.save(lease.in(Lease.Phase.BOOKED).with(slot));
        change.tell(Notice.Kind.LEASE_BOOKED, booked, "");
        // Plans that it does not touch may have moved, and so have room for other jobs.
        change.unblock();
        return slot.start().isAfter(change.now()) ? booked : start(change, booked);
    }

    private Lease start(Change change, Lease booked) {
        Lease active =
                change.save(booked.in(Lease.Phase.ACTIVE).withIdleSince(Optional.of(change.now())));
        change.tell(Notice.Kind.LEASE_STARTED, active, "");
        change.unblock();
        return active;
    }

    /** The length is counted from its start. */
    Reply renew(Change change, String name, Duration length) {
        Lease lease =
                change.state()
                        .lease(name)
                        .filter(found -> found.phase() != Lease.Phase.CLEARING)
                        .orElse(null);
        if (lease == null) {
            return unknown(name);
        }
        Slot before = lease.slot().orElse(null);
        if (before == null) {
            return new Reply.Refused(
                    Refusal.STILL_WAITING,
                    "lease " + name + " has no slot yet; release it and ask again");
        }
        Slot after = before.until(before.start().plus(length));
        if (!after.end().isAfter(change.now())
                || !after.end().isAfter(after.start())
                || length.compareTo(Timing.HORIZON) > 0) {
            return new Reply.Refused(
                    Refusal.TIME_LIMIT,
                    "the length is counted from the lease's start, and must end in the future,"
                            + " within three years");
        }
        if (after.end().isAfter(before.end())) {
            SlotSearch search =
                    new SlotSearch(
                            allocator,
                            change.state(),
                            lease.owner(),
                            lease.spec().withTiming(Timing.now(length)),
                            change.now());
            // Its own claim ends where the added time begins.
            Slot added = new Slot(before.end().plus(Claim.CLEARING), after.end(), after.parts());
            Optional<Reply> refusal =
                    search.badTimes()
                            .or(
                                    () ->
                                            lease.spec().maintenance()
                                                    ? Optional.empty()
                                                    : search.barrier(after))
                            .map(Reply.class::cast)
                            .or(
                                    () ->
                                            clash(
                                                    SlotSearch.calendar(
                                                            allocator,
                                                            change.state(),
                                                            change.now()),
                                                    lease,
                                                    added));
            if (refusal.isPresent()) {
                return refusal.get();
            }
        }
        change.unblock();
        Timing timing = lease.spec().timing();
        return new Reply.LeaseAccepted(
                change.save(
                        lease.with(after)
                                .withWarned(false)
                                .with(
                                        lease.spec()
                                                .withTiming(
                                                        new Timing(
                                                                length,
                                                                timing.earliest(),
                                                                timing.latestEnd())))));
    }

    Reply release(Change change, Input.ReleaseLease release) {
        Lease lease = change.state().lease(release.name()).orElse(null);
        if (lease == null) {
            return unknown(release.name());
        }
        String note = "released by " + release.by().name();
        Lease ending =
                lease.phase() == Lease.Phase.CLEARING
                        ? lease
                        : end(
                                change,
                                lease,
                                Outcome.of(State.CANCELLED, "by " + release.by().uid()),
                                note);
        if (release.force()) {
            change.state()
                    .jobsIn(lease.name())
                    .forEach(job -> ends.free(change, job, release.by()));
        }
        return new Reply.LeaseAccepted(finishIfEmpty(change, ending));
    }

    /** Stops its jobs. It holds its hardware until they have gone. */
    private Lease end(Change change, Lease lease, Outcome outcome, String note) {
        Optional<Slot> held =
                lease.slot()
                        .map(
                                slot ->
                                        slot.until(
                                                Collections.max(
                                                        List.of(
                                                                slot.start(),
                                                                Collections.min(
                                                                        List.of(
                                                                                slot.end(),
                                                                                change.now()))))));
        Lease over = held.map(lease::with).orElse(lease).withNote(note);
        for (Job job : change.state().jobsIn(lease.name())) {
            ends.stop(
                    change,
                    job,
                    job.state() == State.PENDING
                            ? Outcome.of(State.CANCELLED, "its lease has ended")
                            : outcome,
                    Signals.TERMINATE);
        }
        change.unblock();
        return lease.phase() == Lease.Phase.ACTIVE
                ? change.save(over.in(Lease.Phase.CLEARING))
                : finish(change, over);
    }

    private Lease finishIfEmpty(Change change, Lease lease) {
        if (lease.phase() != Lease.Phase.CLEARING) {
            return lease;
        }
        // A job may have been requeued as it was stopped.
        change.state().jobsIn(lease.name()).stream()
                .filter(job -> job.state() == State.PENDING)
                .forEach(
                        job ->
                                ends.stop(
                                        change,
                                        job,
                                        Outcome.of(State.CANCELLED, "its lease has ended"),
                                        Signals.TERMINATE));
        return change.state().jobsIn(lease.name()).isEmpty() ? finish(change, lease) : lease;
    }

    private static Lease finish(Change change, Lease lease) {
        Lease ended = change.save(lease.in(Lease.Phase.ENDED));
        change.tell(Notice.Kind.LEASE_ENDED, ended, ended.note());
        change.unblock();
        return ended;
    }

    void timePassed(Change change) {
        Cluster cluster = change.state().cluster();
        for (Optional<Lease> due = change.state().dueLease(change.now());
                due.isPresent();
                due = change.state().dueLease(change.now())) {
            Lease lease = due.get();
            Outcome timeout = Outcome.of(State.TIMEOUT, "its lease has ended");
            if (lease.phase() == Lease.Phase.WAITING) {
                end(change, lease, timeout, "no slot came free in time");
            } else if (lease.phase() == Lease.Phase.BOOKED) {
                start(change, new LeaseRepair(allocator).clearOfLateClaims(change, lease));
            } else if (!lease.slot().orElseThrow().end().isAfter(change.now())) {
                finishIfEmpty(change, end(change, lease, timeout, ""));
            } else if (Leases.unused(lease, cluster)
                    .filter(time -> !time.isAfter(change.now()))
                    .isPresent()) {
                finishIfEmpty(
                        change, end(change, lease, timeout, "released because nothing ran in it"));
            } else {
                warn(change, lease);
            }
        }
    }

    private static void warn(Change change, Lease lease) {
        long minutes =
                Math.ceilDiv(
                        Duration.between(change.now(), lease.slot().orElseThrow().end())
                                .toSeconds(),
                        60);
        String text =
                "lease "
                        + lease.name()
                        + " ends in "
                        + minutes
                        + (minutes == 1 ? " minute" : " minutes")
                        + ", and its jobs with it; `berth lease renew` extends it";
        change.tell(Notice.Kind.LEASE_ENDING, change.save(lease.withWarned(true)), text);
        change.state().jobsIn(lease.name()).forEach(job -> change.say(job, text));
    }

    /** Before a pass over the queue: clears, mends, and then serves the waiting list in order. */
    void review(Change change) {
        for (String host : change.takeChangedHosts()) {
            for (Claim claim : change.state().ledger().claimsOn(host)) {
                if (claim.holder() instanceof Holder.OfLease(String name)) {
                    change.state()
                            .lease(name)
                            .ifPresent(lease -> new LeaseRepair(allocator).mend(change, lease));
                }
            }
        }
        for (Lease lease : change.state().restlessLeases()) {
            if (lease.phase() == Lease.Phase.CLEARING) {
                finishIfEmpty(change, lease);
            } else if (lease.phase() != Lease.Phase.WAITING) {
                new LeaseRepair(allocator).mend(change, lease);
            }
        }
        for (Lease lease : change.state().restlessLeases()) {
            if (lease.phase() == Lease.Phase.WAITING) {
                new SlotSearch(allocator, change.state(), lease.owner(), lease.spec(), change.now())
                        .firstSince(lease.created())
                        .ifPresent(slot -> book(change, lease, slot));
            }
        }
    }
}
