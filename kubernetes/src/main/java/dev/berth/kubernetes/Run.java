package dev.berth.kubernetes;

import com.google.common.collect.Comparators;

import dev.berth.controller.Desk;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Carries one run of one job from its placement to its end, on a virtual thread. It remembers
 * nothing that matters: each turn compares the committed job with what the watches show, so a new
 * controller goes on from wherever the last one stopped.
 */
abstract sealed class Run permits PodRun, BatchRun {
    private static final Logger LOG = LoggerFactory.getLogger(Run.class);
    private static final Duration BETWEEN_TURNS = Duration.ofSeconds(3);
    private static final Duration FIRST_RETRY = Duration.ofMillis(20);
    private static final Duration FIRST_HOLD = Duration.ofMillis(100);
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(30);

    final Parts parts;
    final Desk desk;
    private final StepId id;
    private final Semaphore news = new Semaphore(0);

    Run(Parts parts, StepId id) {
        this.parts = parts;
        this.id = id;
        desk = parts.desk();
    }

    /** Does what is due. Returns the report once nothing of the job runs or holds a device. */
    abstract Optional<Report> turn(Job job, Step step) throws InterruptedException;

    /** The step has ended, by this run's report or otherwise. */
    abstract void finish();

    /** A line for the job's user. */
    abstract void say(String line);

    final void wake() {
        news.release();
    }

    final void run() throws InterruptedException {
        Duration retry = FIRST_RETRY;
        String lastTrouble = "";
        while (true) {
            news.drainPermits();
            SchedulerState state = desk.state();
            Optional<Step> step = state.step(id);
            if (step.isEmpty()) {
                finish();
                return;
            }
            try {
                Optional<Report> report = turn(state.job(id.job()).orElseThrow(), step.get());
                if (report.isPresent()) {
                    step.get()
                            .activeHosts()
                            .forEach(
                                    host ->
                                            desk.send(new Input.StepEnded(id, host, report.get()))
                                                    .join());
                } else {
                    var _ = news.tryAcquire(BETWEEN_TURNS.toMillis(), TimeUnit.MILLISECONDS);
                }
                retry = FIRST_RETRY;
            } catch (RuntimeException failure) {
                boolean isRace =
                        failure instanceof KubernetesClientException refusal
                                && Failures.isRace(refusal);
                if (!isRace
                        && !Thread.currentThread().isInterrupted()
                        && !Failures.words(failure).equals(lastTrouble)) {
                    lastTrouble = Failures.words(failure);
                    LOG.warn(
                            "Job {} is held up: {}",
                            id.job(),
                            lastTrouble,
                            failure instanceof KubernetesClientException ? null : failure);
                }
                Thread.sleep(retry);
                retry = Comparators.min(retry.multipliedBy(2), BETWEEN_TURNS);
            }
        }
    }

    /** Has the job wait again. The scheduler hears first of whatever was in the way. */
    final void withdraw(Job job, Request request, String why) throws InterruptedException {
        LOG.info("Job {} is placed again: {}", job.id(), why);
        // An obstacle that the scheduler cannot see would otherwise have it spin.
        Instant until =
                desk.now()
                        .plus(
                                Comparators.min(
                                        FIRST_HOLD.multipliedBy(
                                                (1L << Math.min(job.attempt(), 10)) - 1),
                                        LONGEST_HOLD));
        while (desk.now().isBefore(until)
                && desk.state()
                        .step(id)
                        .filter(step -> step.state() == State.RUNNING)
                        .isPresent()) {
            Thread.sleep(FIRST_HOLD);
        }
        job.placement().orElseThrow().hostNames().forEach(parts.nodeBook()::useChanged);
        parts.nodeBook().tell();
        desk.send(new Input.Withdraw(id, request, why)).join();
    }

    /** Whether the pod's kubelet has had as long to stop it as a silent host is given. */
    final boolean isGivenUp(Pod pod) {
        return Pods.isOverdue(pod, Setting.HOST_TIMEOUT.in(desk.state().cluster()), desk.now());
    }

    final Report unstopped(Pod pod) {
        return Report.lost(
                Pods.node(pod) + " has not stopped pod " + pod.getMetadata().getName(), desk.now());
    }

    final Report failure(String problem) {
        return new Report(
                List.of(new Report.TaskFailure(0, new Exit(1, 0))),
                Duration.ZERO,
                0,
                problem,
                false,
                false,
                desk.now());
    }
}
