package dev.berth.scheduler;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.StepSpec;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What a step takes from its job where it says nothing itself. */
final class StepRequests {
    /** For external steps, whose tasks no hardware bounds. Slurm's default limit is the same. */
    private static final int MAX_TASKS_PER_HOST = 512;

    private StepRequests() {}

    /**
     * The step's request after what it inherits: the shape of a task, and how many go where. An
     * external step's only picks the hosts.
     *
     * @param within the job's hardware
     */
    static Request of(Job job, StepSpec spec, ClusterView within) {
        Request own = spec.request();
        List<Clause> clauses = new ArrayList<>();
        for (Clause clause : job.spec().request().clauses()) {
            if (isInherited(clause.requirement(), own)) {
                clauses.add(clause);
            }
        }
        counts(job, own).forEach(count -> clauses.add(implied(count)));
        clauses.addAll(own.clauses());
        Request request = new Request(clauses);
        if (spec.sharing() == StepSpec.Sharing.EXTERNAL) {
            return hostsAlone(request);
        }
        if (speaksOfGpus(request) && !namesDevices(request)) {
            gpus(job, mostHosts(request), within).forEach(gpus -> clauses.add(implied(gpus)));
        }
        return new Request(clauses);
    }

    /** How many tasks an external step has on so many hosts. */
    static int externalTasks(Job job, StepSpec spec, int hosts) {
        List<Clause> clauses = new ArrayList<>(spec.request().clauses());
        counts(job, spec.request()).forEach(count -> clauses.add(implied(count)));
        return (int) taskCount(new Request(clauses), hosts);
    }

    private static long taskCount(Request request, int hosts) {
        return request.count(Quantity.TASKS)
                .orElse(hosts * request.count(Quantity.TASKS_PER_HOST).orElse(1));
    }

    private static Clause implied(Requirement requirement) {
        return new Clause(requirement, Origin.user(""));
    }

    private static boolean isInherited(Requirement requirement, Request own) {
        return switch (requirement) {
            case Count(Quantity quantity, long _) when quantity == Quantity.CPUS_PER_TASK ->
                    !countsCpus(own);
            case Count(Quantity quantity, long _) when quantity == Quantity.CPUS_PER_GPU ->
                    !countsCpus(own) && asksForGpus(own);
            case Count(Quantity quantity, long _) ->
                    quantity == Quantity.THREADS_PER_CORE || quantity == Quantity.TASKS_PER_CORE;
            case Devices devices -> devices.scope() == Devices.Scope.TASK && !namesDevices(own);
            case Pinning pinning when pinning.target() == Pinning.Target.GPUS ->
                    !namesDevices(own) || asksForGpus(own);
            case Requirement.Distribution _, Pinning _ -> true;
            default -> false;
        };
    }

    private static List<Requirement> counts(Job job, Request own) {
        Placement placement = job.placement().orElseThrow();
        Request parent = job.spec().request();
        int jobHosts = placement.hosts().size();
        int hosts = mostHosts(own);
        OptionalLong tasks = own.count(Quantity.TASKS);
        if (tasks.isPresent()) {
            // As in Slurm, the tasks spread over as many of the job's hosts as they can.
            return hosts > 0
                    ? List.of()
                    : List.of(new HostCount(1, Math.clamp(tasks.getAsLong(), 1, jobHosts)));
        }
        Requirement allHosts = new HostCount(jobHosts, jobHosts);
        if (JobSpec.countsTasks(own)) {
            return hosts > 0 ? List.of() : List.of(allHosts);
        }
        OptionalLong cpus = own.count(Quantity.CPUS_PER_TASK);
        if (cpus.isPresent()
                && !cpus.equals(parent.count(Quantity.CPUS_PER_TASK))
                && !JobSpec.countsTasks(parent)
                && !namesDevices(own)
                && parent.all(Devices.class).stream()
                        .noneMatch(devices -> devices.scope() == Devices.Scope.TASK)) {
            // As in Slurm, CPUs for each of uncounted tasks make as many tasks as fit.
            int fewest =
                    placement.hosts().stream()
                            .mapToInt(part -> part.resources().cpus().size())
                            .min()
                            .orElseThrow();
            Requirement filled =
                    new Count(
                            Quantity.TASKS_PER_HOST,
                            Math.max(1, fewest / Math.max(1, cpus.getAsLong())));
            return hosts > 0 ? List.of(filled) : List.of(allHosts, filled);
        }
        Requirement allTasks = new Count(Quantity.TASKS, placement.taskCount());
        if (hosts == 0 || hosts == jobHosts) {
            return List.of(allHosts, allTasks);
        }
        return List.of(
                parent.count(Quantity.TASKS).isPresent()
                                && parent.count(Quantity.TASKS_PER_HOST).isEmpty()
                                && !own.all(HostCount.class).isEmpty()
                        ? allTasks
                        : new Count(
                                Quantity.TASKS_PER_HOST,
                                parent.count(Quantity.TASKS_PER_HOST).orElse(1)));
    }

    /** 0 if the request does not say. */
    private static int mostHosts(Request request) {
        List<HostCount> asked = request.all(HostCount.class);
        return asked.isEmpty()
                ? request.names(Names.Selector.REQUIRED_HOSTS).size()
                : asked.getLast().max();
    }

    /** One task on each host; or all of them if they are too many, so that the placer refuses. */
    private static Request hostsAlone(Request request) {
        int hosts = mostHosts(request);
        long tasks = taskCount(request, hosts);
        boolean isSound =
                tasks <= (long) MAX_TASKS_PER_HOST * hosts
                        && request.all(HostCount.class).stream()
                                .allMatch(count -> count.min() <= tasks);
        List<Clause> clauses = new ArrayList<>(request.clauses());
        clauses.removeIf(
                clause ->
                        !(clause.requirement() instanceof HostCount
                                || clause.requirement() instanceof Names
                                || clause.requirement() instanceof Requirement.Features));
        clauses.add(implied(new Count(Quantity.TASKS, isSound ? Math.min(tasks, hosts) : tasks)));
        return new Request(clauses);
    }

    /** The job's GPUs on so many of its hosts. */
    private static List<Requirement> gpus(Job job, int hosts, ClusterView within) {
        IntSummaryStatistics counts =
                within.hosts().stream().mapToInt(StepRequests::gpuCount).summaryStatistics();
        if (counts.getSum() == 0) {
            return List.copyOf(job.spec().request().all(Share.class));
        }
        return List.of(
                hosts >= counts.getCount() && counts.getMin() < counts.getMax()
                        ? Devices.gpus(Devices.Scope.JOB, counts.getSum())
                        : Devices.gpus(Devices.Scope.HOST, Math.max(1, counts.getMin())));
    }

    private static int gpuCount(HostView host) {
        return (int)
                host.host().hardware().devices().stream()
                        .filter(
                                device ->
                                        device.isGpu()
                                                && host.capacity()
                                                        .devices()
                                                        .contains(device.name()))
                        .count();
    }

    /** Whether it deals out GPUs, or counts something for each. */
    private static boolean speaksOfGpus(Request request) {
        return Stream.of(Quantity.CPUS_PER_GPU, Quantity.MEMORY_PER_GPU, Quantity.TASKS_PER_GPU)
                        .anyMatch(quantity -> request.count(quantity).isPresent())
                || pins(request, Pinning.Target.GPUS);
    }

    static boolean pins(Request request, Pinning.Target target) {
        return request.all(Pinning.class).stream()
                .filter(pinning -> pinning.target() == target)
                .reduce((_, later) -> later)
                .filter(pinning -> pinning.mode() != Pinning.Mode.NONE)
                .isPresent();
    }

    static boolean countsCpus(Request request) {
        return request.count(Quantity.CPUS_PER_TASK).isPresent()
                || request.count(Quantity.CPUS_PER_GPU).isPresent();
    }

    static boolean namesDevices(Request request) {
        return !request.all(Devices.class).isEmpty() || !request.all(Share.class).isEmpty();
    }

    private static boolean asksForGpus(Request request) {
        return request.all(Devices.class).stream()
                .anyMatch(
                        devices ->
                                devices.kind().equals(Device.GPU)
                                        && devices.alternatives().getFirst().count() > 0);
    }
}
