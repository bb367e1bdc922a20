package dev.berth.scheduler;

import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The site's prolog and epilog. Each runs as a hidden step, once on every host of a job, so it is
 * launched once and outlives the daemon as any step does.
 */
final class SiteScripts {
    static final Duration TIME_LIMIT = Duration.ofMinutes(10);

    private static final Streams SILENT =
            new Streams("/dev/null", "/dev/null", "/dev/null", false, false);
    private static final int UMASK = 0b000_010_010;

    private SiteScripts() {}

    /** Returns false if the site has none. */
    static boolean startProlog(Change change, Job job) {
        return start(change, job, Setting.PROLOG, StepId.PROLOG);
    }

    static boolean startEpilog(Change change, Job job) {
        return start(change, job, Setting.EPILOG, StepId.EPILOG);
    }

    private static boolean start(Change change, Job job, Setting<String> script, int number) {
        ClusterView view = change.state().ledger().view();
        String path = script.in(view.cluster());
        if (path.isEmpty()) {
            return false;
        }
        Placement whole = job.placement().orElseThrow();
        List<HostPlacement> parts = new ArrayList<>();
        for (HostPlacement part : whole.hosts()) {
            Resources all = part.resources();
            if (view.contains(part.host())
                    && !change.state().isNode(part.host())
                    && !change.state().roster().hasExpired(part.host())) {
                parts.add(
                        new HostPlacement(
                                part.host(),
                                all,
                                List.of(
                                        new Task(
                                                parts.size(),
                                                all.cpus(),
                                                all.cpus(),
                                                all.deviceNames(),
                                                IdSet.EMPTY))));
            }
        }
        if (parts.isEmpty()) {
            return false;
        }
        StepSpec spec =
                new StepSpec(
                        script.name(),
                        Request.EMPTY,
                        Optional.of(TIME_LIMIT),
                        new Program(List.of(path), "", "", "/", UMASK, SILENT, false),
                        StepSpec.Sharing.OVERLAP);
        StepManager.start(
                change,
                job,
                Step.submitted(job.step(number), spec, change.now()),
                new Placement(parts, whole.partition()));
        return true;
    }

    /**
     * As in Slurm, a host on which one fails is drained. One that was stopped with its job has not
     * failed.
     */
    static void drainIfFailed(Change change, Step step, String host, Report report) {
        boolean stopped =
                step.progress()
                        .outcome()
                        .filter(outcome -> outcome.state() != State.TIMEOUT)
                        .isPresent();
        if (step.id().isSiteScript() && !stopped && !report.lost() && !report.exit().isSuccess()) {
            String how =
                    !report.problem().isEmpty()
                            ? ": " + report.problem()
                            : step.state() == State.COMPLETING
                                    ? ": it ran past " + TIME_LIMIT.toMinutes() + " minutes"
                                    : " with status " + report.exit().shellStatus();
            HealthManager.drain(
                    change,
                    new Input.Drain(
                            List.of(host),
                            Outage.ofHost(
                                    "the "
                                            + step.spec().name()
                                            + " of job "
                                            + step.id().job()
                                            + " failed"
                                            + how)));
        }
    }
}
