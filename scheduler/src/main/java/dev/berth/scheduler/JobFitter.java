package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.ledger.Calendar;
import dev.berth.scheduler.ledger.Floor;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;
import dev.berth.scheduler.ledger.Releases;

import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Fits jobs on the views of one ledger at one moment, within what their projects may have. For one
 * thread.
 */
final class JobFitter {
    private static final Instant LAST_START = Instant.ofEpochMilli(Long.MAX_VALUE / 4);

    /** After every start that is tried. */
    static final Instant FOR_EVER = LAST_START.plusSeconds(1);

    /**
     * A job's earliest start.
     *
     * @param view what is then free, as far as it could matter to the job
     */
    record Opening(Instant start, ClusterView view, Placement placement) {}

    private record Found(ClusterView view, Placement placement) {}

    private final Placer placer;
    private final SchedulerState state;
    private final Ledger ledger;
    private final boolean inLease;
    private final Instant now;
    private final Map<String, Entitlement> entitlements = new HashMap<>();
    private final Map<List<Object>, ClusterView> confined = new HashMap<>();
    private final Map<Request, Floor> floors = new HashMap<>();
    private final IdentityHashMap<ClusterView, Releases> releases = new IdentityHashMap<>(2);

    /** With no name, for the cluster itself. A lease must have hardware. */
    JobFitter(Placer placer, SchedulerState state, String lease, Instant now) {
        this.placer = placer;
        this.state = state;
        this.now = now;
        inLease = !lease.isEmpty();
        ledger = inLease ? state.inside(lease) : state.ledger();
    }

    Ledger ledger() {
        return ledger;
    }

    Instant now() {
        return now;
    }

    /** Within a lease there are no limits: the lease has met them. */
    Entitlement entitlement(Job job) {
        return entitlements.computeIfAbsent(
                inLease ? "" : job.spec().label(JobSpec.Label.ACCOUNT),
                project -> new Entitlement(state, project));
    }

    /** What is free now, less what the job's project may not have. */
    ClusterView usable(Job job) {
        Entitlement entitlement = entitlement(job);
        List<Request> requests = List.of(job.spec().request());
        return entitlement.project().restricted()
                ? confined.computeIfAbsent(
                        List.of(entitlement, Entitlement.booksNics(requests)),
                        _ -> entitlement.confine(ledger.view(), requests))
                : ledger.view();
    }

    Floor floor(Job job) {
        return floors.computeIfAbsent(
                job.spec().request(), request -> new Floor(state.cluster(), List.of(request)));
    }

    /** {@code booked} is this ledger with any more bookings. */
    Optional<Opening> earliest(Ledger booked, Job job, Instant first) {
        return Calendar.forJobs(booked, now)
                .earliest(
                        releases.computeIfAbsent(
                                usable(job), view -> Calendar.forJobs(ledger, now).releases(view)),
                        first,
                        LAST_START,
                        job.spec().timeLimit(),
                        floor(job),
                        view -> fit(view, job).map(placement -> new Found(view, placement)))
                .map(
                        opening ->
                                new Opening(
                                        opening.start(),
                                        opening.found().view(),
                                        opening.found().placement()));
    }

    Optional<Reply.Refused> barrier(Job job, Placement placement, Instant start) {
        return entitlement(job)
                .barrier(
                        new Holder.OfJob(job.id()),
                        List.of(placement),
                        start,
                        job.spec().timeLimit(),
                        now);
    }

    /** Whether anyone at all could have this now. */
    boolean hasRoomFor(Request.Shape shape) {
        return Allocator.place(
                        placer,
                        ledger.view(),
                        Request.of(shape.requirements().toArray(Requirement[]::new)))
                .isPresent();
    }

    Optional<Placement> fit(ClusterView view, Job job) {
        Request request = job.spec().request();
        Optional<Placement> anywhere = fit(view, job, request);
        if (anywhere.isEmpty() || job.spec().preferredHosts().isEmpty()) {
            return anywhere;
        }
        Set<String> allowed = Set.copyOf(request.names(Names.Selector.ALLOWED_HOSTS));
        for (List<String> preferred : job.spec().preferredHosts()) {
            List<String> hosts =
                    preferred.stream()
                            .filter(
                                    host ->
                                            view.contains(host)
                                                    && (allowed.isEmpty()
                                                            || allowed.contains(host)))
                            .toList();
            Optional<Placement> there =
                    hosts.isEmpty() ? Optional.empty() : fitOn(view, job, hosts);
            if (there.isPresent()) {
                return there;
            }
        }
        return anywhere;
    }

    Optional<Placement> fitOn(ClusterView view, Job job, List<String> hosts) {
        return fit(
                view,
                job,
                job.spec()
                        .request()
                        .plus(
                                new Clause(
                                        new Names(Names.Selector.ALLOWED_HOSTS, hosts),
                                        Origin.user(""))));
    }

    private Optional<Placement> fit(ClusterView view, Job job, Request request) {
        return entitlement(job)
                .search(view, usable -> Allocator.place(placer, usable, request).map(List::of))
                .map(List::getFirst);
    }
}
