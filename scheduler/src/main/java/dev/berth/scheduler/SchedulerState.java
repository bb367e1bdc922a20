package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.ledger.Ledger;
import dev.berth.scheduler.policy.Account;

import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that the scheduler knows: the jobs and steps that have not ended, and the queue, ledger and
 * timers that follow from them.
 *
 * <p>Immutable and persistent, so a committed state is also a snapshot that any thread may query.
 * Only {@link #apply} makes a changed one, both while running and when loading from the store.
 */
public final class SchedulerState {
    /** The packing policy has long forgotten any before these. */
    private static final int REMEMBERED_ARRIVALS = 50_000;

    private final Queue queue;
    private final TreePMap<StepId, Step> steps;
    private final Ledger ledger;
    private final Timers timers;
    private final Health health;
    private final Roster roster;
    private final Leases leases;
    private final Policy policy;

    /** Shared with the states that differ only in waiting jobs, and in what those have taught. */
    private final KnownPlans knownPlans;

    private SchedulerState(
            Queue queue,
            TreePMap<StepId, Step> steps,
            Ledger ledger,
            Timers timers,
            Health health,
            Roster roster,
            Leases leases,
            Policy policy) {
        this(queue, steps, ledger, timers, health, roster, leases, policy, new KnownPlans());
    }

    private SchedulerState(
            Queue queue,
            TreePMap<StepId, Step> steps,
            Ledger ledger,
            Timers timers,
            Health health,
            Roster roster,
            Leases leases,
            Policy policy,
            KnownPlans knownPlans) {
        this.knownPlans = knownPlans;
        this.queue = queue;
        this.steps = steps;
        this.ledger = ledger;
        this.timers = timers;
        this.health = health;
        this.roster = roster;
        this.leases = leases;
        this.policy = policy;
    }

    /**
     * No jobs yet. The next one gets the id after {@code lastJobId}, or the site's first if that is
     * higher.
     */
    public static SchedulerState empty(ClusterView cluster, long lastJobId) {
        return new SchedulerState(
                Queue.after(Math.max(lastJobId, Setting.FIRST_JOB_ID.in(cluster.cluster()) - 1)),
                TreePMap.empty(),
                Ledger.on(cluster),
                Timers.NONE,
                Health.of(cluster),
                Roster.of(cluster),
                Leases.after(0),
                Policy.NONE);
    }

    /** For loading: the next lease gets the id after this one. */
    public SchedulerState afterLease(long lastLeaseId) {
        return new SchedulerState(
                queue, steps, ledger, timers, health, roster, Leases.after(lastLeaseId), policy);
    }

    public Cluster cluster() {
        return ledger.view().cluster();
    }

    public Policy policy() {
        return policy;
    }

    /** The leases that have not ended, by name. */
    public Collection<Lease> leases() {
        return leases.byName().values();
    }

    public Optional<Lease> lease(String name) {
        return Optional.ofNullable(leases.byName().get(name));
    }

    /** The jobs that wait or run in a lease. */
    public List<Job> jobsIn(String lease) {
        return queue.inLease().getOrDefault(lease, TreePSet.empty()).stream()
                .map(id -> job(id).orElseThrow())
                .toList();
    }

    boolean isActive(String lease) {
        return lease(lease).filter(found -> found.phase() == Lease.Phase.ACTIVE).isPresent();
    }

    Ledger inside(String lease) {
        return ledger.inside(
                new Holder.OfLease(lease), lease(lease).orElseThrow().spec().maintenance());
    }

    /**
     * Where jobs wait that could start: the cluster itself, which has no name, and the active
     * leases.
     */
    List<String> scopes() {
        return queue.waiting().keySet().stream()
                .filter(scope -> scope.isEmpty() || isActive(scope))
                .toList();
    }

    Stream<Account> waitingAccounts() {
        return waiting("").lines().keySet().stream().map(WaitingJobs.Payer::account);
    }

    List<Lease> restlessLeases() {
        return leases.restless().values().stream().map(name -> lease(name).orElseThrow()).toList();
    }

    Optional<Lease> dueLease(Instant now) {
        return leases.first()
                .filter(due -> !due.time().isAfter(now))
                .flatMap(due -> lease(due.name()));
    }

    long nextLeaseId() {
        return leases.lastId() + 1;
    }

    /** Whose a job's or a lease's claim is. Maintenance is nobody's. */
    Optional<Account> account(Holder holder) {
        return switch (holder) {
            case Holder.OfJob(long job) -> job(job).map(Account::of);
            case Holder.OfLease(String name) ->
                    lease(name).filter(lease -> !lease.spec().maintenance()).map(Account::of);
            case Holder.OfStep _, Holder.OfPlan _, Holder.OfDryRun _ -> Optional.empty();
        };
    }

    /** The jobs that have not ended, in order of id. */
    public Collection<Job> jobs() {
        return queue.jobs().values();
    }

    public Collection<Job> jobsAfter(long id) {
        return queue.jobs().tailMap(id, false).values();
    }

    /** The records that hold any of the target's jobs. */
    public List<Job> jobs(JobTarget target) {
        return queue.jobs(target);
    }

    Backlog backlog(long uid) {
        return queue.backlogs().getOrDefault(uid, Backlog.NONE);
    }

    public Optional<Job> job(long id) {
        return Optional.ofNullable(queue.jobs().get(id));
    }

    /** Whether any element of the array has not ended. */
    public boolean isActiveArray(long id) {
        return !queue.arrays().of(id).isEmpty();
    }

    /** Whether as many of the array's elements run as may. */
    public boolean isThrottled(long array) {
        return queue.arrays().of(array).isFull();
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

    public Ledger ledger() {
        return ledger;
    }

    /** When the scheduler must next be told that time has passed. */
    public Optional<Instant> nextDeadline() {
        return Stream.of(
                        timers.first().map(Timers.Timer::time),
                        health.nextToLift().flatMap(Fence::until),
                        leases.first().map(Leases.Due::time))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    /** Whether an administrator has drained the whole host. */
    public boolean isDrained(String host) {
        return health.fences(host).values().stream().anyMatch(Fence::drainsHost);
    }

    /** The hosts that the controller was started with: what to load stored rows onto. */
    public ClusterView described() {
        return roster.described();
    }

    /**
     * This state, just loaded, with what an earlier one had heard from the hosts, which is not
     * stored.
     */
    public SchedulerState withNewsOf(SchedulerState earlier) {
        SchedulerState state = this;
        for (Event event : HostEvents.unstored(earlier, this)) {
            state = state.apply(event);
        }
        return state;
    }

    /** The hosts whose agents have been here. */
    public Collection<Member> members() {
        return roster.members().values();
    }

    /** Whether the host is one of the {@link Nodes}. */
    public boolean isNode(String host) {
        return roster.isNode(host);
    }

    /**
     * False if an agent has the name: it is then the same machine, and would be given out twice.
     */
    public boolean mayBeNode(String host) {
        return isNode(host) || !ledger.view().contains(host);
    }

    /** The steps that a host must end before it takes jobs again. */
    public Set<StepId> strays(String host) {
        return roster.absences().get(host) instanceof Absence.Clearing clearing
                ? clearing.strays()
                : Set.of();
    }

    /** The jobs that hold anything on a host. */
    List<Job> jobsOn(String host) {
        return ledger.jobsOn(host).keySet().stream().map(id -> job(id).orElseThrow()).toList();
    }

    KnownPlans knownPlans() {
        return knownPlans;
    }

    Roster roster() {
        return roster;
    }

    Health health() {
        return health;
    }

    Timers timers() {
        return timers;
    }

    WaitingJobs waiting(String scope) {
        return queue.waiting().getOrDefault(scope, WaitingJobs.NONE);
    }

    ActiveArrays arrays() {
        return queue.arrays();
    }

    Dependents dependents() {
        return queue.dependents();
    }

    long nextJobId() {
        return queue.lastJobId() + 1;
    }

    /**
     * The state as a job that is arriving finds it, since the packing policy learns from that job
     * too.
     */
    SchedulerState learn(Request request) {
        return new SchedulerState(
                queue,
                steps,
                ledger.learn(request),
                timers,
                health,
                roster,
                leases,
                policy,
                knownPlans);
    }

    /** With a claim that no event made, for a dry run. */
    SchedulerState with(Claim claim) {
        return with(ledger.plus(claim));
    }

    /** As if the claim had been released, to see what would then fit. */
    SchedulerState without(Holder holder) {
        return with(ledger.minus(holder));
    }

    private SchedulerState with(Ledger claims) {
        return new SchedulerState(queue, steps, claims, timers, health, roster, leases, policy);
    }

    /** A step's event must follow its job's start and come before its job's end. */
    public SchedulerState apply(Event event) {
        return switch (event) {
            case Event.JobChanged(Job job) -> with(job);
            case Event.StepChanged(Step step) -> with(step);
            case Event.LeaseChanged(Lease lease) -> with(lease);
            case Event.OfPolicy change ->
                    new SchedulerState(
                            queue,
                            steps,
                            ledger,
                            timers,
                            health,
                            roster,
                            leases,
                            policy.apply(change));
            case Event.OfHost change -> with(change);
        };
    }

    private SchedulerState with(Event.OfHost event) {
        Health changed = health.apply(event);
        Roster listed = roster.apply(event);
        Ledger hosts =
                HostEvents.apply(
                        event,
                        roster.isReshapedBy(event)
                                ? ledger.withCluster(listed.cluster(ledger.view()))
                                : ledger,
                        changed,
                        listed);
        return new SchedulerState(queue, steps, hosts, timers, changed, listed, leases, policy);
    }

    private SchedulerState with(Job job) {
        Job before = queue.jobs().get(job.id());
        Ledger learnt =
                before == null && !job.state().isFinal()
                        ? ledger.learn(job.spec().request())
                        : ledger;
        if (job.state() == State.PENDING && (before == null || before.state() == State.PENDING)) {
            return new SchedulerState(
                    queue.with(job),
                    steps,
                    learnt,
                    timers.replace(before, job),
                    health,
                    roster,
                    leases,
                    policy,
                    knownPlans);
        }
        return with(
                queue.with(job),
                steps,
                new Holdings(learnt, policy).with(before, job),
                timers.replace(before, job),
                leases);
    }

    /**
     * For loading: as if each job had been applied in turn, but many times faster. This state must
     * have no jobs yet, and those given must be in order of id and not have ended.
     */
    public SchedulerState withJobs(Iterator<Job> loaded) {
        if (!queue.jobs().isEmpty()) {
            throw new IllegalStateException("the state has jobs already");
        }

        Queue.Builder jobs = new Queue.Builder();
        Deque<Request> arrivals = new ArrayDeque<>();
        Holdings holdings = holdings();
        Timers due = timers;
        while (loaded.hasNext()) {
            Job job = loaded.next();
            jobs.add(job);
            arrivals.add(job.spec().request());
            if (arrivals.size() > REMEMBERED_ARRIVALS) {
                arrivals.remove();
            }
            holdings = job.state() == State.PENDING ? holdings : holdings.with(null, job);
            due = due.replace(null, job);
        }
        for (Request request : arrivals) {
            holdings = holdings.with(holdings.ledger().learn(request));
        }
        return with(jobs.build(queue.lastJobId()), steps, holdings, due, leases);
    }

    private SchedulerState with(Lease lease) {
        return with(queue, steps, holdings().with(lease), timers, leases.with(lease, cluster()));
    }

    private SchedulerState with(Step step) {
        return with(
                queue,
                step.state().isFinal() ? steps.minus(step.id()) : steps.plus(step.id(), step),
                holdings().with(step),
                timers.with(step),
                leases);
    }

    private Holdings holdings() {
        return new Holdings(ledger, policy);
    }

    private SchedulerState with(
            Queue queue,
            TreePMap<StepId, Step> steps,
            Holdings holdings,
            Timers timers,
            Leases leases) {
        return new SchedulerState(
                queue, steps, holdings.ledger(), timers, health, roster, leases, holdings.policy());
    }
}
