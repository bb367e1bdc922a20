package dev.berth.agent;

import dev.berth.formats.nvidia.GpuVariables;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Task;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.NativeText;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Step;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a launch into the order that {@code tasks.c} reads and describes. */
final class LaunchOrder {
    private final Agent.Settings settings;
    private final Host host;
    private final Job job;
    private final Step step;
    private final HostPlacement part;
    private final List<String> entries = new ArrayList<>();

    private LaunchOrder(LaunchMessage launch, Host host, Agent.Settings settings) {
        this.settings = settings;
        this.host = host;
        job = JobWire.decode(launch.getJob());
        step = StepWire.decode(launch.getStep());
        part = step.placement().orElseThrow().on(host.name()).orElseThrow();
    }

    static byte[] of(LaunchMessage launch, Host host, Agent.Settings settings) {
        return new LaunchOrder(launch, host, settings).write(launch.getPayload());
    }

    private byte[] write(PayloadMessage payload) {
        Program program = step.spec().program();
        entries.add("");
        program.arguments().forEach(argument -> entries.add("a" + argument));
        entries.add("d" + program.directory());
        entries.add("u" + program.umask());
        entries.add("g" + settings.grace().toSeconds());
        addIf(program.isBatch(), "s" + NativeText.decode(payload.getScript()));
        addIf(program.streams().append(), "+");
        addIf(program.streams().wholeLines(), "l");
        addIf(program.stopOnFailure(), "k");

        addVariables(JobVariables.ofStep(job, step, host));
        entries.add("eBERTH_HOME=" + settings.home());
        for (int position = 0; position < part.tasks().size(); position++) {
            addTask(position, program);
        }
        return payload.getEnvironment().concat(NativeText.encodeAll(entries)).toByteArray();
    }

    private void addTask(int position, Program program) {
        Task task = part.tasks().get(position);
        entries.add("T" + task.rank());
        addVariables(JobVariables.ofTask(task, position));
        addVariables(GpuVariables.of(host.hardware(), task.devices()));
        addIf(settings.pinsTasks() && !task.affinity().isEmpty(), "c" + numbers(task.affinity()));
        addIf(
                settings.pinsTasks() && !task.memoryNodes().isEmpty(),
                "m" + numbers(task.memoryNodes()));
        List<String> patterns =
                List.of(
                        program.streams().input(),
                        program.streams().output(),
                        program.streams().error());
        for (int stream = 0; stream < patterns.size(); stream++) {
            if (!patterns.get(stream).isEmpty()) {
                entries.add(
                        stream
                                + FilePatterns.path(
                                        patterns.get(stream), job, step, host.name(), task.rank()));
            }
        }
    }

    private void addVariables(Map<String, String> variables) {
        NativeText.entries(variables).forEach(entry -> entries.add("e" + entry));
    }

    private void addIf(boolean condition, String entry) {
        if (condition) {
            entries.add(entry);
        }
    }

    private static String numbers(IdSet ids) {
        return ids.stream().mapToObj(Integer::toString).collect(Collectors.joining(","));
    }
}
