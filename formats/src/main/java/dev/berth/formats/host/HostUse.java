package dev.berth.formats.host;

import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Nodes;
import dev.berth.scheduler.job.Job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A host, and the jobs and leases that hold parts of it. */
public record HostUse(HostView view, Resources free, List<Holding> holdings, LeasedHosts leased) {
    /** A job's part of the host. */
    public record Holding(Job job, Resources resources) {}

    public static List<HostUse> of(ClusterView cluster, List<Job> jobs, LeasedHosts leased) {
        Map<String, List<Holding>> byHost = new HashMap<>();
        for (Job job : jobs) {
            for (HostPlacement part : job.placement().map(Placement::hosts).orElse(List.of())) {
                byHost.computeIfAbsent(part.host(), _ -> new ArrayList<>())
                        .add(new Holding(job, part.resources()));
            }
        }
        return leased.closing(cluster).hosts().stream()
                .map(
                        host ->
                                new HostUse(
                                        host,
                                        host.free(),
                                        byHost.getOrDefault(host.name(), List.of()),
                                        leased))
                .toList();
    }

    public List<Device> devices() {
        return view.host().hardware().devices();
    }

    /** A host with no CPU left is full, whatever else is free on it. */
    public String state() {
        return state(view, leased);
    }

    public static String state(HostView view, LeasedHosts leased) {
        return switch (leased.state(view)) {
            case DOWN -> "not responding";
            case IDLE -> "idle";
            case MIXED -> "in use";
            case ALLOCATED -> "full";
            case RESERVED -> "leased";
            case MAINT -> "maintenance";
            case DRAINED, DRAINING -> "out";
        };
    }

    public List<LeasedHosts.Part> leases() {
        return leased.on(view.name());
    }

    /** What is out of service, leaving aside devices that are only in another's claim. */
    public List<Outage> faults() {
        return view.outages().stream().filter(outage -> !Nodes.isUse(outage)).toList();
    }
}
