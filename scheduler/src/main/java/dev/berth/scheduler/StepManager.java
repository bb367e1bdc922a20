package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.ledger.Holder;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A step's life: its place within the job, its launch, and the gathering of its hosts' reports. */
final class StepManager {
    private final Allocator allocator;

    StepManager(Allocator allocator) {
        this.allocator = allocator;
    }

    /**
     * The main step books nothing, so that it can start other steps. The job's time limit is its
     * own.
     */
    void startMain(Change change, Job job) {
        Program program = job.spec().program();
        if (program.isHolding()) {
            return;
        }
        StepSpec spec =
                new StepSpec(
                        program.isBatch() ? "batch" : job.spec().name(),
                        Request.EMPTY,
                        Optional.empty(),
                        program,
                        StepSpec.Sharing.OVERLAP);
        Placement placement = job.placement().orElseThrow();
        start(
                change,
                job,
                Step.submitted(job.mainStep(), spec, change.now()),
                program.isBatch() ? StepLayout.forScript(placement) : StepLayout.forCommand(job));
    }

    Reply submit(Change change, long jobId, StepSpec spec) {
        Job job = change.state().job(jobId).orElse(null);
        if (job == null
                || job.state() != State.RUNNING
                || change.state().step(job.step(StepId.PROLOG)).isPresent()) {
            return new Reply.NotActive();
        }
        if (change.state().isNode(job.placement().orElseThrow().hosts().getFirst().host())) {
            return new Reply.Refused(
                    Refusal.NOT_FOR_KUBERNETES,
                    "a job on Kubernetes has no steps; to get into its pods, use kubectl exec");
        }
        Optional<Placement> placement = place(change.state(), job, spec);
        if (placement.isEmpty()) {
            ClusterView whole = change.state().ledger().whole(new Holder.OfJob(jobId));
            Request request = StepRequests.of(job, spec, whole);
            boolean fitsOnceEmpty = StepLayout.isWholeJob(spec) && hasAllHosts(whole, job);
            if (!fitsOnceEmpty && allocator.isHopeless(whole, request)) {
                return new Reply.Unplaceable(whole, request);
            }
        }
        Step step = Step.submitted(job.step(job.stepCount()), spec, change.now());
        Job counted = change.save(job.withAnotherStep());
        return new Reply.StepAccepted(
                placement.isPresent()
                        ? start(change, counted, step, placement.get())
                        : change.save(step));
    }

    void startWaiting(Change change, Job job) {
        Set<List<Object>> blocked = new HashSet<>();
        for (Step step : change.state().steps(job.id())) {
            List<Object> shape = List.of(step.spec().request().shape(), step.spec().sharing());
            if (step.state() != State.PENDING || blocked.contains(shape)) {
                continue;
            }
            Optional<Placement> placement = Optional.empty();
            try {
                placement = place(change.state(), job, step.spec());
            } catch (RuntimeException fault) {
                // The end that made room must be recorded all the same.
                change.fault(
                        new IllegalStateException(
                                "step " + step.id().label() + " stays queued", fault));
            }
            placement.ifPresentOrElse(
                    given -> start(change, job, step, given), () -> blocked.add(shape));
        }
    }

    private Optional<Placement> place(SchedulerState state, Job job, StepSpec spec) {
        Holder parent = new Holder.OfJob(job.id());
        ClusterView view =
                spec.sharing().books() ? state.ledger().view(parent) : state.ledger().whole(parent);
        if (StepLayout.isWholeJob(spec) && hasAllHosts(view, job)) {
            return view.hosts().stream().allMatch(host -> host.taken().isEmpty())
                    ? Optional.of(StepLayout.forWholeJob(job, spec.sharing()))
                    : Optional.empty();
        }
        Request request = StepRequests.of(job, spec, view);
        if (spec.sharing() == StepSpec.Sharing.EXTERNAL) {
            return allocator
                    .allocate(view, request)
                    .map(Placement::hostNames)
                    .map(
                            hosts ->
                                    StepLayout.unbounded(
                                            job.placement().orElseThrow(),
                                            hosts,
                                            StepRequests.externalTasks(job, spec, hosts.size())));
        }
        return onIdleHosts(view, spec, request)
                .or(() -> StepThreads.allocate(allocator, view, request))
                .map(placement -> StepLayout.widen(job, spec, request, placement));
    }

    /**
     * As in Slurm, steps that each ask for some of the job's hosts get hosts of their own while
     * there are any.
     */
    private Optional<Placement> onIdleHosts(ClusterView view, StepSpec spec, Request request) {
        if (spec.request().all(Requirement.HostCount.class).stream()
                .noneMatch(hosts -> hosts.min() == hosts.max())) {
            return Optional.empty();
        }
        ClusterView idle = view;
        for (HostView host : view.hosts()) {
            idle =
                    host.taken().isEmpty()
                            ? idle
                            : idle.with(host.withOutages(List.of(Outage.ofHost("it has a step"))));
        }
        return StepThreads.allocate(allocator, idle, request);
    }

    private static boolean hasAllHosts(ClusterView view, Job job) {
        return view.hosts().size() == job.placement().orElseThrow().hosts().size();
    }

    static Step start(Change change, Job job, Step waiting, Placement placement) {
        Step step = change.save(waiting.start(placement, change.now()));
        step.activeHosts().forEach(host -> change.act(new Action.Launch(job, step, host)));
        return step;
    }

    void stopAll(Change change, Job job, Outcome outcome, int signal) {
        change.state().steps(job.id()).forEach(step -> stop(change, step, outcome, signal));
    }

    void stop(Change change, Step step, Outcome outcome, int signal) {
        if (step.state() == State.PENDING) {
            change.save(step.with(step.progress().end(outcome, change.now())));
        } else if (step.state() == State.RUNNING || signal == Signals.KILL) {
            Step stopping =
                    step.state() == State.RUNNING
                            ? change.save(step.with(step.progress().settle(outcome)))
                            : step;
            stopping.activeHosts()
                    .forEach(host -> change.act(new Action.Stop(stopping, host, signal)));
        }
    }

    Reply signal(Change change, long job, Input.Signal signal) {
        boolean running =
                change.state().steps(job).stream()
                        .filter(
                                step ->
                                        signal.step().orElse(step.id().number())
                                                == step.id().number())
                        .anyMatch(step -> step.state() != State.PENDING);
        if (!running) {
            return new Reply.NotActive();
        }
        for (Step step : change.state().steps(job)) {
            boolean isScript = step.id().number() == StepId.BATCH;
            boolean reached =
                    signal.step().isPresent()
                            ? signal.step().getAsInt() == step.id().number()
                            : switch (signal.reach()) {
                                case STEPS -> !isScript;
                                case SCRIPT -> isScript;
                                case EVERYTHING -> true;
                            };
            if (reached && !step.id().isSiteScript()) {
                boolean toDescendants = isScript && signal.reach() == Input.Reach.EVERYTHING;
                step.activeHosts()
                        .forEach(
                                host ->
                                        change.act(
                                                new Action.Signal(
                                                        step,
                                                        host,
                                                        signal.signal(),
                                                        toDescendants)));
            }
        }
        return new Reply.Done();
    }

    /** Takes one host's report, and returns the step as it then stands. */
    Step endedOn(Change change, Job job, Step active, String host, Report part) {
        // Tasks that never started did not finish in time, whenever the other hosts' did.
        Step step =
                active.endedOn(
                        host,
                        part.equals(Report.NOTHING)
                                ? new Report(
                                        List.of(), Duration.ZERO, 0, "", false, false, change.now())
                                : part);
        Report report = step.report();
        if (!step.activeHosts().isEmpty()) {
            change.save(step);
            boolean broken = part.lost() || !part.problem().isEmpty();
            if (broken || (step.spec().program().stopOnFailure() && !part.exit().isSuccess())) {
                stop(change, step, report.outcome(), Signals.TERMINATE);
            }
            return step;
        }
        // The host's own time is the true one if the daemon was away, but its clock may be wrong.
        Instant started = step.progress().started().orElseThrow();
        boolean believable =
                !report.ended().isBefore(started) && !report.ended().isAfter(change.now());
        Instant ended = believable ? report.ended() : change.now();
        // A daemon that comes back may see a limit pass before it hears of an earlier end.
        boolean inTime =
                report.exit().signal() == 0
                        && !report.lost()
                        && ended.isBefore(job.deadline().orElse(Instant.MAX))
                        && ended.isBefore(step.deadline().orElse(Instant.MAX));
        Outcome outcome =
                step.progress()
                        .outcome()
                        .filter(settled -> !(inTime && settled.state() == State.TIMEOUT))
                        .orElse(report.outcome());
        return change.save(step.with(step.progress().end(outcome.withExit(report.exit()), ended)));
    }
}
