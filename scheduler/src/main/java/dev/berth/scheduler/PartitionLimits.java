package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.scheduler.job.JobSpec;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies the partitions' limits and default times to a job, which may name several of them. */
final class PartitionLimits {
    private PartitionLimits() {}

    /**
     * Why the job is refused, if none of its partitions takes it. The most generous one answers.
     */
    static Optional<Reply.Refused> refusal(Cluster cluster, JobSpec spec) {
        List<Partition> partitions = partitions(cluster, spec.request());
        if (partitions.stream().anyMatch(partition -> refusal(partition, spec).isEmpty())) {
            return Optional.empty();
        }
        return partitions.stream()
                .max(
                        Comparator.comparing(
                                partition ->
                                        partition
                                                .maxTime()
                                                .orElse(ChronoUnit.FOREVER.getDuration())))
                .flatMap(partition -> refusal(partition, spec));
    }

    private static Optional<Reply.Refused> refusal(Partition partition, JobSpec spec) {
        Partition.Limits limits = partition.limits();
        if (limits.closed()) {
            return refused(Refusal.PARTITION_CLOSED, partition, "takes no new jobs");
        }
        for (HostCount hosts : spec.request().all(HostCount.class)) {
            if (hosts.min() > limits.maxHosts()) {
                return refused(
                        Refusal.HOST_COUNT, partition, "allows up to --nodes=" + limits.maxHosts());
            }
        }
        long mostHosts =
                spec.request().all(HostCount.class).stream()
                        .mapToLong(HostCount::max)
                        .min()
                        .orElse(spec.request().count(Quantity.TASKS).orElse(1));
        if (mostHosts < limits.minHosts()) {
            return refused(
                    Refusal.HOST_COUNT, partition, "needs at least --nodes=" + limits.minHosts());
        }
        // No size at all asks for all of a host's memory.
        long memory = spec.request().count(Quantity.MEMORY_PER_HOST).orElse(1);
        if (limits.maxMemoryMib() > 0 && (memory == 0 || memory > limits.maxMemoryMib())) {
            return refused(
                    Refusal.MEMORY_LIMIT,
                    partition,
                    "allows up to --mem=" + limits.maxMemoryMib() + "M");
        }
        return spec.timeLimit().flatMap(limit -> overTime(partition, limit));
    }

    static Optional<Reply.Refused> overTime(Partition partition, Duration limit) {
        return partition
                .maxTime()
                .filter(most -> limit.compareTo(most) > 0)
                .flatMap(
                        most ->
                                refused(
                                        Refusal.TIME_LIMIT,
                                        partition,
                                        "allows up to --time=" + clock(most)));
    }

    /** As --time takes it. */
    static String clock(Duration time) {
        return (time.toDays() > 0 ? time.toDays() + "-" : "")
                + String.format(
                        Locale.ROOT,
                        "%02d:%02d:%02d",
                        time.toHoursPart(),
                        time.toMinutesPart(),
                        time.toSecondsPart());
    }

    private static Optional<Reply.Refused> refused(
            Refusal refusal, Partition partition, String why) {
        return Optional.of(new Reply.Refused(refusal, "partition " + partition.name() + " " + why));
    }

    /**
     * The job as it is queued: kept to the partitions that take it. With a choice of several, a
     * default time has to wait until it starts.
     */
    static JobSpec admitted(Cluster cluster, JobSpec spec) {
        List<Partition> partitions = partitions(cluster, spec.request());
        List<String> allowed =
                partitions.stream()
                        .filter(partition -> refusal(partition, spec).isEmpty())
                        .map(Partition::name)
                        .toList();
        if (allowed.size() == partitions.size() || allowed.isEmpty()) {
            return partitions.size() == 1 ? in(partitions.getFirst(), spec) : spec;
        }
        List<Clause> clauses = new ArrayList<>(spec.request().clauses());
        clauses.removeIf(clause -> clause.requirement().subject() == Names.Selector.PARTITIONS);
        clauses.add(new Clause(new Names(Names.Selector.PARTITIONS, allowed), Origin.user("")));
        return spec.withRequest(new Request(clauses));
    }

    /** The job with the partition's time, unless it has its own. */
    static JobSpec in(Partition partition, JobSpec spec) {
        return spec.timeLimit().isPresent()
                ? spec
                : spec.withTimeLimit(
                        Stream.concat(
                                        partition.defaultTime().stream(),
                                        partition.maxTime().stream())
                                .min(Comparator.naturalOrder()));
    }

    /** None if a name is unknown, which is for the placer to refuse. */
    static List<Partition> partitions(Cluster cluster, Request request) {
        List<String> named = request.names(Names.Selector.PARTITIONS);
        if (named.isEmpty()) {
            named = cluster.settings().defaults().added().names(Names.Selector.PARTITIONS);
        }
        if (named.isEmpty()) {
            return cluster.defaultPartition().stream().toList();
        }
        List<Partition> known =
                named.stream().flatMap(name -> cluster.partition(name).stream()).toList();
        return known.size() == named.size() ? known : List.of();
    }
}
