package dev.berth.formats.slurm.report;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What a job or a step has, or asks for, in Slurm's totals. What the placer is free to choose is
 * counted at its least.
 */
public record Amounts(long hosts, long tasks, long cpus, long memoryMib, long gpus) {
    public static Amounts of(Request request) {
        OptionalLong perHost = request.count(Quantity.TASKS_PER_HOST);
        OptionalLong counted = request.count(Quantity.TASKS);
        long hosts = hosts(request);
        long tasks = counted.orElse(hosts * perHost.orElse(1));
        long gpus = gpus(request, hosts, tasks);
        if (counted.isEmpty()) {
            tasks = Math.max(tasks, gpus * request.count(Quantity.TASKS_PER_GPU).orElse(0));
        }
        long cpus =
                Math.max(
                        tasks * request.count(Quantity.CPUS_PER_TASK).orElse(1),
                        Math.max(
                                gpus * request.count(Quantity.CPUS_PER_GPU).orElse(0),
                                hosts * request.count(Quantity.CPUS_PER_HOST).orElse(0)));
        long memory =
                hosts * request.count(Quantity.MEMORY_PER_HOST).orElse(0)
                        + cpus * request.count(Quantity.MEMORY_PER_CPU).orElse(0)
                        + gpus * request.count(Quantity.MEMORY_PER_GPU).orElse(0);
        return new Amounts(hosts, tasks, cpus, memory, gpus);
    }

    /** A placement does not say which of its devices are GPUs, but their names do. */
    public static Amounts of(Placement placement) {
        long tasks = 0;
        long cpus = 0;
        long memory = 0;
        long gpus = 0;
        for (HostPlacement part : placement.hosts()) {
            tasks += part.tasks().size();
            cpus += part.resources().cpus().size();
            memory += part.resources().memoryMib();
            for (String device : part.resources().devices()) {
                gpus += device.startsWith(Device.GPU) ? 1 : 0;
            }
        }
        return new Amounts(placement.hosts().size(), tasks, cpus, memory, gpus);
    }

    static long hosts(Request request) {
        for (Clause clause : request.clauses().reversed()) {
            if (clause.requirement() instanceof Requirement.HostCount count) {
                return count.min();
            }
        }
        long perHost = request.count(Quantity.TASKS_PER_HOST).orElse(0);
        return Math.max(
                request.names(Requirement.Names.Selector.REQUIRED_HOSTS).size(),
                perHost > 0 ? Math.ceilDiv(request.count(Quantity.TASKS).orElse(1), perHost) : 1);
    }

    private static long gpus(Request request, long hosts, long tasks) {
        Map<Requirement.Devices.Scope, Long> totals =
                new EnumMap<>(Requirement.Devices.Scope.class);
        for (Clause clause : request.clauses()) {
            if (clause.requirement() instanceof Requirement.Devices devices
                    && devices.kind().equals(Device.GPU)) {
                long times =
                        switch (devices.scope()) {
                            case JOB -> 1;
                            case HOST -> hosts;
                            case SOCKET ->
                                    hosts * request.count(Quantity.SOCKETS_PER_HOST).orElse(1);
                            case TASK -> tasks;
                        };
                totals.merge(
                        devices.scope(),
                        times * devices.alternatives().getFirst().count(),
                        Long::sum);
            }
        }
        return totals.isEmpty() ? 0 : Collections.max(totals.values());
    }

    /** In squeue's order: {@code cpu=4,mem=16G,node=1,billing=4,gres/gpu=2}. */
    String inQueue(SizeUnits units) {
        return "cpu="
                + cpus
                + memory(memoryMib, units)
                + ",node="
                + hosts
                + ",billing="
                + cpus
                + gres(gpus);
    }

    /** In sacct's order, without the billing that only a job has. */
    String inAccounts(SizeUnits units) {
        return "cpu=" + cpus + gres(gpus) + memory(memoryMib, units) + ",node=" + hosts;
    }

    static String memory(long mib, SizeUnits units) {
        return mib == 0 ? "" : ",mem=" + units.printMib(mib);
    }

    static String gres(long gpus) {
        return gpus == 0 ? "" : ",gres/gpu=" + gpus;
    }
}
