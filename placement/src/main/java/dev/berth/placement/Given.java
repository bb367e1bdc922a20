package dev.berth.placement;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A job's part on one host, beside the host's view, for the checker. */
record Given(HostView view, HostPlacement part) {
    Hardware hardware() {
        return view.host().hardware();
    }

    Resources resources() {
        return part.resources();
    }

    List<Task> tasks() {
        return part.tasks();
    }

    boolean coresUnsaid() {
        return hardware().cores().isEmpty();
    }

    /** The devices of a kind that the job holds. */
    List<Device> held(String kind) {
        return devices(resources().deviceNames(), kind);
    }

    List<Device> devices(Collection<String> names, String kind) {
        List<Device> devices = new ArrayList<>();
        for (String name : names) {
            hardware()
                    .device(name)
                    .filter(device -> device.kind().equals(kind))
                    .ifPresent(devices::add);
        }
        return devices;
    }

    /** The devices of a kind that some task is steered to. */
    List<Device> steered(String kind) {
        Set<String> names = new LinkedHashSet<>();
        tasks().forEach(task -> names.addAll(task.devices()));
        return devices(names, kind);
    }

    IdSet taskCpus() {
        IdSet cpus = IdSet.EMPTY;
        for (Task task : tasks()) {
            cpus = cpus.union(task.cpus());
        }
        return cpus;
    }

    List<Core> cores(IdSet cpus) {
        return hardware().cores().stream().filter(core -> core.cpus().intersects(cpus)).toList();
    }

    Map<Integer, Long> coresBySocket() {
        return hardware().cores().stream()
                .collect(Collectors.groupingBy(Core::socket, Collectors.counting()));
    }

    /** The most tasks that have a CPU in any one place. */
    long mostTasksIn(Function<Core, Object> place) {
        Map<Object, Integer> counts = new HashMap<>();
        for (Task task : tasks()) {
            cores(task.cpus()).stream()
                    .map(place)
                    .distinct()
                    .forEach(key -> counts.merge(key, 1, Integer::sum));
        }
        return counts.values().stream().mapToInt(Integer::intValue).max().orElse(0);
    }

    boolean hasTaskAcrossSockets() {
        return tasks().stream()
                .anyMatch(
                        task ->
                                cores(task.cpus()).stream().map(Core::socket).distinct().count()
                                        > 1);
    }

    /** Whether each CPU is local to one of the GPUs, and each GPU to one of the CPUs. */
    boolean isBound(IdSet cpus, List<Device> gpus) {
        List<Core> cores = cores(cpus);
        return coresUnsaid()
                || gpus.isEmpty()
                || (cores.stream()
                                .allMatch(
                                        core -> gpus.stream().anyMatch(gpu -> gpu.isLocalTo(core)))
                        && gpus.stream().allMatch(gpu -> cores.stream().anyMatch(gpu::isLocalTo)));
    }
}
