package dev.berth.scheduler;

import dev.berth.placement.Placer;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What is checked and filled in before a job joins the queue, whether it is submitted, edited or
 * only tried.
 */
final class Admission {
    private Admission() {}

    /**
     * The job with its project and its default time. One in a lease is bound by the lease, and not
     * by a partition.
     */
    static JobSpec completed(SchedulerState state, User user, JobSpec asked) {
        Optional<Lease> lease = state.lease(asked.lease());
        String project = asked.label(JobSpec.Label.ACCOUNT);
        if (project.isEmpty()) {
            project =
                    lease.map(found -> found.spec().project())
                            .filter(
                                    name ->
                                            !name.isEmpty()
                                                    && state.policy()
                                                            .project(name)
                                                            .admits(user.name()))
                            .orElseGet(() -> state.policy().defaultProject(user.name()));
        }
        JobSpec spec =
                Nodes.keptOffTainted(
                        state,
                        project.isEmpty()
                                ? asked
                                : asked.withLabel(JobSpec.Label.ACCOUNT, project));
        if (lease.isPresent()) {
            return spec.withRequest(
                    new Request(
                            spec.request().clauses().stream()
                                    .filter(
                                            clause ->
                                                    clause.requirement().subject()
                                                            != Names.Selector.PARTITIONS)
                                    .toList()));
        }
        spec = PartitionLimits.admitted(state.cluster(), spec);
        Optional<Duration> most = state.policy().quality(spec.label(JobSpec.Label.QOS)).maxTime();
        return asked.timeLimit().isEmpty()
                        && most.isPresent()
                        && spec.timeLimit()
                                .filter(limit -> limit.compareTo(most.get()) <= 0)
                                .isEmpty()
                ? spec.withTimeLimit(most)
                : spec;
    }

    /** Why a completed job is refused, other than that the hardware could never hold it. */
    static Optional<Reply.Refused> refusal(
            Placer placer, SchedulerState state, User user, JobSpec spec) {
        String project = spec.label(JobSpec.Label.ACCOUNT);
        Optional<Reply.Refused> refusal =
                Entitlement.membership(state, user, project, spec.label(JobSpec.Label.QOS));
        if (refusal.isPresent()) {
            return refusal;
        }
        if (!spec.lease().isEmpty()) {
            Optional<Lease> lease =
                    state.lease(spec.lease())
                            .filter(found -> found.phase() != Lease.Phase.CLEARING);
            if (lease.isEmpty()) {
                return Optional.of(LeaseManager.unknown(spec.lease()));
            }
            return lease.get().admits(user)
                    ? Optional.empty()
                    : Optional.of(
                            new Reply.Refused(
                                    Refusal.NOT_LEASE_USER,
                                    "lease "
                                            + spec.lease()
                                            + " is "
                                            + lease.get().owner().name()
                                            + "'s, and does not name you"));
        }
        return PartitionLimits.refusal(state.cluster(), spec)
                .or(() -> overQuality(state, spec))
                .or(
                        () ->
                                new Entitlement(state, project)
                                        .denial(
                                                List.of(spec.request()),
                                                spec.timeLimit(),
                                                view ->
                                                        Allocator.place(
                                                                        placer,
                                                                        view,
                                                                        spec.request())
                                                                .map(List::of)));
    }

    static Optional<Reply.Refused> overQuality(SchedulerState state, JobSpec spec) {
        Quality quality = state.policy().quality(spec.label(JobSpec.Label.QOS));
        return quality.maxTime()
                .filter(
                        most ->
                                spec.timeLimit()
                                        .filter(limit -> limit.compareTo(most) <= 0)
                                        .isEmpty())
                .map(
                        most ->
                                new Reply.Refused(
                                        Refusal.TIME_LIMIT,
                                        "QOS "
                                                + quality.name()
                                                + " allows up to --time="
                                                + PartitionLimits.clock(most)));
    }

    /**
     * All that the job could ever be given. A lease that waits has no hardware yet, so the cluster
     * stands in for it.
     */
    static ClusterView ground(SchedulerState state, JobSpec spec) {
        Holder lease = new Holder.OfLease(spec.lease());
        return state.ledger().has(lease) ? state.ledger().whole(lease) : state.ledger().view();
    }
}
