package dev.berth.formats.slurm.report;

import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.slurm.job.DependencyText;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A job, as squeue and sacct see it.
 *
 * @param partition the one that it runs in, or all that it waits in
 * @param explanation Berth's own words on why it waits; empty to show Slurm's word alone
 * @param narrowed whether its array elements were picked from those of the record
 */
public record JobRow(
        Job job, ReportContext context, String partition, String explanation, boolean narrowed) {
    /** Elements go with their array, by index. */
    public static final Comparator<JobRow> BY_ID =
            Comparator.<JobRow>comparingLong(row -> row.job.family())
                    .thenComparingInt(
                            row ->
                                    row.job.part().isPresent()
                                            ? row.job.part().get().indices().first()
                                            : 0);

    public static JobRow of(Job job, ReportContext context) {
        List<String> named = job.spec().request().names(Requirement.Names.Selector.PARTITIONS);
        String partition =
                job.placement().isPresent()
                        ? job.placement().get().partition()
                        : String.join(",", named);
        return new JobRow(
                job,
                context,
                partition.isEmpty() ? context.defaultPartition() : partition,
                "",
                false);
    }

    public JobRow explained(String why) {
        return new JobRow(job, context, partition, why, narrowed);
    }

    /** Those of its elements that are among these. */
    public Optional<JobRow> only(Indices wanted) {
        return job.part()
                .map(part -> wanted.intersection(part.indices()))
                .filter(indices -> !indices.isEmpty())
                .map(this::with);
    }

    /** A row for each element, made only as it is read. */
    public static Iterable<JobRow> unfolded(List<JobRow> rows) {
        return () ->
                new Iterator<>() {
                    private final Iterator<JobRow> records = rows.iterator();
                    private Iterator<JobRow> elements = Collections.emptyIterator();

                    @Override
                    public boolean hasNext() {
                        return elements.hasNext() || records.hasNext();
                    }

                    @Override
                    public JobRow next() {
                        if (!elements.hasNext()) {
                            elements = records.next().elements();
                        }
                        return elements.next();
                    }
                };
    }

    private Iterator<JobRow> elements() {
        return job.part().isEmpty()
                ? List.of(this).iterator()
                : IntStream.of(job.part().get().indices().stream().toArray())
                        .mapToObj(index -> with(Indices.of(index)))
                        .iterator();
    }

    private JobRow with(Indices indices) {
        return new JobRow(
                job.withElements(job.id(), indices), context, partition, explanation, true);
    }

    /** {@code 12}, {@code 12_3} or {@code 12_[4-99%4]}. */
    String id() {
        if (job.part().isEmpty()) {
            return Long.toString(job.id());
        }
        return job.family() + (isFolded() ? "_[" + indices() + "]" : "_" + indices());
    }

    /** As in Slurm, the array's own record stays in brackets until its last element starts. */
    boolean isFolded() {
        return job.part().isPresent()
                && (!job.part().get().isOne()
                        || (!narrowed
                                && job.id() == job.family()
                                && job.placement().isEmpty()
                                && job.attempt() == 0));
    }

    String indices() {
        return job.part()
                .map(
                        part ->
                                ArrayText.print(
                                        part.indices(), isFolded() && !narrowed ? throttle() : 0))
                .orElse("N/A");
    }

    int throttle() {
        return job.spec().array().map(JobArray::throttle).orElse(0);
    }

    public SlurmState state() {
        return SlurmState.of(job.state());
    }

    /** Whether it runs or waits in any of these. */
    public boolean isIn(Set<String> partitions) {
        return !Collections.disjoint(partitions, Arrays.asList(partition.split(",", -1)));
    }

    /** Whether it was given any of these. */
    public boolean isOn(Set<String> hosts) {
        return job.placement().isPresent()
                && !Collections.disjoint(hosts, job.placement().get().hostNames());
    }

    Request request() {
        return job.spec().request();
    }

    Asked asked() {
        return new Asked(request());
    }

    Amounts amounts() {
        return job.placement().map(Amounts::of).orElseGet(() -> Amounts.of(request()));
    }

    long hostCount() {
        return job.placement().isPresent()
                ? job.placement().get().hosts().size()
                : Amounts.hosts(request());
    }

    /** As in Slurm, 0 means held. */
    long priority() {
        return job.spec().conditions().held() ? 0 : Math.clamp(rank(), 1, 0xfffffffeL);
    }

    /** Keeps the order of jobs that are nice enough to fall below 1. */
    long rank() {
        return job.spec().conditions().held() ? Long.MIN_VALUE : context.outlook().priority(job);
    }

    /** Of a record's waiting elements, the plan is the first one's. */
    Optional<Claim> plan() {
        return competes() ? context.outlook().plan(job) : Optional.empty();
    }

    String plannedHosts() {
        return hostList(plan().map(Claim::placement));
    }

    Duration elapsed() {
        return job.progress().elapsed(context.now());
    }

    /** Slurm shows the signal that stopped a job on its steps alone. */
    Exit exit() {
        return switch (job.state()) {
            case COMPLETED, FAILED, HOST_FAILED, OUT_OF_MEMORY -> job.progress().exit();
            case PENDING, RUNNING, COMPLETING, CANCELLED, TIMEOUT, DEADLINE, REQUEUED, PREEMPTED ->
                    Exit.SUCCESS;
        };
    }

    String reason() {
        return switch (job.state()) {
            case PENDING ->
                    obstacle()
                            .map(this::word)
                            .or(() -> context.outlook().reason(job))
                            .orElse(job.id() == context.firstWaiting() ? "Resources" : "Priority");
            case FAILED -> exit().signal() == 0 ? "NonZeroExitCode" : "JobLaunchFailure";
            case TIMEOUT -> "TimeLimit";
            case OUT_OF_MEMORY -> "OutOfMemory";
            case HOST_FAILED -> "NodeDown";
            case DEADLINE -> "DeadLine";
            case RUNNING, COMPLETING, COMPLETED, CANCELLED, REQUEUED, PREEMPTED -> "None";
        };
    }

    private Optional<Obstacle> obstacle() {
        boolean throttled = context.throttled().contains(job.family());
        return job.obstacle()
                .or(() -> throttled ? Optional.of(Obstacle.THROTTLE) : Optional.empty());
    }

    private String word(Obstacle obstacle) {
        return switch (obstacle) {
            case HELD ->
                    job.spec().conditions().heldByAdministrator() ? "JobHeldAdmin" : "JobHeldUser";
            case DEPENDENCY_NEVER_MET -> "DependencyNeverSatisfied";
            case DEPENDENCY -> "Dependency";
            case BEGIN_TIME -> "BeginTime";
            case THROTTLE -> "JobArrayTaskLimit";
        };
    }

    /** Whether only hardware, or jobs ahead of it, keep it waiting. */
    public boolean competes() {
        return job.state() == State.PENDING && obstacle().isEmpty();
    }

    String dependencies() {
        return DependencyText.print(job.spec().conditions().dependencies());
    }

    boolean isRequeueable() {
        return job.spec().conditions().requeueable();
    }

    Optional<Instant> eligible() {
        return job.obstacle().isPresent() ? awaitedBegin() : job.eligible();
    }

    /** When it started, or will be let to. */
    Optional<Instant> start() {
        return job.progress().started().or(this::awaitedBegin).or(() -> plan().map(Claim::start));
    }

    private Optional<Instant> awaitedBegin() {
        return job.spec()
                .conditions()
                .begin()
                .filter(_ -> job.obstacle().equals(Optional.of(Obstacle.BEGIN_TIME)));
    }

    /** When it ended, or will have to. */
    Optional<Instant> end() {
        return job.progress()
                .ended()
                .or(job::end)
                .or(() -> plan().flatMap(Claim::end).map(end -> end.minus(Claim.CLEARING)));
    }

    Optional<String> firstHost() {
        return job.placement().map(given -> given.hosts().getFirst().host());
    }

    String command() {
        return String.join(" ", job.spec().program().arguments());
    }

    String inputFile() {
        return file(job.spec().program().streams().input());
    }

    String outputFile() {
        return file(job.spec().program().streams().output());
    }

    String errorFile() {
        String pattern = job.spec().program().streams().error();
        return pattern.isEmpty() ? outputFile() : file(pattern);
    }

    private String file(String pattern) {
        return pattern.isEmpty() ? "" : FilePatterns.foreseen(pattern, job);
    }

    static String hostList(Optional<Placement> placement) {
        if (placement.isEmpty()) {
            return "";
        }
        List<HostPlacement> hosts = placement.get().hosts();
        return hosts.size() == 1
                ? hosts.getFirst().host()
                : HostLists.compress(placement.get().hostNames());
    }
}
