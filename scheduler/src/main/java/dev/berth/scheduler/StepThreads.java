package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A core goes whole to one job, but that job's steps may share it, so that a job of four tasks has
 * room for four steps of one. A step takes idle cores while there are any, and then the threads
 * that are left.
 */
final class StepThreads {
    private StepThreads() {}

    static Optional<Placement> allocate(Allocator allocator, ClusterView view, Request request) {
        Optional<Placement> onIdleCores = allocator.allocate(view, request);
        if (needsWholeCores(request)) {
            return onIdleCores;
        }
        if (onIdleCores.isPresent() || view.hosts().stream().noneMatch(StepThreads::hasPartCore)) {
            return onIdleCores.map(StepThreads::withoutSpareThreads);
        }
        return allocator.allocate(byThread(view), request);
    }

    private static boolean needsWholeCores(Request request) {
        return request.count(Quantity.THREADS_PER_CORE).isPresent()
                || request.count(Quantity.TASKS_PER_CORE).isPresent()
                || request.all(Pinning.class).stream()
                        .anyMatch(
                                pinning ->
                                        pinning.target() == Pinning.Target.CPUS
                                                && (pinning.mode() == Pinning.Mode.CORES
                                                        || pinning.mode() == Pinning.Mode.LISTED));
    }

    private static boolean hasPartCore(HostView host) {
        IdSet taken = host.taken().cpus();
        return !host.host().hardware().wholeCores(taken).equals(taken);
    }

    private static Placement withoutSpareThreads(Placement placement) {
        List<HostPlacement> parts = new ArrayList<>();
        for (HostPlacement part : placement.hosts()) {
            IdSet used = part.tasks().stream().map(Task::cpus).reduce(IdSet.EMPTY, IdSet::union);
            List<Task> tasks = new ArrayList<>();
            for (Task task : part.tasks()) {
                IdSet affinity = task.affinity().intersection(used);
                tasks.add(
                        new Task(
                                task.rank(),
                                task.cpus(),
                                affinity.isEmpty() ? task.cpus() : affinity,
                                task.devices(),
                                task.memoryNodes()));
            }
            Resources all = part.resources();
            parts.add(
                    new HostPlacement(
                            part.host(),
                            new Resources(
                                    used,
                                    all.memoryByNode(),
                                    all.diskMib(),
                                    all.devices(),
                                    all.shares()),
                            tasks));
        }
        return new Placement(parts, placement.partition());
    }

    /** The same view of hosts on which each thread is a core. */
    private static ClusterView byThread(ClusterView view) {
        List<Host> hosts = new ArrayList<>();
        List<HostPlacement> capacity = new ArrayList<>();
        List<HostPlacement> taken = new ArrayList<>();
        for (HostView host : view.hosts()) {
            hosts.add(host.host().withHardware(byThread(host.host().hardware())));
            capacity.add(new HostPlacement(host.name(), host.capacity(), List.of()));
            taken.add(new HostPlacement(host.name(), host.taken(), List.of()));
        }
        return ClusterView.empty(Cluster.of(hosts))
                .within(new Placement(capacity, ""))
                .minus(new Placement(taken, ""));
    }

    private static Hardware byThread(Hardware hardware) {
        List<Core> threads = new ArrayList<>();
        for (Core core : hardware.cores()) {
            for (int cpu : core.cpus().toArray()) {
                threads.add(new Core(core.socket(), core.numaNode(), IdSet.of(cpu)));
            }
        }
        return hardware.toBuilder().cores(threads).build();
    }
}
