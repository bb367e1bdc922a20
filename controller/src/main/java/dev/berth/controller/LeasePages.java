package dev.berth.controller;

import dev.berth.controller.store.History;
import dev.berth.protocol.LeaseWire;
import dev.berth.protocol.wire.LeasePageMessage;
import dev.berth.protocol.wire.PageLeasesCall;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Picks a page of leases, so that a reader need not fetch them all. */
final class LeasePages {
    private static final int MOST_LEASES = 1000;
    private static final int MOST_JOBS = 100;

    private LeasePages() {}

    static LeasePageMessage answer(SchedulerState state, History history, PageLeasesCall call) {
        Limits.check(call.getMost(), MOST_LEASES, "leases on one page");
        String name = call.getName();
        Map<Long, Lease> all = new TreeMap<>();
        state.leases().forEach(lease -> all.put(lease.id(), lease));
        if (call.hasEndedSince() && state.lease(name).isEmpty()) {
            history.leases(Instant.ofEpochMilli(call.getEndedSince()), Limits.ENDED_LEASES)
                    .forEach(lease -> all.put(lease.id(), lease));
        }
        List<Long> line =
                all.values().stream()
                        .filter(lease -> lease.phase() == Lease.Phase.WAITING)
                        .map(Lease::id)
                        .toList();
        var caller = Identity.caller();
        List<Lease> matching =
                all.values().stream()
                        .filter(
                                lease ->
                                        (name.isEmpty() || lease.name().equals(name))
                                                && (!call.getOnlyAdmitting()
                                                        || lease.admits(caller)))
                        .toList()
                        .reversed();
        List<Job> jobs = name.isEmpty() ? List.of() : state.jobsIn(name);
        LeasePageMessage.Builder message =
                LeasePageMessage.newBuilder()
                        .setMatching(matching.size())
                        .setJobCount(jobs.size())
                        .addAllJobs(jobs.stream().limit(MOST_JOBS).map(Job::id).toList());
        Privacy privacy = Privacy.ofCaller();
        for (Lease lease :
                matching.stream()
                        .skip(Math.max(0, call.getSkipped()))
                        .limit(Math.max(0, call.getMost()))
                        .toList()) {
            message.addLeases(LeaseWire.encode(privacy.shown(lease)));
            if (lease.phase() == Lease.Phase.WAITING) {
                message.putPlacesInLine(lease.id(), Collections.binarySearch(line, lease.id()) + 1);
            }
        }
        return message.build();
    }
}
