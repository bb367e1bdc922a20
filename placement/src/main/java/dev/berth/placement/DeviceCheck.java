package dev.berth.placement;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Checks the devices of a well-formed placement. */
final class DeviceCheck {
    private final Request request;
    private final Placement placement;
    private final List<Given> hosts;

    /** Whole hosts come with devices that were not asked for, and need not suit the request. */
    private final boolean wholeHosts;

    /**
     * If the request steers tasks to GPUs itself, their GPUs say nothing of how they were dealt.
     */
    private final boolean steered;

    DeviceCheck(ClusterView view, Request request, Placement placement, List<Given> hosts) {
        this.request = request;
        this.placement = placement;
        this.hosts = hosts;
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

    boolean onWholeHosts() {
        return wholeHosts;
    }

    boolean meets(Devices devices) {
        return devices.alternatives().stream().anyMatch(wanted -> has(devices.scope(), wanted))
                && addsUp(devices);
    }

    boolean hasShare(Given host, Share share) {
        for (Device card : host.held(Device.GPU)) {
            long units = share.unitsOf(card);
            if (isOfType(card, share.type())
                    && units > 0
                    && (wholeHosts
                            || host.resources().shares().getOrDefault(card.name(), 0L) == units)) {
                return true;
            }
        }
        return false;
    }

    /** The devices of a kind that the request's conditions apply to. */
    List<Device> used(Given host, String kind) {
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
                    hosts.stream()
                            .allMatch(
                                    host ->
                                            count.applyAsLong(host.held(wanted.kind()))
                                                    >= wanted.count());
            case TASK ->
                    hosts.stream()
                            .allMatch(
                                    host ->
                                            count.applyAsLong(host.held(wanted.kind()))
                                                            >= wanted.count() * host.tasks().size()
                                                    && (steered
                                                            || host.tasks().stream()
                                                                    .allMatch(
                                                                            task ->
                                                                                    count
                                                                                                    .applyAsLong(
                                                                                                            host
                                                                                                                    .devices(
                                                                                                                            task
                                                                                                                                    .devices(),
                                                                                                                            wanted
                                                                                                                                    .kind()))
                                                                                            >= wanted
                                                                                                    .count())));
            case SOCKET ->
                    hosts.stream()
                            .allMatch(
                                    host ->
                                            host.coresUnsaid()
                                                    || request.count(Quantity.SOCKETS_PER_HOST)
                                                                    .orElse(1)
                                                            <= host
                                                                    .coresBySocket()
                                                                    .keySet()
                                                                    .stream()
                                                                    .filter(
                                                                            socket ->
                                                                                    count
                                                                                                    .applyAsLong(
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

    boolean isClose(Given host, Closeness closeness) {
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

    boolean isBound(Given host) {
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
}
