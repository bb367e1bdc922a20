package dev.berth.formats.slurm.step;

import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a step's tasks are told about the step, over what {@link JobVariables} tells them. */
public final class StepVariables {
    /** Set when srun was told the type, which is how Slurm's hosts hear of it too. */
    public static final String MPI_TYPE = "SLURM_MPI_TYPE";

    private StepVariables() {}

    /** What a step that was started inside a job may use on the host. */
    public static Map<String, String> onHost(Job job, Step step, Host host) {
        if (step.id().number() < 0 || step.id().equals(job.mainStep())) {
            return Map.of();
        }
        IdSet cpus = IdSet.EMPTY;
        Set<String> devices = new HashSet<>();
        for (Task task : step.placement().orElseThrow().on(host.name()).orElseThrow().tasks()) {
            cpus = cpus.union(task.cpus()).union(task.affinity());
            devices.addAll(task.devices());
        }
        Map<String, String> variables = new TreeMap<>();
        if (!cpus.isEmpty()) {
            variables.put("SLURM_CPUS_ON_NODE", Integer.toString(cpus.size()));
        }
        if (gpuCount(
                        host,
                        job.placement()
                                .orElseThrow()
                                .on(host.name())
                                .orElseThrow()
                                .resources()
                                .deviceNames())
                > 0) {
            variables.put("SLURM_GPUS_ON_NODE", Long.toString(gpuCount(host, devices)));
        }
        return variables;
    }

    private static long gpuCount(Host host, Collection<String> devices) {
        return devices.stream()
                .flatMap(name -> host.hardware().device(name).stream())
                .filter(Device::isGpu)
                .count();
    }

    /** Where srun runs. Distributed programs take that address as their meeting point. */
    public static Map<String, String> ofLauncher(String address, int umask) {
        return Map.of(
                "SLURM_LAUNCH_NODE_IPADDR",
                address,
                "SLURM_SRUN_COMM_HOST",
                address,
                "SLURM_UMASK",
                "%04o".formatted(umask));
    }

    /** A command that runs the given one with the job's counts instead of the step's. */
    public static List<String> withCountsOf(Job job, List<String> command) {
        Placement all = job.placement().orElseThrow();
        List<String> words =
                new ArrayList<>(
                        List.of(
                                "/usr/bin/env",
                                "SLURM_NTASKS=" + all.taskCount(),
                                "SLURM_NPROCS=" + all.taskCount(),
                                "SLURM_NNODES=" + all.hosts().size()));
        words.addAll(command);
        return words;
    }
}
