package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;

import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the scheduler knows: the jobs and steps that have not ended, and the queue, ledger and
 * timers that follow from them.
 *
 * <p>Immutable and persistent, so a committed state is also a snapshot that any thread may query.
 * Only {@link #apply} makes a changed one, both while running and when loading from the store.
 */
public final class SchedulerState {
    /** When a job's or a step's time runs out. A job's is filed under its main step. */
    record Deadline(Instant time, StepId step) {}

    private static final Comparator<Deadline> EARLIEST_FIRST =
            Comparator.comparing(Deadline::time).thenComparing(Deadline::step);

    private final TreePMap<Long, Job> jobs;
    private final TreePMap<StepId, Step> steps;
    private final WaitingJobs waiting;
    private final Ledger ledger;
    private final TreePSet<Deadline> deadlines;
    private final Health health;
    private final long lastJobId;

    private SchedulerState(
            TreePMap<Long, Job> jobs,
            TreePMap<StepId, Step> steps,
            WaitingJobs waiting,
            Ledger ledger,
            TreePSet<Deadline> deadlines,
            Health health,
            long lastJobId) {
        this.jobs = jobs;
        this.steps = steps;
        this.waiting = waiting;
        this.ledger = ledger;
        this.deadlines = deadlines;
        this.health = health;
        this.lastJobId = lastJobId;
    }

    /** No jobs yet. The next one gets the id after {@code lastJobId}. */
    public static SchedulerState empty(ClusterView cluster, long lastJobId) {
        return new SchedulerState(
                TreePMap.empty(),
                TreePMap.empty(),
                WaitingJobs.NONE,
                Ledger.on(cluster),
                TreePSet.empty(EARLIEST_FIRST),
                Health.of(cluster),
                lastJobId);
    }

    /** The jobs that have not ended, in order of arrival. */
    public Collection<Job> jobs() {
        return jobs.values();
    }

    public Optional<Job> job(long id) {
        return Optional.ofNullable(jobs.get(id));
    }

    /** The steps that have not ended. */
    public Collection<Step> steps() {
        return steps.values();
    }

    public Collection<Step> steps(long job) {
        return steps.subMap(
                        new StepId(job, 0, Integer.MIN_VALUE),
                        new StepId(job + 1, 0, Integer.MIN_VALUE))
                .values();
    }

    public Optional<Step> step(StepId id) {
        return Optional.ofNullable(steps.get(id));
    }

    /** The id of the job at the head of the queue. */
    public Optional<Long> firstWaiting() {
        return Optional.ofNullable(waiting.headAfter(0));
    }

    public Ledger ledger() {
        return ledger;
    }

    /** When the scheduler must next be told that time has passed. */
    public Optional<Instant> nextDeadline() {
        return Stream.concat(
                        firstDeadline().map(Deadline::time).stream(),
                        health.nextToLift().flatMap(Fence::until).stream())
                .min(Comparator.naturalOrder());
    }

    /** Whether an administrator has drained the whole host. */
    public boolean isDrained(String host) {
        return health.fences(host).values().stream().anyMatch(Fence::drainsHost);
    }

    /**
     * The hosts as they last reported themselves, with no claims or fences: what to load stored
     * rows onto.
     */
    public ClusterView described() {
        ClusterView view = ClusterView.empty(ledger.view().cluster());
        for (Map.Entry<String, List<Outage>> host : health.reported().entrySet()) {
            view = view.with(view.host(host.getKey()).withOutages(host.getValue()));
        }
        return view;
    }

    Health health() {
        return health;
    }

    Optional<Deadline> firstDeadline() {
        return deadlines.isEmpty() ? Optional.empty() : Optional.of(deadlines.first());
    }

    WaitingJobs waiting() {
        return waiting;
    }

    long nextJobId() {
        return lastJobId + 1;
    }

    /**
     * The state as a job that is arriving finds it, since the packing policy learns from that job
     * too.
     */
    SchedulerState learn(Request request) {
        return new SchedulerState(
                jobs, steps, waiting, ledger.learn(request), deadlines, health, lastJobId);
    }

    /** A step's event must follow its job's start and come before its job's end. */
    public SchedulerState apply(Event event) {
        return switch (event) {
            case Event.JobChanged(Job job) -> with(job);
            case Event.StepChanged(Step step) -> with(step);
            case Event.OfHost change -> with(change);
        };
    }

    private SchedulerState with(Event.OfHost event) {
        Health changed = health.apply(event);
        Ledger hosts = ledger;
        // A fence may outlive its host's place in the cluster.
        if (ledger.view().contains(event.hostName())) {
            Host host =
                    event instanceof Event.HostReported report
                            ? report.host()
                            : ledger.view().host(event.hostName()).host();
            hosts = ledger.with(host, changed.outages(host));
        }
        return new SchedulerState(jobs, steps, waiting, hosts, deadlines, changed, lastJobId);
    }

    /** With a claim that no event made, for a dry run. */
    SchedulerState with(Claim claim) {
        return new SchedulerState(
                jobs, steps, waiting, ledger.plus(claim), deadlines, health, lastJobId);
    }

    private SchedulerState with(Job job) {
        Job before = jobs.get(job.id());
        WaitingJobs queue =
                before != null && before.state() == State.PENDING ? waiting.minus(before) : waiting;
        Ledger claims = before == null ? ledger.learn(job.spec().request()) : ledger;
        Holder holder = new Holder.OfJob(job.id());
        if (job.state() == State.PENDING) {
            queue = queue.plus(job);
        } else if (job.state().isFinal()) {
            claims = claims.minus(holder);
        } else if (!claims.has(holder)) {
            claims =
                    claims.plus(
                            new Claim(
                                    holder,
                                    job.placement().orElseThrow(),
                                    job.progress().started().orElseThrow(),
                                    job.deadline(),
                                    Optional.empty()));
        }
        return new SchedulerState(
                job.state().isFinal() ? jobs.minus(job.id()) : jobs.plus(job.id(), job),
                steps,
                queue,
                claims,
                timed(job.deadline(), job.mainStep(), job.state()),
                health,
                Math.max(lastJobId, job.id()));
    }

    private SchedulerState with(Step step) {
        Ledger claims = ledger;
        Holder holder = new Holder.OfStep(step.id());
        if (step.state().isFinal()) {
            claims = claims.minus(holder);
        } else if (step.placement().isPresent()
                && step.spec().sharing().books()
                && !claims.has(holder)) {
            claims =
                    claims.plus(
                            new Claim(
                                    holder,
                                    step.placement().get(),
                                    step.progress().started().orElseThrow(),
                                    step.deadline(),
                                    Optional.of(new Holder.OfJob(step.id().job()))));
        }
        return new SchedulerState(
                jobs,
                step.state().isFinal() ? steps.minus(step.id()) : steps.plus(step.id(), step),
                waiting,
                claims,
                timed(step.deadline(), step.id(), step.state()),
                health,
                lastJobId);
    }

    private TreePSet<Deadline> timed(Optional<Instant> time, StepId step, State state) {
        if (time.isEmpty()) {
            return deadlines;
        }
        Deadline deadline = new Deadline(time.get(), step);
        return state == State.RUNNING ? deadlines.plus(deadline) : deadlines.minus(deadline);
    }
}
