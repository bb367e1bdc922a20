package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.scheduler.job.JobSpec;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies the partitions' default and longest times to a job, which may name several of them. */
final class PartitionTimes {
    private PartitionTimes() {}

    /** Why the job is refused, if none of its partitions allows its time. */
    static Optional<Reply> refusal(Cluster cluster, JobSpec spec) {
        List<Partition> partitions = partitions(cluster, spec.request());
        if (partitions.stream().anyMatch(partition -> allows(partition, spec))) {
            return Optional.empty();
        }
        return partitions.stream()
                .max(Comparator.comparing(partition -> partition.maxTime().orElseThrow()))
                .map(
                        longest ->
                                new Reply.OverTimeLimit(
                                        longest.name(), longest.maxTime().orElseThrow()));
    }

    /**
     * The job as it is queued: kept to the partitions that allow its time. With a choice of
     * several, a default time has to wait until it starts.
     */
    static JobSpec admitted(Cluster cluster, JobSpec spec) {
        List<Partition> partitions = partitions(cluster, spec.request());
        List<String> allowed =
                partitions.stream()
                        .filter(partition -> allows(partition, spec))
                        .map(Partition::name)
                        .toList();
        if (allowed.size() == partitions.size()) {
            return partitions.size() == 1 ? in(partitions.getFirst(), spec) : spec;
        }
        List<Clause> clauses = new ArrayList<>(spec.request().clauses());
        clauses.removeIf(clause -> clause.requirement().subject() == Names.Selector.PARTITIONS);
        clauses.add(new Clause(new Names(Names.Selector.PARTITIONS, allowed), Origin.user("")));
        return new JobSpec(
                spec.name(), new Request(clauses), spec.timeLimit(), spec.program(), spec.labels());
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

    private static boolean allows(Partition partition, JobSpec spec) {
        return partition.maxTime().isEmpty()
                || spec.timeLimit().isEmpty()
                || spec.timeLimit().get().compareTo(partition.maxTime().get()) <= 0;
    }

    /** None if a name is unknown, which is for the placer to refuse. */
    private static List<Partition> partitions(Cluster cluster, Request request) {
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
