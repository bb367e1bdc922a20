package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.policy.Charge;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.List;
import java.util.Optional;

/** A row that changed. Events are what the store commits, and the only way that state changes. */
public sealed interface Event {
    record JobChanged(Job job) implements Event {}

    record StepChanged(Step step) implements Event {}

    record LeaseChanged(Lease lease) implements Event {}

    /** A change to the projects, the qualities of service, or what an account has used. */
    sealed interface OfPolicy extends Event {}

    record ProjectSet(Project project) implements OfPolicy {}

    record ProjectRemoved(String name) implements OfPolicy {}

    record QualitySet(Quality quality) implements OfPolicy {}

    record QualityRemoved(String name) implements OfPolicy {}

    record Charged(Charge charge) implements OfPolicy {}

    /**
     * A change to hosts' hardware, health or membership. Only fences and members are stored: a host
     * reports itself again after a restart.
     */
    sealed interface OfHost extends Event {
        default List<String> hostNames() {
            return switch (this) {
                case HostReported report -> List.of(report.host().name());
                case UsedByOthers used -> List.of(used.hostName());
                case FenceSet set -> List.of(set.fence().host());
                case FenceLifted lifted -> List.of(lifted.hostName());
                case LaunchesFailed failed -> List.of(failed.hostName());
                case MembersSet set -> set.members().stream().map(Member::name).toList();
                case MemberRemoved removed -> List.of(removed.hostName());
                case PresenceChanged changed -> List.of(changed.hostName());
            };
        }
    }

    record HostReported(Host host, List<Outage> outages) implements OfHost {}

    /** What pods that are no jobs have of a node. */
    record UsedByOthers(String hostName, Resources resources) implements OfHost {}

    record FenceSet(Fence fence) implements OfHost {}

    record FenceLifted(String hostName, String device) implements OfHost {}

    record LaunchesFailed(String hostName, int inARow) implements OfHost {}

    /** Many at once, since a change to the cluster costs O(hosts). A new member is awaited. */
    record MembersSet(List<Member> members) implements OfHost {}

    record MemberRemoved(String hostName) implements OfHost {}

    record PresenceChanged(String hostName, Optional<Absence> absence) implements OfHost {}
}
