package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.ObstacleText;
import dev.berth.formats.answer.PlacementText;
import dev.berth.formats.slurm.job.JobNotices;
import dev.berth.formats.slurm.job.SignalNames;
import dev.berth.formats.slurm.step.StepText;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Task;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a foreground command says on standard error as its step waits, starts and ends. */
final class Narration {
    private static final int MAX_FAILURE_LINES = 16;

    private final Caller caller;
    private final ControllerClient controller;
    private final Dialect dialect;
    private final boolean quiet;

    Narration(Caller caller, ControllerClient controller, Dialect dialect, boolean quiet) {
        this.caller = caller;
        this.controller = controller;
        this.dialect = dialect;
        this.quiet = quiet;
    }

    void waiting(StepId id, boolean isStep) {
        if (quiet) {
            return;
        }
        if (dialect == Dialect.BERTH) {
            List<String> reasons = reasons(caller, controller, id, isStep);
            dialect.say(
                    caller,
                    (isStep ? "step " + id.label() : "job " + id.job())
                            + " waits"
                            + (reasons.isEmpty() ? "" : ": " + String.join("; ", reasons)));
            return;
        }
        dialect.say(
                caller,
                isStep
                        ? "Job "
                                + id.job()
                                + " step creation temporarily disabled, retrying (Requested nodes"
                                + " are busy)"
                        : "job " + id.job() + " queued and waiting for resources");
        // Scripts that start jobs get Slurm's words alone, as they do from squeue.
        if (isStep || caller.foreground().isInteractive()) {
            reasons(caller, controller, id, isStep).forEach(line -> dialect.say(caller, line));
        }
    }

    /** Lines that say what a job or a step waits for. */
    static List<String> reasons(
            Caller caller, ControllerClient controller, StepId id, boolean isStep) {
        if (!isStep) {
            return controller
                    .job(id.job())
                    .flatMap(
                            job ->
                                    job.obstacle()
                                            .map(
                                                    obstacle ->
                                                            ObstacleText.line(
                                                                    job,
                                                                    obstacle,
                                                                    caller.timeZone())))
                    .or(
                            () ->
                                    controller
                                            .questions()
                                            .assessBriefly(id.job())
                                            .map(assessment -> new AnswerText(assessment).line()))
                    .stream()
                    .toList();
        }
        List<Step> steps =
                controller
                        .jobs(
                                new JobQuery(
                                        Set.of(id.job()),
                                        Set.of(),
                                        Set.of(),
                                        Optional.empty(),
                                        true))
                        .steps();
        return steps.stream()
                .filter(step -> step.id().equals(id) && step.state() == State.PENDING)
                .flatMap(step -> StepText.holders(step, steps).stream())
                .toList();
    }

    void neverStarted(Job job, StepId id) {
        if (dialect == Dialect.BERTH) {
            dialect.say(
                    caller,
                    (id.equals(job.mainStep()) ? "job " + job.id() : "step " + id.label())
                            + " was cancelled before it started");
        } else {
            dialect.say(
                    caller,
                    id.equals(job.mainStep())
                            ? "Job allocation " + job.id() + " has been revoked"
                            : "error: "
                                    + StepText.unable(
                                            job.id(), "Job/step already completing or completed"));
        }
    }

    void started(Job job, Step step, boolean waited) {
        if (quiet) {
            return;
        }
        if (!step.id().equals(job.mainStep())) {
            if (waited) {
                dialect.say(
                        caller,
                        dialect == Dialect.SRUN
                                ? "Step created for job " + job.id()
                                : "step " + step.id().label() + " has started");
            }
            return;
        }
        if (dialect == Dialect.BERTH) {
            Placement placement = job.placement().orElseThrow();
            dialect.say(
                    caller,
                    "job "
                            + job.id()
                            + " on "
                            + PlacementText.summary(
                                    controller.cluster(placement.hostNames()), placement));
        } else if (waited) {
            dialect.say(caller, "job " + job.id() + " has been allocated resources");
        }
    }

    /** Returns the status to exit with, which is never 0 for a step that was cut short. */
    int ended(JobListing listing) {
        Step step = listing.steps().getFirst();
        Outcome outcome = step.progress().outcome().orElseThrow();
        String host = step.placement().orElseThrow().hosts().getFirst().host();
        if (outcome.state() == State.TIMEOUT
                || outcome.state() == State.PREEMPTED
                || (outcome.state() == State.CANCELLED && !quiet)) {
            LocalDateTime time =
                    LocalDateTime.ofInstant(
                            step.progress().ended().orElseThrow(), caller.timeZone());
            dialect.say(
                    caller,
                    dialect == Dialect.SRUN
                            ? JobNotices.stopped(step.id(), host, outcome.state(), time)
                            : "job "
                                    + step.id().job()
                                    + (outcome.state() == State.TIMEOUT
                                            ? " reached its time limit; ask for more with --time"
                                            : outcome.state() == State.PREEMPTED
                                                    ? " was preempted"
                                                    : " was cancelled"));
        }
        if (!step.report().problem().isEmpty()) {
            dialect.say(caller, "error: " + Texts.printable(step.report().problem()));
        } else if (dialect == Dialect.SRUN
                || (outcome.state() == State.FAILED
                        && (outcome.exit().signal() != 0
                                || step.placement().orElseThrow().taskCount() > 1))) {
            failures(step);
        }
        int status = outcome.exit().shellStatus();
        return status == 0 && outcome.state() != State.COMPLETED
                ? new Exit(0, Signals.TERMINATE).shellStatus()
                : status;
    }

    /** A line for each host and way of failing, as in "n1: tasks 0-3: Killed". */
    private void failures(Step step) {
        List<String> lines = new ArrayList<>();
        for (HostPlacement part : step.placement().orElseThrow().hosts()) {
            Set<Integer> here = part.tasks().stream().map(Task::rank).collect(Collectors.toSet());
            Map<Exit, List<Integer>> ranks = new LinkedHashMap<>();
            for (Report.TaskFailure failure : step.report().failures()) {
                if (here.contains(failure.rank())) {
                    ranks.computeIfAbsent(failure.exit(), _ -> new ArrayList<>())
                            .add(failure.rank());
                }
            }
            ranks.forEach(
                    (exit, tasks) ->
                            lines.add(
                                    "error: "
                                            + part.host()
                                            + (tasks.size() == 1 ? ": task " : ": tasks ")
                                            + ranges(tasks)
                                            + ": "
                                            + (exit.signal() == 0
                                                    ? "Exited with exit code " + exit.code()
                                                    : SignalNames.describe(exit.signal()))));
        }
        lines.stream().limit(MAX_FAILURE_LINES).forEach(line -> dialect.say(caller, line));
    }

    private static String ranges(List<Integer> ranks) {
        return ranks.getLast() <= IdSet.MAX_ID
                ? IdSet.copyOf(ranks).toString()
                : ranks.getFirst() + "...";
    }
}
