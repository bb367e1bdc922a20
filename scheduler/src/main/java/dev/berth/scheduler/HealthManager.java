package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Report;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Takes hardware out of service and puts it back. Jobs that are running on it are left to run. */
final class HealthManager {
    static final int FAILED_LAUNCHES_TO_FENCE = 3;
    static final Duration RETRY_AFTER = Duration.ofMinutes(5);
    private static final Reply DONE = new Reply.Done();

    private HealthManager() {}

    /** Hosts repeat their reports, so one that says nothing new changes nothing. */
    static Reply reported(Change change, Host host, List<Outage> outages) {
        ClusterView view = change.state().ledger().view();
        if (!view.contains(host.name())) {
            return new Reply.NotActive();
        }
        change.state()
                .roster()
                .member(host.name())
                .filter(
                        member ->
                                member.joined().filter(stored -> !stored.equals(host)).isPresent())
                .ifPresent(
                        member ->
                                change.save(
                                        new Event.MembersSet(
                                                List.of(
                                                        new Member(
                                                                host.name(),
                                                                Optional.of(host),
                                                                member.life())))));
        if (!change.state().ledger().view().host(host.name()).host().equals(host)
                || !change.state().health().reported(host.name()).equals(outages)) {
            change.save(new Event.HostReported(host, outages));
        }
        return DONE;
    }

    static Reply drain(Change change, Input.Drain drain) {
        drain.hosts()
                .forEach(
                        host ->
                                change.save(
                                        new Event.FenceSet(
                                                new Fence(
                                                        host, drain.outage(), Optional.empty()))));
        return DONE;
    }

    static Reply resume(Change change, Input.Resume resume) {
        for (String host : resume.hosts()) {
            if (change.state().health().fences(host).containsKey(resume.device())) {
                change.save(new Event.FenceLifted(host, resume.device()));
            }
        }
        return DONE;
    }

    /**
     * A host that cannot launch frees its hardware at once, and would otherwise fail the whole
     * queue.
     */
    static void countLaunch(Change change, String host, Report report) {
        int before = change.state().health().failedLaunches().getOrDefault(host, 0);
        int inARow = report.launchFailed() ? before + 1 : 0;
        if (inARow != before) {
            change.save(new Event.LaunchesFailed(host, inARow));
        }
        if (inARow >= FAILED_LAUNCHES_TO_FENCE
                && !change.state().health().fences(host).containsKey("")) {
            String reason =
                    inARow
                            + " launches in a row failed, the last because "
                            + report.problem()
                            + "; it is tried again after "
                            + RETRY_AFTER.toMinutes()
                            + " minutes";
            change.save(
                    new Event.FenceSet(
                            new Fence(
                                    host,
                                    Outage.ofHost(reason),
                                    Optional.of(change.now().plus(RETRY_AFTER)))));
        }
    }

    static void liftExpired(Change change) {
        for (Fence fence : change.state().health().timed()) {
            if (!fence.until().orElseThrow().isAfter(change.now())) {
                change.save(new Event.FenceLifted(fence.host(), fence.outage().device()));
            }
        }
    }
}
