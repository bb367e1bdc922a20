package dev.berth.scheduler;

import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.StepSpec;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** What a step takes from its job where it says nothing itself. */
final class StepLayout {
    private StepLayout() {}

    /** A step that asks for nothing gets the job's own tasks, exactly as they were placed. */
    static boolean isWholeJob(StepSpec spec) {
        return spec.request().clauses().isEmpty();
    }

    /** A batch script is one task with all that the job has on its first host. */
    static Placement forScript(Placement job) {
        HostPlacement first = job.hosts().getFirst();
        Resources all = first.resources();
        Task script = new Task(0, all.cpus(), all.cpus(), all.deviceNames(), IdSet.EMPTY);
        return new Placement(
                List.of(new HostPlacement(first.host(), all, List.of(script))), job.partition());
    }

    /** The step's request, after what it inherits: the shape of a task, and how many go where. */
    static Request request(Job job, StepSpec spec) {
        Request own = spec.request();
        List<Clause> clauses = new ArrayList<>();
        for (Clause clause : job.spec().request().clauses()) {
            if (isInherited(clause.requirement(), own)) {
                clauses.add(clause);
            }
        }
        for (Requirement count : counts(job, own)) {
            clauses.add(new Clause(count, Origin.user("")));
        }
        clauses.addAll(own.clauses());
        return new Request(clauses);
    }

    private static boolean isInherited(Requirement requirement, Request own) {
        return switch (requirement) {
            case Count(Quantity quantity, long _) when quantity == Quantity.CPUS_PER_TASK ->
                    !countsCpus(own);
            case Count(Quantity quantity, long _) ->
                    quantity == Quantity.THREADS_PER_CORE || quantity == Quantity.TASKS_PER_CORE;
            case Devices devices -> devices.scope() == Devices.Scope.TASK && !namesDevices(own);
            case Requirement.Distribution _, Requirement.Pinning _ -> true;
            default -> false;
        };
    }

    private static List<Requirement> counts(Job job, Request own) {
        Placement placement = job.placement().orElseThrow();
        int jobHosts = placement.hosts().size();
        List<HostCount> asked = own.all(HostCount.class);
        int named = own.names(Names.Selector.REQUIRED_HOSTS).size();
        int hosts = asked.isEmpty() ? named : asked.getLast().max();
        OptionalLong tasks = own.count(Quantity.TASKS);
        if (tasks.isPresent()) {
            // As in Slurm, the tasks spread over as many of the job's hosts as they can.
            return hosts > 0
                    ? List.of()
                    : List.of(new HostCount(1, Math.clamp(tasks.getAsLong(), 1, jobHosts)));
        }
        if (own.count(Quantity.TASKS_PER_HOST).isPresent()
                || own.count(Quantity.TASKS_PER_GPU).isPresent()) {
            return hosts > 0 ? List.of() : List.of(new HostCount(jobHosts, jobHosts));
        }
        if (hosts == 0 || hosts == jobHosts) {
            return List.of(
                    new HostCount(jobHosts, jobHosts),
                    new Count(Quantity.TASKS, placement.taskCount()));
        }
        return List.of(
                new Count(
                        Quantity.TASKS_PER_HOST,
                        job.spec().request().count(Quantity.TASKS_PER_HOST).orElse(1)));
    }

    /**
     * Lets tasks use the job's other CPUs, and see its devices, where the step did not count its
     * own.
     */
    static Placement widen(Job job, StepSpec spec, Request request, Placement booked) {
        boolean allCpus =
                spec.sharing() != StepSpec.Sharing.EXACT
                        && !countsCpus(request)
                        && request.all(Requirement.Pinning.class).stream()
                                .noneMatch(
                                        pinning ->
                                                pinning.target()
                                                        == Requirement.Pinning.Target.CPUS);
        boolean allDevices = !namesDevices(request);
        Placement parent = job.placement().orElseThrow();
        List<HostPlacement> parts = new ArrayList<>();
        for (HostPlacement part : booked.hosts()) {
            Resources all = parent.on(part.host()).orElseThrow().resources();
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
        return new Placement(parts, parent.partition());
    }

    private static boolean countsCpus(Request request) {
        return request.count(Quantity.CPUS_PER_TASK).isPresent()
                || request.count(Quantity.CPUS_PER_GPU).isPresent();
    }

    private static boolean namesDevices(Request request) {
        return !request.all(Devices.class).isEmpty() || !request.all(Share.class).isEmpty();
    }
}
