package dev.berth.placement.proof;

import static dev.berth.placement.request.Quantity.CORES_PER_SOCKET;
import static dev.berth.placement.request.Quantity.CPUS_PER_HOST;
import static dev.berth.placement.request.Quantity.CPUS_PER_TASK;
import static dev.berth.placement.request.Quantity.DISK_PER_HOST;
import static dev.berth.placement.request.Quantity.GPU_MEMORY;
import static dev.berth.placement.request.Quantity.MEMORY_PER_CPU;
import static dev.berth.placement.request.Quantity.MEMORY_PER_GPU;
import static dev.berth.placement.request.Quantity.MEMORY_PER_HOST;
import static dev.berth.placement.request.Quantity.SOCKETS_PER_HOST;
import static dev.berth.placement.request.Quantity.TASKS_PER_CORE;
import static dev.berth.placement.request.Quantity.TASKS_PER_GPU;
import static dev.berth.placement.request.Quantity.TASKS_PER_SOCKET;
import static dev.berth.placement.request.Quantity.THREADS_PER_CORE;

import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.proof.Terms.Load;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * What a job asks of one host.
 *
 * @param link the farthest that two of its GPUs may be
 * @param model the model that its GPUs must be of; empty for any
 */
record Part(Terms terms, HostView view, Load load, Link link, String model) {
    Part emptied() {
        return new Part(terms, view.emptied(), load, link, "");
    }

    Hardware hardware() {
        return view.host().hardware();
    }

    Link between(Device one, Device other) {
        return hardware().link(one.name(), other.name());
    }

    int distance(Device one, Device other) {
        return RandomHardware.LINKS.indexOf(between(one, other));
    }

    static boolean isLocal(Device device, Core core) {
        return device.cpus().isEmpty() || device.cpus().intersects(core.cpus());
    }

    /** The CPUs that each task asks for. Tasks that share a GPU are next to each other. */
    int[] cpusByTask() {
        int[] cpus = new int[load.tasks()];
        int group = terms.has(TASKS_PER_GPU) ? terms.count(TASKS_PER_GPU) : load.tasks();
        int dealt = terms.cpusPerGpu() * (terms.has(TASKS_PER_GPU) ? 1 : load.gpus());
        Arrays.setAll(
                cpus,
                task ->
                        Math.max(
                                Math.max(1, terms.count(CPUS_PER_TASK)),
                                dealt / group + (task % group < dealt % group ? 1 : 0)));
        if (Arrays.stream(cpus).sum() < terms.count(CPUS_PER_HOST)) {
            Arrays.setAll(
                    cpus,
                    task ->
                            Math.max(
                                    cpus[task],
                                    Math.ceilDiv(terms.count(CPUS_PER_HOST), load.tasks())));
        }
        return cpus;
    }

    int cpus() {
        return Arrays.stream(cpusByTask()).sum();
    }

    /** The most threads of the core that tasks may use. */
    int threads(Core core) {
        int all = core.cpus().size();
        return terms.has(THREADS_PER_CORE) ? Math.min(all, terms.count(THREADS_PER_CORE)) : all;
    }

    /** A task takes CPUs from a core in slots of this size. */
    int slot() {
        int smallest = hardware().cores().stream().mapToInt(this::threads).min().orElseThrow();
        return terms.has(TASKS_PER_CORE) ? Math.max(1, smallest / terms.count(TASKS_PER_CORE)) : 1;
    }

    int slots(Core core) {
        return terms.has(TASKS_PER_CORE)
                ? Math.min(terms.count(TASKS_PER_CORE), threads(core) / slot())
                : threads(core);
    }

    boolean limitsSockets() {
        return terms.has(TASKS_PER_SOCKET) && load.tasks() > terms.count(TASKS_PER_SOCKET);
    }

    boolean keepsTasksOnOneSocket(Form form) {
        return limitsSockets()
                || (form == Form.ONE_SOCKET && (terms.tasksOwnGpus() || load.tasks() == 1));
    }

    /** The memory asked for; empty if neither a flag nor a fixed default names any. */
    OptionalLong memory() {
        Defaults site = terms.defaults;
        for (Quantity flag : List.of(MEMORY_PER_HOST, MEMORY_PER_CPU, MEMORY_PER_GPU)) {
            if (terms.has(flag)) {
                long times =
                        flag == MEMORY_PER_CPU ? cpus() : flag == MEMORY_PER_GPU ? load.gpus() : 1;
                return OptionalLong.of(
                        terms.count(flag) == 0
                                ? view.capacity().memoryMib()
                                : times * terms.count(flag));
            }
        }
        return LongStream.of(
                        terms.share.isPresent() ? 0 : site.memoryPerGpuMib() * load.gpus(),
                        site.memoryPerCpuMib() * cpus(),
                        site.memoryPerHostMib())
                .filter(mib -> mib > 0)
                .findFirst();
    }

    /** All that does not depend on which cores and devices are chosen. */
    boolean hostCanServe() {
        Hardware hardware = hardware();
        Map<Integer, Integer> sockets = new HashMap<>();
        hardware.cores().forEach(core -> sockets.merge(core.socket(), 1, Integer::sum));
        Resources free = view.free();
        return view.isInService()
                && (!terms.has(Option.Kind.EXCLUSIVE) || view.taken().isEmpty())
                && sockets.values().stream()
                                .filter(cores -> cores >= terms.count(CORES_PER_SOCKET))
                                .count()
                        >= Math.max(1, terms.count(SOCKETS_PER_HOST))
                && hardware.cores().stream()
                        .anyMatch(core -> core.cpus().size() >= terms.count(THREADS_PER_CORE))
                && (hardware.memoryMib().isEmpty() || memory().orElse(0) <= free.memoryMib())
                && (hardware.diskMib().isEmpty() || terms.count(DISK_PER_HOST) <= free.diskMib());
    }

    /** Whether the site's amounts per idle GPU remain beside the job. */
    boolean leavesEnough() {
        Settings site = terms.cluster.settings();
        if ((site.cpusPerIdleGpu() == 0 && site.memoryPerIdleGpuMib() == 0)
                || terms.has(Option.Kind.EXCLUSIVE)) {
            return true;
        }
        long idle =
                Math.max(
                        0,
                        hardware().devices().stream()
                                        .filter(device -> device.isGpu() && isIdle(device))
                                        .count()
                                - load.gpus());
        Resources free = view.free();
        long cpus = site.cpusPerIdleGpu();
        long memory = site.memoryPerIdleGpuMib();
        return cpus() <= Math.max(free.cpus().size() - cpus * idle, cpus * load.gpus())
                && (hardware().memoryMib().isEmpty()
                        || memory().orElse(0)
                                <= Math.max(
                                        free.memoryMib() - memory * idle, memory * load.gpus()));
    }

    boolean isIdle(Device device) {
        return view.freeUnits(device) == device.shareUnits();
    }

    /** One entry for each device wanted: its type, or empty for any. */
    List<String> wanted(String kind) {
        List<String> types = new ArrayList<>();
        List<Devices> entries = terms.devices(kind);
        if (kind.equals(Device.GPU)
                && entries.stream().filter(each -> each.scope() == Scope.HOST).count() < 2) {
            String type =
                    entries.stream()
                            .map(each -> Terms.only(each).type())
                            .max(Comparator.naturalOrder())
                            .orElse("");
            return Collections.nCopies(load.gpus(), terms.share.map(Share::type).orElse(type));
        }
        for (Devices entry : entries) {
            int times = entry.scope() == Scope.TASK ? load.tasks() : 1;
            types.addAll(
                    Collections.nCopies(
                            times * (int) Terms.only(entry).count(), Terms.only(entry).type()));
        }
        return types;
    }

    static boolean isOfType(Device device, String type) {
        return type.isEmpty() ? !device.onlyByType() : device.matchesType(type);
    }

    /** The devices of a kind that are free and pass the request's filters. */
    List<Device> candidates(String kind) {
        return hardware().devices().stream()
                .filter(
                        device ->
                                device.kind().equals(kind)
                                        && (device.isGpu() ? isUsableGpu(device) : isIdle(device)))
                .toList();
    }

    private boolean isUsableGpu(Device gpu) {
        return units(gpu) <= view.freeUnits(gpu)
                && gpu.memoryMib() >= terms.count(GPU_MEMORY)
                && (model.isEmpty() || model.equals(gpu.model()))
                && terms.all(DeviceFilter.class).stream()
                        .allMatch(filter -> gpu.memoryMib() >= Long.parseLong(filter.text()));
    }

    /** How many of the card's units the job would take. */
    long units(Device gpu) {
        if (terms.share.isEmpty()) {
            return gpu.shareUnits();
        }
        long amount = terms.share.get().amount();
        return switch (terms.share.get().unit()) {
            case SHARDS -> gpu.shards() == 0 ? Long.MAX_VALUE : amount;
            case MIB -> Math.ceilDiv(amount * gpu.shareUnits(), gpu.memoryMib());
            case MILLIONTHS -> Math.ceilDiv(amount * gpu.shareUnits(), 1_000_000);
        };
    }

    /** Whether two GPUs may both be the job's. */
    boolean mayPair(Device one, Device other) {
        return between(one, other).isAtLeastAsCloseAs(link)
                && (one.model().equals(other.model())
                        || !terms.requirements.contains(SameAttribute.GPU_MODEL));
    }

    boolean isOnSocket(Device gpu, int socket) {
        return hardware().cores().stream()
                .anyMatch(core -> core.socket() == socket && isLocal(gpu, core));
    }

    List<Integer> sockets() {
        return hardware().cores().stream().map(Core::socket).distinct().toList();
    }

    List<Device> nicsInService() {
        return hardware().devices().stream()
                .filter(device -> device.isNic() && view.isInService(device.name()))
                .toList();
    }
}
