package dev.berth.placement;

import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Checks a well-formed placement against requirements, one at a time. */
final class ClauseCheck {
    private final ClusterView view;
    private final Request request;
    private final Placement placement;
    private final DevicePredicates predicates;
    private final List<Given> hosts = new ArrayList<>();

    private final DeviceCheck devices;

    ClauseCheck(
            ClusterView view, Request request, Placement placement, DevicePredicates predicates) {
        this.view = view;
        this.request = request;
        this.placement = placement;
        this.predicates = predicates;
        placement.hosts().forEach(part -> hosts.add(new Given(view.host(part.host()), part)));
        devices = new DeviceCheck(view, request, placement, hosts);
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
            case Devices wanted ->
                    wanted.selections().isEmpty()
                            ? devices.meets(wanted)
                            : servesSelections() && devices.addsUp(wanted);
            case Agreement _ -> servesSelections();
            case Share share -> each(host -> devices.hasShare(host, share));
            case Closeness closeness -> each(host -> devices.isClose(host, closeness));
            case Option option -> meets(option.kind());
            case Names names -> meets(names.selector(), names.names());
            case Features features -> meets(features.expression());
            case DeviceFilter filter ->
                    predicates.compile(filter.language(), filter.text())
                                    instanceof DevicePredicates.Accepted accepted
                            && each(
                                    host ->
                                            devices.used(host, filter.kind()).stream()
                                                    .allMatch(accepted.test()));
            case SameAttribute same -> {
                List<Optional<Attribute>> values =
                        hosts.stream()
                                .flatMap(
                                        host ->
                                                same.kinds().stream()
                                                        .flatMap(
                                                                kind ->
                                                                        devices
                                                                                .used(host, kind)
                                                                                .stream()))
                                .map(device -> device.attribute(same.attribute()))
                                .distinct()
                                .toList();
                yield values.size() <= 1 && values.stream().allMatch(Optional::isPresent);
            }
            case Distribution _, Pinning _ -> true;
        };
    }

    private boolean servesSelections() {
        SelectionCheck selections = new SelectionCheck(request, predicates);
        return each(
                host ->
                        selections
                                .assign(
                                        host.hardware().devices().stream()
                                                .filter(
                                                        device ->
                                                                host.resources()
                                                                        .devices()
                                                                        .contains(device.name()))
                                                .toList())
                                .isPresent());
    }

    private boolean each(Predicate<Given> test) {
        for (Given host : hosts) {
            if (!test.test(host)) {
                return false;
            }
        }
        return true;
    }

    private boolean meets(Quantity quantity, long value) {
        return switch (quantity) {
            case TASKS -> placement.taskCount() == value;
            case TASKS_PER_HOST ->
                    each(
                            host ->
                                    host.tasks().size() == value
                                            || (host.tasks().size() < value && tasksAreCounted()));
            case TASKS_PER_SOCKET ->
                    each(
                            host ->
                                    host.tasks().size() <= value
                                            || (!host.hasTaskAcrossSockets()
                                                    && host.mostTasksIn(Core::socket) <= value));
            case TASKS_PER_CORE -> each(host -> host.mostTasksIn(Core::cpus) <= value);
            case TASKS_PER_GPU ->
                    each(
                            host ->
                                    devices.onWholeHosts()
                                            ? host.tasks().size() % value == 0
                                            : host.tasks().size()
                                                            == value * host.held(Device.GPU).size()
                                                    && devices.holdsNoUnaskedSlice(host));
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
                                                    >= value
                                                            * devices.used(host, Device.GPU)
                                                                    .size());
            case CPUS_PER_HOST ->
                    each(host -> host.coresUnsaid() || host.taskCpus().size() >= value);
            case SOCKETS_PER_HOST ->
                    each(host -> host.coresUnsaid() || host.coresBySocket().size() >= value);
            case CORES_PER_SOCKET ->
                    each(
                            host ->
                                    host.coresUnsaid()
                                            || Collections.max(host.coresBySocket().values())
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
                    each(host -> hasMemory(host, value, devices.used(host, Device.GPU).size()));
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
                                    devices.used(host, Device.GPU).stream()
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
                        .anyMatch(wanted -> wanted.scope() == Devices.Scope.TASK);
    }

    private boolean hasMemory(Given host, long mib, long times) {
        long all = host.view().capacity().memoryMib();
        return host.hardware().memoryMib().isEmpty()
                || (view.isNested() && all == 0)
                || host.resources().memoryMib() >= (mib == 0 ? all : mib * times);
    }

    private boolean meets(Option.Kind kind) {
        return switch (kind) {
            case ENFORCE_BINDING ->
                    request.has(Option.Kind.RELAX_BINDING) || each(devices::isBound);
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
                                                            devices.onWholeHosts()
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

    private boolean meets(Names.Selector selector, List<String> list) {
        Set<String> names = new HashSet<>(list);
        return switch (selector) {
            case SITES ->
                    names.isEmpty()
                            || each(
                                    host ->
                                            names.stream()
                                                    .anyMatch(
                                                            host.view().host().site()
                                                                    ::equalsIgnoreCase));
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
