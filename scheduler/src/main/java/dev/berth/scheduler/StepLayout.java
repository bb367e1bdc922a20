package dev.berth.scheduler;

import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.StepSpec;

import java.util.ArrayList;
import java.util.List;

/** What a step's tasks may use of their job's hardware, which can be more than the step books. */
final class StepLayout {
    private StepLayout() {}

    /** A step that asks for nothing gets the job's own tasks, where they were placed. */
    static boolean isWholeJob(StepSpec spec) {
        return spec.request().clauses().isEmpty() && spec.sharing() != StepSpec.Sharing.EXTERNAL;
    }

    /** A batch script is one task with all that the job has on its first host. */
    static Placement forScript(Placement job) {
        return unbounded(job, List.of(job.hosts().getFirst().host()), 1);
    }

    /**
     * So many tasks, dealt in blocks to these hosts in the job's order. Each has all that the job
     * has there.
     */
    static Placement unbounded(Placement job, List<String> hosts, int taskCount) {
        List<HostPlacement> parts = new ArrayList<>();
        int rank = 0;
        for (HostPlacement part : job.hosts()) {
            if (hosts.contains(part.host())) {
                Resources all = part.resources();
                List<Task> tasks = new ArrayList<>();
                for (int left = Math.ceilDiv(taskCount - rank, hosts.size() - parts.size());
                        left > 0;
                        left--) {
                    tasks.add(
                            new Task(
                                    rank++,
                                    all.cpus(),
                                    all.cpus(),
                                    all.deviceNames(),
                                    IdSet.EMPTY));
                }
                parts.add(new HostPlacement(part.host(), all, tasks));
            }
        }
        return new Placement(parts, job.partition());
    }

    /** The tasks of a job that runs a command. Whoever asked for whole hosts means to use them. */
    static Placement forCommand(Job job) {
        return job.spec().request().has(Option.Kind.EXCLUSIVE)
                ? forWholeJob(job, StepSpec.Sharing.LOOSE)
                : job.placement().orElseThrow();
    }

    /**
     * The job's own tasks. They keep to their CPUs if the job, or a default of the site, counted
     * those.
     */
    static Placement forWholeJob(Job job, StepSpec.Sharing sharing) {
        Placement all = job.placement().orElseThrow();
        boolean countedBySite =
                all.hosts().stream()
                        .flatMap(part -> part.tasks().stream())
                        .anyMatch(task -> task.cpus().size() > 1);
        return widen(all, all, !countedBySite && roams(sharing, job.spec().request()), false);
    }

    /**
     * Lets tasks use the job's other CPUs, and see its devices, where the step did not count its
     * own.
     */
    static Placement widen(Job job, StepSpec spec, Request request, Placement booked) {
        return widen(
                job.placement().orElseThrow(),
                booked,
                roams(spec.sharing(), request),
                !StepRequests.namesDevices(request));
    }

    private static boolean roams(StepSpec.Sharing sharing, Request request) {
        return sharing != StepSpec.Sharing.EXACT
                && !StepRequests.countsCpus(request)
                && !StepRequests.pins(request, Pinning.Target.CPUS);
    }

    private static Placement widen(
            Placement job, Placement booked, boolean allCpus, boolean allDevices) {
        List<HostPlacement> parts = new ArrayList<>();
        for (HostPlacement part : booked.hosts()) {
            Resources all = job.on(part.host()).orElseThrow().resources();
            List<Task> tasks = new ArrayList<>();
            for (Task task : part.tasks()) {
                tasks.add(
                        new Task(
                                task.rank(),
                                task.cpus(),
                                allCpus ? all.cpus() : task.affinity(),
                                allDevices ? all.deviceNames() : task.devices(),
                                task.memoryNodes()));
            }
            parts.add(new HostPlacement(part.host(), part.resources(), tasks));
        }
        return new Placement(parts, job.partition());
    }
}
