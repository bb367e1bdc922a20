package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * When an agent connects: ends what no host will ever report on, then repeats whatever the agent
 * may have missed.
 */
final class Reconciler {
    private final EndManager ends;

    Reconciler(EndManager ends) {
        this.ends = ends;
    }

    Reply reconcile(Change change, Map<String, Set<StepId>> claimed) {
        Set<StepId> before =
                change.state().steps().stream().map(Step::id).collect(Collectors.toSet());
        for (Job job : change.state().jobs()) {
            if (job.placement().isPresent()) {
                failIfHostsLeft(change, job, claimed);
            }
        }
        for (Step listed : change.state().steps()) {
            for (String host : listed.activeHosts()) {
                // Each turn of these loops may stop or end the steps of later turns.
                Optional<Step> step = change.state().step(listed.id());
                if (step.isPresent() && claimed.containsKey(host) && before.contains(listed.id())) {
                    repeat(change, step.get(), host, isClaimed(claimed, step.get(), host));
                }
            }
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
}
