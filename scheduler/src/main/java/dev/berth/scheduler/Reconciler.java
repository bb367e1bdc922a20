package dev.berth.scheduler;

import static java.util.Objects.requireNonNull;

import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * When an agent connects: ends what no host will ever report on, then repeats whatever the agent
 * may have missed.
 */
final class Reconciler {
    private final EndManager ends;

    private final HostManager hosts;

    Reconciler(EndManager ends, HostManager hosts) {
        this.ends = ends;
        this.hosts = hosts;
    }

    Reply reconcile(Change change, Input.AgentConnected agent) {
        Map<String, Set<StepId>> claimed = agent.claimed();
        SchedulerState before = change.state();
        HostManager.enrol(change, agent);
        // What ended before a reboot is not run again.
        for (Input.StepEnded ended : agent.ended()) {
            if (!hasRebooted(before, ended.host(), agent) || !isCutShort(ended.report())) {
                ends.stepEnded(change, ended);
            }
        }
        for (String host : claimed.keySet()) {
            failWhatWasLost(change, before, host, agent);
        }
        Map<String, Set<StepId>> strays = new HashMap<>();
        claimed.forEach((host, steps) -> strays.put(host, new HashSet<>(steps)));
        for (Input.StepEnded ended : agent.ended()) {
            ends.stepEnded(change, ended);
            requireNonNull(strays.get(ended.host())).remove(ended.step());
        }
        if (agent.joining().isEmpty()) {
            for (Job job : change.state().jobs()) {
                if (job.placement().isPresent()) {
                    failIfHostsLeft(change, job, claimed);
                }
            }
        }
        for (String host : claimed.keySet()) {
            Set<StepId> unwanted = requireNonNull(strays.get(host));
            for (Step listed : stepsOn(before, host)) {
                // Each turn of these loops may stop or end the steps of later turns.
                Optional<Step> step =
                        change.state()
                                .step(listed.id())
                                .filter(found -> found.activeHosts().contains(host));
                if (step.isPresent()) {
                    unwanted.remove(listed.id());
                    repeat(change, step.get(), host, isClaimed(claimed, listed, host));
                }
            }
            // Even if nothing is new: a controller that cannot commit must not welcome an agent.
            HostManager.present(change, host, unwanted);
        }
        // The hardware may have changed while the agent was away.
        change.unblock();
        return new Reply.Done();
    }

    /**
     * A job outlives a host's place in the cluster only while something of it is known to run
     * there.
     */
    private void failIfHostsLeft(Change change, Job job, Map<String, Set<StepId>> claimed) {
        for (String host : job.placement().orElseThrow().hostNames()) {
            if (change.state().ledger().view().contains(host)) {
                continue;
            }
            Report lost = Report.lost(host + " has left the cluster", change.now());
            Collection<Step> active = change.state().steps(job.id());
            if (active.stream().noneMatch(step -> isClaimed(claimed, step, host))) {
                change.state()
                        .job(job.id())
                        .filter(current -> current.attempt() == job.attempt())
                        .ifPresent(
                                current ->
                                        ends.stop(
                                                change,
                                                current,
                                                lost.outcome(),
                                                Signals.TERMINATE));
            }
            for (Step step : active) {
                if (!isClaimed(claimed, step, host)) {
                    ends.stepEnded(change, new Input.StepEnded(step.id(), host, lost));
                }
            }
        }
    }

    private static boolean isClaimed(Map<String, Set<StepId>> claimed, Step step, String host) {
        return claimed.getOrDefault(host, Set.of()).contains(step.id());
    }

    private void repeat(Change change, Step step, String host, boolean isClaimed) {
        if (step.state() != State.COMPLETING) {
            Job job = change.state().job(step.id().job()).orElseThrow();
            if (!isClaimed && job.marks().restored()) {
                Report lost =
                        Report.lost(
                                "it ended after the backup was taken; how is not known",
                                change.now());
                ends.stepEnded(change, new Input.StepEnded(step.id(), host, lost));
            } else if (!isClaimed) {
                change.act(new Action.Launch(job, step, host));
            }
        } else if (isClaimed) {
            change.act(new Action.Stop(step, host, Signals.TERMINATE));
        } else {
            ends.stepEnded(change, new Input.StepEnded(step.id(), host, Report.NOTHING));
        }
    }

    private static List<Step> stepsOn(SchedulerState state, String host) {
        return state.jobsOn(host).stream()
                .flatMap(job -> state.steps(job.id()).stream())
                .filter(step -> step.activeHosts().contains(host))
                .toList();
    }

    private static Member.Life lastLife(
            SchedulerState before, String host, Input.AgentConnected agent) {
        return before.roster().member(host).map(Member::life).orElse(agent.life());
    }

    private static boolean hasRebooted(
            SchedulerState before, String host, Input.AgentConnected agent) {
        return !lastLife(before, host, agent).boot().equals(agent.life().boot());
    }

    /** An orderly shutdown signals every process, and their shepherds record that. */
    private static boolean isCutShort(Report report) {
        int status = report.exit().shellStatus();
        return report.lost()
                || status == new Exit(0, Signals.TERMINATE).shellStatus()
                || status == new Exit(0, Signals.KILL).shellStatus();
    }

    /**
     * Without its old spool, a host cannot tell which steps it has run. And unless it has rebooted
     * too they may be running still, so their jobs are not requeued.
     */
    private void failWhatWasLost(
            Change change, SchedulerState before, String host, Input.AgentConnected agent) {
        boolean rebooted = hasRebooted(before, host, agent);
        boolean forgetful = !lastLife(before, host, agent).spool().equals(agent.life().spool());
        if (!rebooted && !forgetful) {
            return;
        }
        String why = host + (rebooted ? " restarted" : " has lost the records of its steps");
        for (Job job : before.jobsOn(host)) {
            List<Step> here =
                    change.state().steps(job.id()).stream()
                            .filter(step -> step.activeHosts().contains(host))
                            .toList();
            List<Step> lost =
                    here.stream()
                            .filter(
                                    step ->
                                            before.step(step.id()).isPresent()
                                                    && (isClaimed(agent.claimed(), step, host)
                                                            ? rebooted
                                                            : forgetful))
                            .toList();
            if (!lost.isEmpty() || (rebooted && here.isEmpty())) {
                hosts.fail(change, job.id(), why, rebooted);
            }
            for (Step step : lost) {
                ends.stepEnded(
                        change,
                        new Input.StepEnded(step.id(), host, Report.lost(why, change.now())));
            }
        }
    }
}
