package dev.berth.placement;

import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a well-formed placement against requirements, one at a time. */
final class ClauseCheck {
    private final ClusterView view;
    private final Request request;
    private final Placement placement;
    private final DevicePredicates predicates;
    private final List<Given> hosts = new ArrayList<>();

    /** Whole hosts come with devices that were not asked for, and need not suit the request. */
    private final boolean wholeHosts;

    /**
     * If the request steers tasks to GPUs itself, their GPUs say nothing of how they were dealt.
     */
    private final boolean steered;

    ClauseCheck(
            ClusterView view, Request request, Placement placement, DevicePredicates predicates) {
        this.view = view;
        this.request = request;
        this.placement = placement;
        this.predicates = predicates;
        placement.hosts().forEach(part -> hosts.add(new Given(view.host(part.host()), part)));
        wholeHosts =
                request.has(Option.Kind.EXCLUSIVE) || FormCheck.mayBeExclusive(view, placement);
        steered =
                Stream.of(
                                request,
                                view.cluster().settings().defaults().added(),
                                view.cluster()
                                        .partition(placement.partition())
                                        .map(partition -> partition.defaults().added())
                                        .orElse(Request.EMPTY))
                        .anyMatch(
                                clauses ->
                                        clauses.all(Pinning.class).stream()
                                                .anyMatch(
                                                        pinning ->
                                                                pinning.target()
                                                                        == Pinning.Target.GPUS));
    }

    boolean meets(Requirement requirement) {
        return switch (requirement) {
            case Count count -> meets(count.quantity(), count.value());
            case HostCount range ->
                    hosts.size() <= range.max()
                            && hosts.size()
                                    >= Math.min(
                                            range.min(),
                                            request.count(Quantity.TASKS).orElse(range.min()));
            case Devices devices ->
                    devices.alternatives().stream().anyMatch(wanted -> has(devices.scope(), wanted))
                            && addsUp(devices);
            case Share share ->
                    each(
                            host ->
                                    host.held(Device.GPU).stream()
                                            .anyMatch(
                                                    card ->
                                                            isOfType(card, share.type())
                                                                    && share.unitsOf(card) > 0
                                                                    && (wholeHosts
                                                                            || host.resources()
                                                                                            .shares()
                                                                                            .getOrDefault(
                                                                                                    card
                                                                                                            .name(),
                                                                                                    0L)
                                                                                    == share
                                                                                            .unitsOf(
                                                                                                    card))));
            case Closeness closeness -> each(host -> isClose(host, closeness));
            case Option option -> meets(option.kind());
            case Names names -> meets(names.selector(), names.names());
            case Features features -> meets(features.expression());
            case DeviceFilter filter ->
                    predicates.compile(filter.language(), filter.text())
                                    instanceof DevicePredicates.Accepted accepted
                            && each(
                                    host ->
                                            used(host, filter.kind()).stream()
                                                    .allMatch(accepted.test()));
            case SameAttribute same -> {
                List<Optional<Attribute>> values =
                        hosts.stream()
                                .flatMap(
                                        host ->
                                                same.kinds().stream()
                                                        .flatMap(kind -> used(host, kind).stream()))
                                .map(device -> device.attribute(same.attribute()))
                                .distinct()
                                .toList();
                yield values.size() <= 1 && values.stream().allMatch(Optional::isPresent);
            }
            case Distribution _, Pinning _ -> true;
        };
    }

    private boolean each(Predicate<Given> test) {
        for (Given host : hosts) {
            if (!test.test(host)) {
                return false;
            }
        }
        return true;
    }

    /** The devices of a kind that the request's conditions apply to. */
    private List<Device> used(Given host, String kind) {
        if (!wholeHosts) {
            return host.held(kind);
        }
        boolean asked =
                request.all(Devices.class).stream()
                        .anyMatch(
                                devices ->
                                        devices.kind().equals(kind)
                                                && devices.alternatives().stream()
                                                        .allMatch(wanted -> wanted.count() > 0));
        boolean gpus =
                request.all(Devices.class).stream()
                        .anyMatch(devices -> devices.kind().equals(Device.GPU));
        return asked && gpus && !steered ? host.steered(kind) : List.of();
    }

    private boolean meets(Quantity quantity, long value) {
        return switch (quantity) {
            case TASKS -> placement.taskCount() == value;
            case TASKS_PER_HOST ->
                    each(
                            host ->
                                    host.tasks().size() == value
                                            || (host.tasks().size() < value && tasksAreCounted()));
            case TASKS_PER_SOCKET -> each(host -> host.mostTasksIn(Core::socket) <= value);
            case TASKS_PER_CORE -> each(host -> host.mostTasksIn(Core::cpus) <= value);
            case TASKS_PER_GPU ->
                    wholeHosts
                            || each(
                                    host ->
                                            host.tasks().size()
                                                    == value * host.held(Device.GPU).size());
            case CPUS_PER_TASK ->
                    each(
                            host ->
                                    host.coresUnsaid()
                                            || host.tasks().stream()
                                                    .allMatch(task -> task.cpus().size() >= value));
            case CPUS_PER_GPU ->
                    each(
                            host ->
                                    host.coresUnsaid()
                                            || host.taskCpus().size()
                                                    >= value * used(host, Device.GPU).size());
            case CPUS_PER_HOST ->
                    each(host -> host.coresUnsaid() || host.taskCpus().size() >= value);
            case SOCKETS_PER_HOST ->
                    each(host -> host.coresUnsaid() || coresBySocket(host).size() >= value);
            case CORES_PER_SOCKET ->
                    each(
                            host ->
                                    host.coresUnsaid()
                                            || Collections.max(coresBySocket(host).values())
                                                    >= value);
            case THREADS_PER_CORE ->
                    each(
                            host ->
                                    host.hardware().cores().stream()
                                            .allMatch(
                                                    core ->
                                                            core.cpus()
                                                                            .intersection(
                                                                                    host.taskCpus())
                                                                            .size()
                                                                    <= value));
            case MEMORY_PER_HOST -> each(host -> hasMemory(host, value, 1));
            case MEMORY_PER_CPU ->
                    each(
                            host ->
                                    hasMemory(
                                            host,
                                            value,
                                            host.tasks().size()
                                                    * request.count(Quantity.CPUS_PER_TASK)
                                                            .orElse(1)));
            case MEMORY_PER_GPU ->
                    each(host -> hasMemory(host, value, used(host, Device.GPU).size()));
            case DISK_PER_HOST ->
                    each(
                            host ->
                                    host.resources().diskMib() >= value
                                            || host.hardware().diskMib().isEmpty()
                                            || (view.isNested()
                                                    && host.view().capacity().diskMib() == 0));
            case GPU_MEMORY ->
                    each(
                            host ->
                                    used(host, Device.GPU).stream()
                                            .allMatch(card -> card.memoryMib() >= value));
            case SWITCHES ->
                    placement.hostNames().stream()
                                    .map(
                                            name ->
                                                    view.cluster().switches().stream()
                                                            .filter(
                                                                    leaf ->
                                                                            leaf.hosts()
                                                                                    .contains(name))
                                                            .findFirst()
                                                            .map(NetworkSwitch::name))
                                    .distinct()
                                    .count()
                            <= value;
        };
    }

    private boolean tasksAreCounted() {
        return request.count(Quantity.TASKS).isPresent()
                || request.all(Devices.class).stream()
                        .anyMatch(devices -> devices.scope() == Devices.Scope.TASK);
    }

    private static Map<Integer, Long> coresBySocket(Given host) {
        return host.hardware().cores().stream()
                .collect(Collectors.groupingBy(Core::socket, Collectors.counting()));
    }

    private boolean hasMemory(Given host, long mib, long times) {
        long all = host.view().capacity().memoryMib();
        return host.hardware().memoryMib().isEmpty()
                || (view.isNested() && all == 0)
                || host.resources().memoryMib() >= (mib == 0 ? all : mib * times);
    }

    private static boolean isOfType(Device device, String type) {
        return type.isEmpty() || device.matchesType(type);
    }

    private boolean has(Devices.Scope scope, Devices.Alternative wanted) {
        ToLongFunction<List<Device>> count =
                devices ->
                        devices.stream().filter(device -> isOfType(device, wanted.type())).count();
        return switch (scope) {
            case JOB ->
                    hosts.stream()
                                    .mapToLong(host -> count.applyAsLong(host.held(wanted.kind())))
                                    .sum()
                            >= wanted.count();
            case HOST ->
                    each(host -> count.applyAsLong(host.held(wanted.kind())) >= wanted.count());
            case TASK ->
                    each(
                            host ->
                                    count.applyAsLong(host.held(wanted.kind()))
                                                    >= wanted.count() * host.tasks().size()
                                            && (steered
                                                    || host.tasks().stream()
                                                            .allMatch(
                                                                    task ->
                                                                            count.applyAsLong(
                                                                                            host
                                                                                                    .devices(
                                                                                                            task
                                                                                                                    .devices(),
                                                                                                            wanted
                                                                                                                    .kind()))
                                                                                    >= wanted
                                                                                            .count())));
            case SOCKET ->
                    each(
                            host ->
                                    host.coresUnsaid()
                                            || request.count(Quantity.SOCKETS_PER_HOST).orElse(1)
                                                    <= coresBySocket(host).keySet().stream()
                                                            .filter(
                                                                    socket ->
                                                                            count.applyAsLong(
                                                                                            host
                                                                                                    .held(
                                                                                                            wanted
                                                                                                                    .kind())
                                                                                                    .stream()
                                                                                                    .filter(
                                                                                                            device ->
                                                                                                                    host
                                                                                                                            .hardware()
                                                                                                                            .cores()
                                                                                                                            .stream()
                                                                                                                            .anyMatch(
                                                                                                                                    core ->
                                                                                                                                            core
                                                                                                                                                                    .socket()
                                                                                                                                                            == socket
                                                                                                                                                    && device
                                                                                                                                                            .isLocalTo(
                                                                                                                                                                    core)))
                                                                                                    .toList())
                                                                                    >= wanted
                                                                                            .count())
                                                            .count());
        };
    }

    /** No device serves two clauses of one scope, and none is given unasked. */
    private boolean addsUp(Devices devices) {
        Map<Object, Devices> peers = new HashMap<>();
        for (Devices other : request.all(Devices.class)) {
            if (other.scope() == devices.scope() && other.kind().equals(devices.kind())) {
                peers.put(other.subject(), other);
            }
        }
        long fewest = 0;
        long most = 0;
        for (Devices peer : peers.values()) {
            fewest +=
                    peer.alternatives().stream()
                            .mapToLong(Devices.Alternative::count)
                            .min()
                            .orElse(0);
            most +=
                    peer.alternatives().stream()
                            .mapToLong(Devices.Alternative::count)
                            .max()
                            .orElse(0);
        }
        long times =
                switch (devices.scope()) {
                    case JOB -> 1;
                    case HOST -> hosts.size();
                    case SOCKET ->
                            hosts.size() * request.count(Quantity.SOCKETS_PER_HOST).orElse(1);
                    case TASK -> placement.taskCount();
                };
        long held = hosts.stream().mapToLong(host -> host.held(devices.kind()).size()).sum();
        return held >= fewest * times && (wholeHosts || fewest == 0 || held <= most * times);
    }

    private boolean isClose(Given host, Closeness closeness) {
        Hardware hardware = host.hardware();
        List<String> gpus = used(host, Device.GPU).stream().map(Device::name).toList();
        List<Device> nics =
                host.held(Device.NIC).isEmpty()
                        ? hardware.devices().stream()
                                .filter(device -> device.isNic() && host.view().isReachable(device))
                                .toList()
                        : host.held(Device.NIC);
        return switch (closeness.between()) {
            case GPUS ->
                    hardware.worstLink(gpus)
                            .map(worst -> worst.isAtLeastAsCloseAs(closeness.link()))
                            .orElse(true);
            case GPU_AND_NIC ->
                    gpus.stream()
                            .allMatch(
                                    gpu ->
                                            nics.stream()
                                                    .anyMatch(
                                                            nic ->
                                                                    hardware.link(gpu, nic.name())
                                                                            .isAtLeastAsCloseAs(
                                                                                    closeness
                                                                                            .link())));
        };
    }

    private boolean meets(Option.Kind kind) {
        return switch (kind) {
            case ENFORCE_BINDING -> request.has(Option.Kind.RELAX_BINDING) || each(this::isBound);
            case EXCLUSIVE ->
                    each(
                            host ->
                                    host.view().taken().isEmpty()
                                            && host.resources()
                                                    .cpus()
                                                    .equals(host.view().capacity().cpus())
                                            && host.resources()
                                                    .devices()
                                                    .equals(host.view().free().devices()));
            case EVEN ->
                    hosts.stream()
                                    .map(
                                            host ->
                                                    List.of(
                                                            host.tasks().size(),
                                                            wholeHosts
                                                                    ? 0
                                                                    : host.resources()
                                                                            .deviceNames()
                                                                            .size()))
                                    .distinct()
                                    .count()
                            == 1;
            case RELAX_BINDING, BEST_GPU_LINK -> true;
        };
    }

    private boolean isBound(Given host) {
        boolean byTask =
                request.count(Quantity.TASKS_PER_GPU).isPresent()
                        || request.all(Devices.class).stream()
                                .anyMatch(
                                        devices ->
                                                devices.scope() == Devices.Scope.TASK
                                                        && devices.kind().equals(Device.GPU));
        return (byTask && !steered)
                ? host.tasks().stream()
                        .allMatch(
                                task ->
                                        host.isBound(
                                                task.cpus(),
                                                host.devices(task.devices(), Device.GPU)))
                : host.isBound(host.taskCpus(), used(host, Device.GPU));
    }

    private boolean meets(Names.Selector selector, List<String> list) {
        Set<String> names = new HashSet<>(list);
        return switch (selector) {
            case SITES ->
                    names.isEmpty() || each(host -> names.contains(host.view().host().site()));
            case PARTITIONS ->
                    names.isEmpty() || view.isNested() || names.contains(placement.partition());
            case REQUIRED_HOSTS ->
                    placement.hostNames().stream().filter(names::contains).count()
                            == Math.min(names.size(), hosts.size());
            case EXCLUDED_HOSTS -> each(host -> !names.contains(host.view().name()));
            case ALLOWED_HOSTS -> each(host -> names.contains(host.view().name()));
        };
    }

    private boolean meets(FeatureExpression expression) {
        List<FeatureExpression> operands = expression.operands();
        return switch (expression.operator()) {
            case ALL -> operands.stream().allMatch(this::meets);
            case SAME -> operands.stream().anyMatch(this::meets);
            case AT_LEAST ->
                    hosts.stream()
                                    .filter(
                                            host ->
                                                    operands.getFirst()
                                                            .admits(host.view().host().features()))
                                    .count()
                            >= expression.count();
            case HAS, NOT, ANY -> each(host -> expression.admits(host.view().host().features()));
        };
    }
}
