package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.policy.Charge;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.List;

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
     * A change to a host's hardware or health. Only fences are stored: a host reports itself again
     * after a restart.
     */
    sealed interface OfHost extends Event {
        String hostName();
    }

    record HostReported(Host host, List<Outage> outages) implements OfHost {
        @Override
        public String hostName() {
            return host.name();
        }
    }

    record FenceSet(Fence fence) implements OfHost {
        @Override
        public String hostName() {
            return fence.host();
        }
    }

    record FenceLifted(String hostName, String device) implements OfHost {}

    record LaunchesFailed(String hostName, int inARow) implements OfHost {}
}
