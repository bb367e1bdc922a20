package dev.berth.placement.proof;

import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.proof.Oracle.Fit;
import dev.berth.placement.proof.Terms.Load;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks what a placement gives on one host, id by id, and ranks it. */
final class Validator {
    private final Part part;
    private final Terms terms;
    private final Resources given;
    private final List<Task> tasks;
    private final List<Core> cores;

    Validator(ClusterView view, Fit fit, HostPlacement placement) {
        HostView host = view.host(placement.host());
        terms = fit.rules().terms;
        given = placement.resources();
        tasks = placement.tasks();
        cores = host.host().hardware().cores();
        part =
                new Part(
                        terms,
                        host,
                        new Load(
                                tasks.size(),
                                terms.wantsGpus() ? devices(host, tasks, Device.GPU).size() : 0),
                        fit.link(),
                        "");
    }

    static void require(boolean holds, String rule) {
        if (!holds) {
            throw new AssertionError("broken rule: " + rule);
        }
    }

    Part part() {
        return part;
    }

    List<Device> devices(String kind) {
        if (terms.has(Option.Kind.EXCLUSIVE) && !terms.wantsGpus()) {
            // Such a job is steered to all that it holds, so any of that may be what it asked for.
            return DeviceRules.choices(part, kind).stream().findFirst().orElse(List.of());
        }
        return terms.has(Option.Kind.EXCLUSIVE) && part.wanted(kind).isEmpty()
                ? List.of()
                : devices(part.view(), tasks, kind);
    }

    private static List<Device> devices(HostView host, List<Task> tasks, String kind) {
        return host.host().hardware().devices().stream()
                .filter(
                        device ->
                                device.kind().equals(kind)
                                        && tasks.stream()
                                                .anyMatch(
                                                        task ->
                                                                task.devices()
                                                                        .contains(device.name())))
                .toList();
    }

    void check(Form form) {
        require(part.hostCanServe() && part.leavesEnough(), "the host can serve");
        require(part.view().canTake(given), "all that is given is free");
        checkDevices();
        checkCpus(form);
        checkAmounts();
        require(form == Form.FREE || isBound(), "enforced binding holds");
    }

    private void checkDevices() {
        Set<String> steered = new HashSet<>();
        for (String kind : List.of(Device.GPU, Device.NIC, RandomHardware.FPGA)) {
            require(part.candidates(kind).containsAll(devices(kind)), "devices pass the filters");
            require(
                    DeviceRules.fill(devices(kind), part.wanted(kind), Part::isOfType),
                    "devices are of the types and counts asked for");
            devices(kind).forEach(device -> steered.add(device.name()));
        }
        List<Device> gpus = devices(Device.GPU);
        require(DeviceRules.gpusGoTogether(part, gpus), "the GPUs go together");
        require(
                DeviceRules.nicLinks(part, gpus, devices(Device.NIC)).isPresent(),
                "NICs are close enough");
        if (terms.has(Option.Kind.EXCLUSIVE)) {
            require(
                    given.devices().equals(part.view().free().devices()),
                    "an exclusive job holds every device");
        } else {
            require(
                    steered.equals(Set.copyOf(given.deviceNames())),
                    "the job holds just its tasks' devices");
            require(
                    given.shares()
                            .equals(
                                    terms.share.isEmpty()
                                            ? Map.of()
                                            : Map.of(
                                                    gpus.getFirst().name(),
                                                    part.units(gpus.getFirst()))),
                    "the share is as asked");
        }
        if (terms.tasksOwnGpus()) {
            for (Task task : tasks) {
                require(
                        gpusOf(List.of(task)).size() == Math.max(1, terms.gpus(Scope.TASK)),
                        "each task has its GPUs");
            }
            for (Device gpu : gpus) {
                long users =
                        tasks.stream().filter(task -> task.devices().contains(gpu.name())).count();
                require(
                        users == Math.max(1, terms.count(Quantity.TASKS_PER_GPU)),
                        "each GPU has its tasks");
            }
        }
    }

    private void checkCpus(Form form) {
        IdSet used = cpusOf(tasks);
        int[] has = tasks.stream().mapToInt(task -> task.cpus().size()).sorted().toArray();
        int[] asked = Arrays.stream(part.cpusByTask()).sorted().toArray();
        require(used.size() == Arrays.stream(has).sum(), "no two tasks have the same CPU");
        require(
                IntStream.range(0, has.length).allMatch(task -> has[task] >= asked[task]),
                "each task has its CPUs");
        require(
                form == Form.EXTRA_CPUS
                        || terms.getsProportionalCpus()
                        || Arrays.equals(has, asked),
                "no task has more CPUs than asked for");
        IdSet held =
                terms.has(Option.Kind.EXCLUSIVE)
                        ? part.view().capacity().cpus()
                        : part.hardware().wholeCores(used);
        require(
                given.cpus().equals(held) && held.containsAll(used),
                "the job holds the whole cores that its tasks use");
        for (Core core : cores) {
            long users = tasks.stream().filter(task -> task.cpus().intersects(core.cpus())).count();
            require(
                    core.cpus().intersection(used).size() <= part.threads(core),
                    "threads per core");
            require(
                    !terms.has(Quantity.TASKS_PER_CORE)
                            || users <= terms.count(Quantity.TASKS_PER_CORE),
                    "tasks per core");
        }
        List<Integer> homes = new ArrayList<>();
        for (Task task : tasks) {
            List<Integer> sockets =
                    coresOf(List.of(task)).stream().map(Core::socket).distinct().toList();
            require(
                    sockets.size() == 1 || !part.keepsTasksOnOneSocket(form),
                    "each task keeps to one socket");
            require(
                    !task.affinity().isEmpty() && held.containsAll(task.affinity()),
                    "tasks are pinned within the job");
            homes.add(sockets.getFirst());
        }
        require(
                !part.limitsSockets()
                        || homes.stream()
                                .allMatch(
                                        home ->
                                                Collections.frequency(homes, home)
                                                        <= terms.count(Quantity.TASKS_PER_SOCKET)),
                "tasks per socket");
    }

    private void checkAmounts() {
        Hardware hardware = part.hardware();
        require(
                given.diskMib()
                        == (hardware.diskMib().isEmpty() ? 0 : terms.count(Quantity.DISK_PER_HOST)),
                "disk is as asked");
        if (part.memory().isPresent() || !terms.defaults.proportionalMemory()) {
            require(
                    given.memoryMib()
                            == (hardware.memoryMib().isEmpty() ? 0 : part.memory().orElse(0)),
                    "memory is as asked");
        }
        Set<Integer> near =
                cores.stream()
                        .filter(core -> given.cpus().intersects(core.cpus()))
                        .map(Core::numaNode)
                        .collect(Collectors.toSet());
        Set<Integer> withRoom = part.view().free().minus(given).memoryByNode().keySet();
        require(
                near.containsAll(given.memoryByNode().keySet())
                        || Collections.disjoint(near, withRoom),
                "memory is near the cores where it fits");
    }

    private boolean isBound() {
        List<List<Task>> units =
                terms.tasksOwnGpus() ? tasks.stream().map(List::of).toList() : List.of(tasks);
        return units.stream()
                .allMatch(
                        unit ->
                                coresOf(unit).stream()
                                                .allMatch(
                                                        core ->
                                                                gpusOf(unit).stream()
                                                                        .anyMatch(
                                                                                gpu ->
                                                                                        Part
                                                                                                .isLocal(
                                                                                                        gpu,
                                                                                                        core)))
                                        && gpusOf(unit).stream()
                                                .allMatch(
                                                        gpu ->
                                                                coresOf(unit).stream()
                                                                        .anyMatch(
                                                                                core ->
                                                                                        Part
                                                                                                .isLocal(
                                                                                                        gpu,
                                                                                                        core))));
    }

    Rank rank() {
        List<Device> gpus = devices(Device.GPU);
        IdSet used = cpusOf(tasks);
        int extra = used.size() - part.cpus();
        int[] local =
                CoreDealer.localities(part, gpus).stream().mapToInt(Integer::intValue).toArray();
        int[] cpusUsed =
                cores.stream().mapToInt(core -> core.cpus().intersection(used).size()).toArray();
        boolean spread =
                extra == 0 && (terms.tasksOwnGpus() || CoreDealer.isSpread(part, local, cpusUsed));
        int binding =
                gpus.isEmpty() || !isBound()
                        ? Rank.UNBOUND
                        : spread ? Rank.SPREAD : Rank.BOUND + extra;
        return Rank.of(
                part,
                gpus,
                DeviceRules.nicLinks(part, gpus, devices(Device.NIC)).orElseThrow(),
                binding);
    }

    private List<Device> gpusOf(List<Task> unit) {
        return devices(part.view(), unit, Device.GPU);
    }

    private List<Core> coresOf(List<Task> unit) {
        IdSet cpus = cpusOf(unit);
        return cores.stream().filter(core -> cpus.intersects(core.cpus())).toList();
    }

    private static IdSet cpusOf(List<Task> unit) {
        return unit.stream().map(Task::cpus).reduce(IdSet.EMPTY, IdSet::union);
    }
}
