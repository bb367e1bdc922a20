package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Floor;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Amount;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds slots for a lease on one state, around its jobs, leases and plans. Both a search and a
 * booking use it. For one thread.
 */
public final class SlotSearch {
    /**
     * What a search found.
     *
     * @param slots earliest first, each at another site than those before it, or at one site on
     *     other hosts
     * @param obstacle if there are none, why not: for the first part that fails, at the start of
     *     the window
     * @param later if there are none, the earliest slot after the window
     */
    public record Result(
            List<Slot> slots, Optional<Allocator.Assessment> obstacle, Optional<Slot> later) {
        public Result {
            slots = List.copyOf(slots);
        }
    }

    private final Allocator allocator;
    private final SchedulerState state;
    private final User user;
    private final LeaseSpec spec;
    private final Instant now;
    private final Entitlement entitlement;
    private final PartsFitter fitter;
    private final Optional<Duration> length;
    private @Nullable Calendar calendar;

    SlotSearch(Allocator allocator, SchedulerState state, User user, LeaseSpec asked, Instant now) {
        this.allocator = allocator;
        this.state = state;
        this.user = user;
        this.now = now;
        spec =
                asked.withProject(
                                asked.project().isEmpty()
                                        ? state.policy().defaultProject(user.name())
                                        : asked.project())
                        .withParts(
                                asked.parts().stream()
                                        .map(
                                                part ->
                                                        PartsFitter.counted(
                                                                state.ledger().view(), part))
                                        .toList());
        entitlement = new Entitlement(state, spec.project());
        fitter = new PartsFitter(allocator, spec.parts());
        length = Optional.of(spec.timing().length());
    }

    /** As it is stored: with its project, and its named devices counted. */
    LeaseSpec spec() {
        return spec;
    }

    /** A lease does not take what is planned for a waiting job. */
    static Calendar calendar(Allocator allocator, SchedulerState state, Instant now) {
        return Calendar.forLeases(
                new Planner(allocator.placer(), state, new Priorities(state, now), "", now)
                        .planAll(_ -> true)
                        .ledger(),
                now);
    }

    Calendar calendar() {
        if (calendar == null) {
            calendar = calendar(allocator, state, now);
        }
        return calendar;
    }

    List<Request> requests() {
        return spec.parts().stream().map(LeasePart::request).toList();
    }

    ClusterView usable() {
        return entitlement.confine(state.ledger().view(), requests());
    }

    /** Why it could not be booked however long it waited. */
    Optional<Reply.Refused> refusal() {
        ClusterView view = state.ledger().view();
        return spec.parts().stream()
                .flatMap(part -> PartsFitter.fault(view, part).stream())
                .findFirst()
                .map(fault -> new Reply.Refused(Refusal.UNPLACEABLE, fault))
                .or(this::badTimes)
                .or(() -> Entitlement.membership(state, user, spec.project(), ""))
                .or(
                        () ->
                                fitter.fit(view.emptied()).isPresent()
                                        ? Optional.empty()
                                        : Optional.of(
                                                new Reply.Refused(
                                                        Refusal.UNPLACEABLE,
                                                        "its parts would not fit together even on"
                                                                + " the empty cluster")))
                .or(() -> entitlement.denial(requests(), length, fitter::fit));
    }

    Optional<Reply.Refused> badTimes() {
        Timing timing = spec.timing();
        Duration most = Setting.MAX_LEASE_TIME.in(state.cluster());
        String fault = "";
        if (timing.firstStart(now).isAfter(now.plus(Timing.HORIZON))) {
            fault = "the calendar goes three years ahead";
        } else if (timing.earliest()
                        .filter(start -> start.isBefore(now.minus(LeaseManager.LEEWAY)))
                        .isPresent()
                && timing.latestEnd().isEmpty()) {
            fault = "its start has passed";
        } else if (timing.latestEnd().isPresent() && lastStart().isBefore(timing.firstStart(now))) {
            fault = "its window is shorter than its length";
        } else if (!spec.maintenance()
                && most.isPositive()
                && timing.length().compareTo(most) > 0) {
            fault = "this site allows leases of up to --time=" + PartitionLimits.clock(most);
        }
        return Optional.of(fault)
                .filter(text -> !text.isEmpty())
                .map(text -> new Reply.Refused(Refusal.TIME_LIMIT, text));
    }

    /**
     * A window as long as the lease is met by starting now, though it was worked out a moment ago.
     */
    Instant lastStart() {
        Instant first = spec.timing().firstStart(now);
        Instant last = spec.timing().lastStart().orElse(first);
        return last.isBefore(first) && !last.isBefore(first.minus(LeaseManager.LEEWAY))
                ? first
                : last;
    }

    /**
     * For a lease on the waiting list, which comes before the jobs that arrived after it. Plans are
     * made only if there is a slot without them.
     */
    Optional<Slot> firstSince(Instant arrival) {
        calendar = Calendar.forLeases(state.ledger(), now);
        if (first().isEmpty()) {
            return Optional.empty();
        }
        calendar =
                Calendar.forLeases(
                        new Planner(allocator.placer(), state, new Priorities(state, now), "", now)
                                .planAll(job -> !job.progress().submitted().isAfter(arrival))
                                .ledger(),
                        now);
        return first();
    }

    /** For whoever chose among the slots that were offered. */
    Optional<Slot> firstOn(Set<String> hosts) {
        return search(
                Masks.only(usable(), host -> hosts.contains(host.name()), "not chosen"),
                spec.timing().firstStart(now),
                lastStart());
    }

    Optional<Slot> first() {
        return search(usable(), spec.timing().firstStart(now), lastStart());
    }

    /**
     * When the quota is in the way, the search goes on from the end of something else that the
     * project has.
     */
    Optional<Slot> search(ClusterView usable, Instant first, Instant last) {
        for (Instant from = first; !from.isAfter(last); ) {
            Optional<Slot> slot =
                    calendar()
                            .earliest(
                                    calendar().releases(usable),
                                    from,
                                    last,
                                    length,
                                    new Floor(state.cluster(), requests()),
                                    this::fit)
                            .map(
                                    opening ->
                                            new Slot(
                                                    opening.start(),
                                                    opening.start().plus(spec.timing().length()),
                                                    opening.found()));
            if (slot.isEmpty() || barrier(slot.get()).isEmpty()) {
                return slot;
            }
            from =
                    state.ledger().claimsByEnd().stream()
                            .filter(
                                    claim ->
                                            state.account(claim.holder())
                                                    .map(Account::project)
                                                    .equals(Optional.of(spec.project())))
                            .flatMap(claim -> claim.end().stream())
                            .filter(slot.get().start()::isBefore)
                            .findFirst()
                            .orElse(Instant.MAX);
        }
        return Optional.empty();
    }

    /** The project's quota, and the site's caps on one user. */
    Optional<Reply.Refused> barrier(Slot slot) {
        return entitlement
                .barrier(
                        new Holder.OfLease(spec.name()),
                        slot.parts(),
                        slot.start(),
                        Optional.of(slot.length()),
                        now)
                .or(
                        () -> {
                            long most = Setting.LEASE_GPU_HOURS_PER_USER.in(state.cluster());
                            double booked =
                                    most == 0
                                            ? 0
                                            : Stream.concat(
                                                            Stream.of(slot),
                                                            others().flatMap(
                                                                            lease ->
                                                                                    lease
                                                                                            .slot()
                                                                                            .stream()))
                                                    .mapToDouble(
                                                            each ->
                                                                    Amount.of(
                                                                                            state.ledger()
                                                                                                    .view(),
                                                                                            each
                                                                                                    .whole())
                                                                                    .gpus()
                                                                            * Entitlement.hours(
                                                                                    each.start()
                                                                                                    .isAfter(
                                                                                                            now)
                                                                                            ? each
                                                                                                    .start()
                                                                                            : now,
                                                                                    each.end()))
                                                    .sum();
                            return booked > most
                                    ? Optional.of(
                                            new Reply.Refused(
                                                    Refusal.QUOTA,
                                                    "one user may have "
                                                            + most
                                                            + " GPU-hours booked, and this makes "
                                                            + Math.round(Math.ceil(booked))))
                                    : Optional.empty();
                        });
    }

    Optional<Reply.Refused> tooMany() {
        long most = Setting.LEASES_PER_USER.in(state.cluster());
        return most > 0 && others().count() >= most
                ? Optional.of(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "one user may have "
                                        + most
                                        + (most == 1 ? " lease" : " leases")
                                        + "; release one first"))
                : Optional.empty();
    }

    private Stream<Lease> others() {
        return state.leases().stream()
                .filter(
                        lease ->
                                lease.owner().uid() == user.uid()
                                        && !lease.spec().maintenance()
                                        && !lease.name().equals(spec.name()));
    }

    /** The parts on one view, as the project may have them. */
    Optional<List<Placement>> fit(ClusterView view) {
        return entitlement.search(view, fitter::fit);
    }

    /** The same search for other parts. */
    SlotSearch with(List<LeasePart> parts) {
        SlotSearch other = new SlotSearch(allocator, state, user, spec.withParts(parts), now);
        other.calendar = calendar();
        return other;
    }
}
