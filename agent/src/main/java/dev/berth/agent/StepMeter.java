package dev.berth.agent;

import dev.berth.agent.system.Processes;
import dev.berth.protocol.wire.StepUseMessage;
import dev.berth.protocol.wire.TaskUseMessage;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a running step's processes use. A task is a child of the shepherd and all below it. */
final class StepMeter {
    private static final int MAX_PROCESSES = 65_536;

    private StepMeter() {}

    static StepUseMessage measure(long shepherd, List<Path> cgroups) {
        Map<Long, TaskUseMessage.Builder> tasks = new TreeMap<>();
        List<ProcessHandle> processes =
                ProcessHandle.of(shepherd).stream()
                        .flatMap(ProcessHandle::descendants)
                        .limit(MAX_PROCESSES)
                        .toList();
        for (ProcessHandle process : processes) {
            List<Long> lineage = Processes.lineage(process.pid());
            int depth = lineage.indexOf(shepherd);
            if (depth > 0) {
                Map<String, Long> counters = Processes.counters(process.pid());
                TaskUseMessage.Builder task =
                        tasks.computeIfAbsent(
                                lineage.get(depth - 1), _ -> TaskUseMessage.newBuilder());
                task.addPids(process.pid())
                        .setCpuMillis(task.getCpuMillis() + Processes.cpuMillis(process.pid()))
                        .setResidentKib(task.getResidentKib() + counters.getOrDefault("VmRSS", 0L))
                        .setPeakResidentKib(
                                task.getPeakResidentKib() + counters.getOrDefault("VmHWM", 0L))
                        .setPeakVirtualKib(
                                task.getPeakVirtualKib() + counters.getOrDefault("VmPeak", 0L))
                        .setReadBytes(task.getReadBytes() + counters.getOrDefault("rchar", 0L))
                        .setWrittenBytes(
                                task.getWrittenBytes() + counters.getOrDefault("wchar", 0L));
            }
        }
        StepUseMessage.Builder use = StepUseMessage.newBuilder();
        tasks.values().forEach(use::addTasks);
        cgroups.forEach(folder -> use.addCgroups(folder.toString()));
        return use.build();
    }
}
