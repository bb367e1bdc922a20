package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.policy.Project;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hosts, jobs, leases and projects to give a {@link Rig}. */
final class Specs {
    static final User OTHER = new User(2000, 100, "ben");

    private Specs() {}

    /** Eight cores, 64G of memory and 100G of disk, with a GPU of each of these models. */
    static Host cards(String name, String... models) {
        Hardware.Builder hardware =
                Hardware.builder().cores(1, 8, 1).memoryMib(65_536).diskMib(102_400);
        for (int index = 0; index < models.length; index++) {
            hardware.device(
                    Device.builder("gpu" + index, Device.GPU)
                            .model(models[index])
                            .shards(4)
                            .build());
        }
        return Host.of(name, hardware.build());
    }

    static Host plus(Host host, Device.Builder device) {
        return host.withHardware(host.hardware().toBuilder().device(device.build()).build());
    }

    static Cluster partitioned(List<Host> hosts, Partition... partitions) {
        return new Cluster(hosts, List.of(partitions), List.of(), Settings.NONE);
    }

    static Requirement memory(long mib) {
        return new Count(Quantity.MEMORY_PER_HOST, mib);
    }

    static Requirement shards(int count) {
        return new Share(Share.Unit.SHARDS, count, "");
    }

    static Requirement device(String kind, String model) {
        return Devices.of(Devices.Scope.HOST, kind, model, 1);
    }

    static Requirement partitions(String... names) {
        return new Names(Names.Selector.PARTITIONS, List.of(names));
    }

    /** A batch job. No minutes is no limit. */
    static JobSpec batch(int minutes, Requirement... requirements) {
        return spec(SCRIPT, minutes, requirements);
    }

    static JobSpec inLease(String name, Requirement... requirements) {
        return batch(0, requirements).withLabel(JobSpec.Label.LEASE, name);
    }

    static JobSpec inProject(String name, JobSpec spec) {
        return spec.withLabel(JobSpec.Label.ACCOUNT, name);
    }

    static JobSpec ofQuality(String name, JobSpec spec) {
        return spec.withLabel(JobSpec.Label.QOS, name);
    }

    static JobSpec held(JobSpec spec) {
        return spec.withConditions(spec.conditions().withHeld(true));
    }

    static Conditions nice(int value) {
        return conditions(Optional.empty(), value, Optional.empty(), true);
    }

    static Conditions deadline(Instant time) {
        return conditions(Optional.of(time), 0, Optional.empty(), true);
    }

    /** Signal 10, to the script. */
    static Conditions warning(int secondsAhead) {
        return conditions(
                Optional.empty(),
                0,
                Optional.of(new Conditions.Warning(10, Duration.ofSeconds(secondsAhead), true)),
                true);
    }

    static Conditions noRequeue() {
        return conditions(Optional.empty(), 0, Optional.empty(), false);
    }

    private static Conditions conditions(
            Optional<Instant> deadline,
            int nice,
            Optional<Conditions.Warning> warning,
            boolean requeueable) {
        return new Conditions(
                false,
                Optional.empty(),
                deadline,
                Dependencies.NONE,
                false,
                nice,
                warning,
                requeueable);
    }

    static LeaseSpec lease(String name, Timing timing, Requirement... requirements) {
        return leaseSpec(name, timing, false, Request.of(requirements));
    }

    static LeaseSpec waitingLease(String name, Timing timing, Requirement... requirements) {
        return leaseSpec(name, timing, true, Request.of(requirements));
    }

    /** Of devices on host a. */
    static LeaseSpec named(String name, Timing timing, String... devices) {
        return lease(name, timing)
                .withParts(List.of(new LeasePart("", Request.of(on("a")), Set.of(devices))));
    }

    static LeaseSpec maintenance(String name, Timing timing, String... hosts) {
        return new LeaseSpec(
                name,
                List.of(LeasePart.of(Request.of(on(hosts)))),
                timing,
                false,
                true,
                Set.of(),
                Map.of());
    }

    /** Project lab, whose one member is {@link Rig#USER}. */
    static Project limitedTo(Project.Quota quota) {
        return new Project(
                "lab", Set.of(USER.name()), Set.of(), false, Set.of(), quota, 1, Set.of());
    }

    /** The same, with permissions in place of a quota. */
    static Project restrictedTo(String... permissions) {
        return new Project(
                "lab",
                Set.of(USER.name()),
                Set.of(),
                true,
                Set.of(permissions),
                Project.Quota.NONE,
                1,
                Set.of());
    }

    /** As in {@code a:gpu0}, whole or shared. */
    static List<String> devicesOf(Placement placement) {
        return placement.hosts().stream()
                .flatMap(
                        part ->
                                part.resources().deviceNames().stream()
                                        .map(name -> part.host() + ":" + name))
                .toList();
    }

    static List<String> devicesOf(Job job) {
        return devicesOf(job.placement().orElseThrow());
    }

    static List<String> devicesOf(Slot slot) {
        return devicesOf(slot.whole());
    }
}
