package dev.berth.placement;

import dev.berth.placement.hardware.Core;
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
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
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

    /** A slice counts only if a clause names its type, which may be one of another scope. */
    private boolean isOfType(Device device, String type) {
        if (!type.isEmpty()) {
            return device.matchesType(type);
        }
        return !device.onlyByType()
                || request.all(Devices.class).stream()
                        .flatMap(devices -> devices.alternatives().stream())
                        .anyMatch(named -> device.matchesType(named.type()));
    }

    boolean holdsNoUnaskedSlice(Given host) {
        return host.held(Device.GPU).stream().allMatch(gpu -> isOfType(gpu, ""));
    }

    private List<Device> ofType(List<Device> devices, Devices.Alternative wanted) {
        return devices.stream().filter(device -> isOfType(device, wanted.type())).toList();
    }

    private boolean has(Devices.Scope scope, Devices.Alternative wanted) {
        Function<Given, List<Device>> held = host -> ofType(host.held(wanted.kind()), wanted);
        return switch (scope) {
            case JOB ->
                    hosts.stream().mapToLong(host -> held.apply(host).size()).sum()
                            >= wanted.count();
            case HOST ->
                    hosts.stream()
                            .allMatch(
                                    host ->
                                            held.apply(host).size() >= wanted.count()
                                                    && servesEveryEntry(host, wanted.kind()));
            case TASK ->
                    hosts.stream().allMatch(host -> hasPerTask(host, held.apply(host), wanted));
            case SOCKET ->
                    hosts.stream()
                            .allMatch(host -> hasPerSocket(host, held.apply(host), wanted.count()));
        };
    }

    private boolean hasPerTask(Given host, List<Device> held, Devices.Alternative wanted) {
        Predicate<Task> served =
                task ->
                        ofType(host.devices(task.devices(), wanted.kind()), wanted).size()
                                >= wanted.count();
        return held.size() >= wanted.count() * host.tasks().size()
                && (steered || host.tasks().stream().allMatch(served));
    }

    private boolean hasPerSocket(Given host, List<Device> held, long count) {
        List<Needs.Need> sockets = new ArrayList<>();
        for (int socket : host.coresBySocket().keySet()) {
            List<Core> cores =
                    host.hardware().cores().stream()
                            .filter(core -> core.socket() == socket)
                            .toList();
            sockets.add(
                    new Needs.Need(count, device -> cores.stream().anyMatch(device::isLocalTo)));
        }
        return host.coresUnsaid()
                || Needs.canMeet(held, sockets, request.count(Quantity.SOCKETS_PER_HOST).orElse(1));
    }

    /** A device whose model suits two entries can still serve only one of them. */
    private boolean servesEveryEntry(Given host, String kind) {
        Map<Object, Needs.Need> entries = new HashMap<>();
        for (Devices entry : request.all(Devices.class)) {
            if (entry.scope() == Devices.Scope.HOST
                    && entry.kind().equals(kind)
                    && entry.alternatives().size() == 1) {
                Devices.Alternative only = entry.alternatives().getFirst();
                Predicate<Device> suits =
                        device ->
                                only.type().isEmpty()
                                        ? !device.onlyByType()
                                        : device.matchesType(only.type());
                entries.put(entry.subject(), new Needs.Need(only.count(), suits));
            }
        }
        return entries.size() < 2
                || Needs.canMeet(host.held(kind), List.copyOf(entries.values()), entries.size());
    }

    /** No device serves two clauses of one scope, and none is given unasked. */
    boolean addsUp(Devices devices) {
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
        Predicate<String> hasNic =
                gpu ->
                        nics.stream()
                                .map(nic -> hardware.link(gpu, nic.name()))
                                .anyMatch(link -> link.isAtLeastAsCloseAs(closeness.link()));
        return switch (closeness.between()) {
            case GPUS ->
                    hardware.worstLink(gpus)
                            .map(worst -> worst.isAtLeastAsCloseAs(closeness.link()))
                            .orElse(true);
            case GPU_AND_NIC -> gpus.stream().allMatch(hasNic);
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
