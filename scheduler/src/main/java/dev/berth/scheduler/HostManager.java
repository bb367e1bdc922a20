package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hosts that join, fall silent, fail and leave, and what that does to their jobs. */
final class HostManager {
    /** A job that brings its hosts down must not go through the whole cluster. */
    static final int MAX_RUNS = 10;

    private static final Reply DONE = new Reply.Done();

    private final EndManager ends;

    HostManager(EndManager ends) {
        this.ends = ends;
    }

    /** Stores what is new about an agent's hosts, with one rebuilding of the cluster. */
    static void enrol(Change change, Input.AgentConnected agent) {
        Roster roster = change.state().roster();
        Map<String, Host> joining = new HashMap<>();
        agent.joining().forEach(report -> joining.put(report.host().name(), report.host()));
        List<Member> changed = new ArrayList<>();
        for (String host : agent.claimed().keySet()) {
            Optional<Member> known = roster.member(host);
            Member member =
                    new Member(
                            host,
                            Optional.ofNullable(joining.get(host))
                                    .or(() -> known.flatMap(Member::joined)),
                            agent.life());
            boolean isWorthKeeping =
                    member.joined().isPresent()
                            || (roster.described().contains(host)
                                    && !agent.life().equals(Member.Life.UNKNOWN));
            if (isWorthKeeping && !known.equals(Optional.of(member))) {
                changed.add(member);
            }
        }
        if (!changed.isEmpty()) {
            change.save(new Event.MembersSet(changed));
        }
        for (Input.HostReported report : agent.joining()) {
            HealthManager.reported(change, report.host(), report.outages());
        }
    }

    Reply silent(Change change, Input.HostsSilent silent) {
        silent.since()
                .forEach(
                        (host, since) -> {
                            if (!change.state().roster().hasExpired(host)
                                    && (change.state().ledger().view().contains(host)
                                            || change.state().roster().member(host).isPresent())) {
                                change.save(
                                        new Event.PresenceChanged(
                                                host,
                                                Optional.of(
                                                        new Absence.Silent(
                                                                since, silent.expired()))));
                            }
                        });
        if (silent.expired()) {
            silent.since()
                    .keySet()
                    .forEach(host -> giveUp(change, host, host + " stopped responding"));
        }
        return DONE;
    }

    Reply remove(Change change, String host) {
        Roster roster = change.state().roster();
        if (roster.described().contains(host)
                || roster.member(host).isEmpty()
                || roster.isNode(host)) {
            return new Reply.NotActive();
        }
        dismiss(change, host);
        return DONE;
    }

    void dismiss(Change change, String host) {
        change.save(new Event.MemberRemoved(host));
        giveUp(change, host, host + " has left the cluster");
    }

    private void giveUp(Change change, String host, String why) {
        for (Job job : change.state().jobsOn(host)) {
            fail(change, job.id(), why, true);
            for (Step step : change.state().steps(job.id())) {
                ends.stepEnded(
                        change,
                        new Input.StepEnded(step.id(), host, Report.lost(why, change.now())));
            }
        }
    }

    /** A job that is ending already keeps its cause. */
    void fail(Change change, long id, String why, boolean mayRequeue) {
        change.state()
                .job(id)
                .filter(job -> job.state() == State.RUNNING)
                .ifPresent(
                        job -> {
                            boolean again =
                                    mayRequeue
                                            && EndManager.mayRunAgain(job)
                                            // It may have finished since the backup.
                                            && !job.marks().restored()
                                            && job.attempt() + 1 < MAX_RUNS;
                            ends.stop(
                                    change,
                                    job,
                                    again
                                            ? Outcome.of(State.REQUEUED, why)
                                            : Report.lost(why, change.now()).outcome(),
                                    Signals.TERMINATE);
                        });
    }

    /** A host is back in service once the last of its strays has ended. */
    static void strayEnded(Change change, Input.StepEnded ended) {
        Set<StepId> strays = change.state().strays(ended.host());
        if (strays.contains(ended.step())) {
            Set<StepId> rest = new HashSet<>(strays);
            rest.remove(ended.step());
            present(change, ended.host(), rest);
        }
    }

    static void present(Change change, String host, Set<StepId> strays) {
        change.save(
                new Event.PresenceChanged(
                        host,
                        strays.isEmpty()
                                ? Optional.empty()
                                : Optional.of(new Absence.Clearing(strays))));
    }
}
