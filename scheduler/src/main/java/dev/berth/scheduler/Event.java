package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import java.util.List;

/** A row that changed. Events are what the store commits, and the only way that state changes. */
public sealed interface Event {
    record JobChanged(Job job) implements Event {}

    record StepChanged(Step step) implements Event {}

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
