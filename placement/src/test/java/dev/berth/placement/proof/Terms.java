package dev.berth.placement.proof;

import static dev.berth.placement.request.Quantity.CPUS_PER_GPU;
import static dev.berth.placement.request.Quantity.CPUS_PER_HOST;
import static dev.berth.placement.request.Quantity.CPUS_PER_TASK;
import static dev.berth.placement.request.Quantity.GPU_MEMORY;
import static dev.berth.placement.request.Quantity.MEMORY_PER_CPU;
import static dev.berth.placement.request.Quantity.MEMORY_PER_GPU;
import static dev.berth.placement.request.Quantity.MEMORY_PER_HOST;
import static dev.berth.placement.request.Quantity.SOCKETS_PER_HOST;
import static dev.berth.placement.request.Quantity.TASKS;
import static dev.berth.placement.request.Quantity.TASKS_PER_GPU;
import static dev.berth.placement.request.Quantity.TASKS_PER_HOST;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Devices.Alternative;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Names.Selector;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Share;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A request as docs/placement.md reads it, in one partition and with one of its alternatives. */
final class Terms {
    final Cluster cluster;
    final String partition;
    final Defaults defaults;
    final List<Requirement> requirements;
    final Optional<Share> share;
    private final Map<Quantity, Integer> counts = new EnumMap<>(Quantity.class);
    private final Map<Scope, Integer> gpuCounts = new EnumMap<>(Scope.class);

    /** A host's tasks and GPUs. A share counts as one GPU. */
    record Load(int tasks, int gpus) {}

    private Terms(Cluster cluster, String partition, List<Requirement> requirements) {
        this.cluster = cluster;
        this.partition = partition;
        this.requirements = requirements;
        defaults = cluster.settings().defaults();
        share = all(Share.class).stream().findFirst();
        all(Count.class).forEach(count -> counts.put(count.quantity(), (int) count.value()));
        for (Devices devices : devices(Device.GPU)) {
            gpuCounts.merge(devices.scope(), (int) only(devices).count(), Integer::sum);
        }
    }

    /** Every reading, in the order in which they are to be tried. */
    static List<Terms> of(Cluster cluster, Request request) {
        Map<Object, Requirement> latest = new LinkedHashMap<>();
        for (Request source : List.of(cluster.settings().defaults().added(), request)) {
            source.shape().requirements().forEach(each -> latest.put(each.subject(), each));
        }
        List<List<Requirement>> readings = List.of(List.of());
        for (Requirement requirement : latest.values()) {
            List<Requirement> choices =
                    requirement instanceof Devices(Scope scope, List<Alternative> alternatives)
                            ? alternatives.stream()
                                    .<Requirement>map(one -> new Devices(scope, List.of(one)))
                                    .toList()
                            : List.of(requirement);
            List<List<Requirement>> longer = new ArrayList<>();
            for (List<Requirement> start : readings) {
                choices.forEach(
                        choice ->
                                longer.add(
                                        Stream.concat(start.stream(), Stream.of(choice)).toList()));
            }
            readings = longer;
        }
        List<String> partitions = request.names(Selector.PARTITIONS);
        if (partitions.isEmpty()) {
            partitions = List.of(cluster.defaultPartition().map(Partition::name).orElse(""));
        }
        List<Terms> terms = new ArrayList<>();
        for (String partition : partitions) {
            readings.forEach(reading -> terms.add(new Terms(cluster, partition, reading)));
        }
        return terms;
    }

    <T> List<T> all(Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Requirement requirement : requirements) {
            if (kind.isInstance(requirement)) {
                found.add(kind.cast(requirement));
            }
        }
        return found;
    }

    List<Devices> devices(String kind) {
        List<Devices> found = all(Devices.class);
        found.removeIf(devices -> !devices.kind().equals(kind));
        return found;
    }

    static Alternative only(Devices devices) {
        return devices.alternatives().getFirst();
    }

    boolean has(Quantity quantity) {
        return counts.containsKey(quantity);
    }

    /** 0 if it is not given. */
    int count(Quantity quantity) {
        return counts.getOrDefault(quantity, 0);
    }

    /** 0 if it is not given. */
    int gpus(Scope scope) {
        return gpuCounts.getOrDefault(scope, 0);
    }

    boolean has(Option.Kind kind) {
        return requirements.contains(new Option(kind));
    }

    List<String> names(Selector selector) {
        for (Names names : all(Names.class)) {
            if (names.selector() == selector) {
                return names.names();
            }
        }
        return List.of();
    }

    Optional<Link> link(Closeness.Between between) {
        return all(Closeness.class).stream()
                .filter(each -> each.between() == between)
                .map(Closeness::link)
                .findFirst();
    }

    boolean wantsGpus() {
        return !gpuCounts.isEmpty() || share.isPresent() || (has(TASKS_PER_GPU) && has(TASKS));
    }

    boolean enforcesBinding() {
        return wantsGpus() && has(Option.Kind.ENFORCE_BINDING) && !has(Option.Kind.RELAX_BINDING);
    }

    boolean tasksOwnGpus() {
        return gpus(Scope.TASK) > 0 || has(TASKS_PER_GPU);
    }

    boolean namesCpus() {
        return has(CPUS_PER_TASK) || has(CPUS_PER_GPU) || has(CPUS_PER_HOST);
    }

    int cpusPerGpu() {
        return namesCpus() || share.isPresent() || !wantsGpus()
                ? count(CPUS_PER_GPU)
                : defaults.cpusPerGpu();
    }

    boolean getsProportionalCpus() {
        return defaults.proportionalCpus() && wantsGpus() && !namesCpus() && cpusPerGpu() == 0;
    }

    /** The job's tasks, given or following from its GPUs; 0 if neither. */
    int totalTasks() {
        if (has(TASKS)) {
            return count(TASKS);
        }
        return gpus(Scope.TASK) > 0
                ? gpus(Scope.JOB) / gpus(Scope.TASK)
                : gpus(Scope.JOB) * count(TASKS_PER_GPU);
    }

    /** Whether the flags allow one host this load. */
    boolean allows(Load load) {
        int tasks = load.tasks();
        int gpus = load.gpus();
        int perHost =
                share.isPresent()
                        ? 1
                        : gpus(Scope.HOST) + gpus(Scope.SOCKET) * count(SOCKETS_PER_HOST);
        int limit = count(TASKS_PER_HOST);
        boolean tasksFollow = totalTasks() > 0 || (tasksOwnGpus() && perHost > 0 && limit == 0);
        return tasks > 0
                && (gpus > 0) == wantsGpus()
                && (perHost == 0 || gpus == perHost)
                && (gpus(Scope.TASK) == 0 || gpus == tasks * gpus(Scope.TASK))
                && (!has(TASKS_PER_GPU) || tasks == gpus * count(TASKS_PER_GPU))
                && (tasksFollow ? limit == 0 || tasks <= limit : tasks == Math.max(1, limit));
    }

    /** Whether the flags contradict each other, whatever their numbers. */
    boolean isContradictory() {
        boolean aboutGpus =
                Stream.of(MEMORY_PER_GPU, GPU_MEMORY, TASKS_PER_GPU).anyMatch(this::has)
                        || !all(Requirement.DeviceFilter.class).isEmpty()
                        || !all(Closeness.class).isEmpty()
                        || has(Option.Kind.BEST_GPU_LINK);
        long types =
                devices(Device.GPU).stream()
                        .map(each -> only(each).type())
                        .filter(type -> !type.isEmpty())
                        .distinct()
                        .count();
        return Stream.of(MEMORY_PER_HOST, MEMORY_PER_CPU, MEMORY_PER_GPU).filter(this::has).count()
                        > 1
                || (has(CPUS_PER_TASK) && has(CPUS_PER_GPU))
                || (has(TASKS_PER_GPU)
                        && (has(TASKS_PER_HOST) || gpus(Scope.TASK) + gpus(Scope.SOCKET) > 0))
                || (gpus(Scope.SOCKET) > 0 && !has(SOCKETS_PER_HOST))
                || (share.isPresent() && !gpuCounts.isEmpty())
                || (gpuCounts.size() > 1 && types > 1)
                || (aboutGpus && !wantsGpus())
                || !cluster.hosts().stream()
                        .map(Host::name)
                        .toList()
                        .containsAll(names(Selector.REQUIRED_HOSTS));
    }
}
