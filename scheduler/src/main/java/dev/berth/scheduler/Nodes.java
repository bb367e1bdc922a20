package dev.berth.scheduler;

import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.ledger.Holder;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Hosts on which Kubernetes runs the jobs, and no agent does. They have a partition to themselves.
 */
public final class Nodes {
    public static final String PARTITION = "kubernetes";

    /** The feature of a node with a taint that batch jobs do not tolerate. */
    public static final String TAINTED = "tainted";

    private static final String IN_USE = "in use by claim ";
    private static final Clause UNTAINTED =
            new Clause(
                    new Requirement.Features(FeatureExpression.not(FeatureExpression.has(TAINTED))),
                    Origin.site(""));

    private Nodes() {}

    /** The site's partitions, so changed that no job comes to a node without asking for one. */
    static List<Partition> partitions(
            List<Partition> ofSite, Set<String> others, Set<String> nodes) {
        if (nodes.isEmpty()) {
            return ofSite;
        }
        List<Partition> partitions = new ArrayList<>();
        Partition own = Partition.of(PARTITION, nodes, false);
        for (Partition partition : ofSite) {
            Set<String> hosts =
                    new LinkedHashSet<>(partition.hosts().isEmpty() ? others : partition.hosts());
            hosts.removeAll(nodes);
            if (partition.name().equals(PARTITION)) {
                own = partition;
            } else if (!hosts.isEmpty()) {
                partitions.add(partition.with(hosts, partition.isDefault()));
            }
        }
        boolean lacksDefault =
                !own.isDefault() && partitions.stream().noneMatch(Partition::isDefault);
        if (lacksDefault && !others.isEmpty()) {
            String name = "main";
            while (partitions.stream().map(Partition::name).anyMatch(name::equals)) {
                name += "_";
            }
            partitions.add(Partition.of(name, others, true));
        }
        partitions.add(own.with(nodes, own.isDefault() || (lacksDefault && others.isEmpty())));
        return partitions;
    }

    private static boolean mayGoThere(SchedulerState state, JobSpec spec) {
        return state.roster().hasNodes()
                && state.ledger()
                        .claim(new Holder.OfLease(spec.lease()))
                        .map(
                                lease ->
                                        lease.placement().hostNames().stream()
                                                .anyMatch(state::isNode))
                        .orElseGet(
                                () ->
                                        PartitionLimits.partitions(state.cluster(), spec.request())
                                                .stream()
                                                .anyMatch(
                                                        partition ->
                                                                partition
                                                                        .name()
                                                                        .equals(PARTITION)));
    }

    /** A pod has tolerations of its own, which its request allows for. */
    static JobSpec keptOffTainted(SchedulerState state, JobSpec spec) {
        return mayGoThere(state, spec)
                        && spec.label(JobSpec.Label.POD).isEmpty()
                        && !spec.request().shape().requirements().contains(UNTAINTED.requirement())
                ? spec.withRequest(spec.request().plus(UNTAINTED))
                : spec;
    }

    static Optional<Reply.Refused> refusal(SchedulerState state, JobSpec spec) {
        return mayGoThere(state, spec)
                ? defect(spec).map(why -> new Reply.Refused(Refusal.NOT_FOR_KUBERNETES, why))
                : Optional.empty();
    }

    /** Why pods cannot run the job. */
    public static Optional<String> defect(JobSpec spec) {
        if (!spec.label(JobSpec.Label.POD).isEmpty()) {
            return Optional.empty();
        } else if (!spec.program().isBatch() || spec.program().setup().image().isEmpty()) {
            return Optional.of(
                    "partition "
                            + PARTITION
                            + " runs batch jobs in containers; use sbatch --container-image=IMAGE");
        } else if (!spec.program().setup().image().startsWith("docker://")) {
            return Optional.of(
                    "Kubernetes runs only images from a registry, not files; name one as in"
                            + " --container-image=ubuntu:24.04");
        }
        return spec.request().all(Requirement.Share.class).isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "Kubernetes gives a pod whole devices; ask for --gpus=1, or for a MIG slice"
                                + " by its type");
    }

    /**
     * A device that a claim has outside the ledger. Nothing is wrong with it, but no job can have
     * it.
     */
    public static Outage inUse(String device, String claim) {
        return new Outage(device, IN_USE + claim);
    }

    public static boolean isUse(Outage outage) {
        return !outage.isWholeHost() && outage.reason().startsWith(IN_USE);
    }
}
