package dev.berth.placement.index;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Share;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Roughly what a GPU job takes from one host, for the packing policy.
 *
 * @param share if not null, it takes this in place of whole GPUs
 */
public record Footprint(long gpus, @Nullable Share share, Cards cards, long cpus, long memoryMib) {
    /**
     * The cards that the job accepts.
     *
     * @param types any of these will do; an empty one takes any card
     */
    public record Cards(
            List<String> types, List<Requirement.DeviceFilter> filters, long memoryMib) {}

    /**
     * Empty for a request without GPUs. The request may be invalid; the result is then harmless.
     */
    static Optional<Footprint> of(Request request) {
        long hosts =
                request.all(HostCount.class).stream()
                        .mapToLong(count -> sane(count.min()))
                        .max()
                        .orElse(1);
        long tasks =
                request.count(Quantity.TASKS_PER_HOST)
                        .orElse(Math.ceilDiv(count(request, Quantity.TASKS), hosts));
        for (Share share : request.all(Share.class)) {
            return Optional.of(of(request, sane(tasks), 1, share, List.of(share.type())));
        }
        for (Devices devices : request.all(Devices.class)) {
            long count = devices.alternatives().getFirst().count();
            if (devices.kind().equals(Device.GPU) && count > 0) {
                long gpus =
                        switch (devices.scope()) {
                            case JOB -> Math.ceilDiv(count, hosts);
                            case HOST -> count;
                            case SOCKET -> sane(count) * count(request, Quantity.SOCKETS_PER_HOST);
                            case TASK -> sane(count) * sane(tasks);
                        };
                return Optional.of(
                        of(
                                request,
                                sane(tasks),
                                sane(gpus),
                                null,
                                devices.alternatives().stream()
                                        .map(Devices.Alternative::type)
                                        .toList()));
            }
        }
        return Optional.empty();
    }

    private static Footprint of(
            Request request, long tasks, long gpus, @Nullable Share share, List<String> types) {
        long cpus =
                sane(
                        Math.max(
                                tasks * count(request, Quantity.CPUS_PER_TASK),
                                gpus * size(request, Quantity.CPUS_PER_GPU)));
        long memory =
                size(request, Quantity.MEMORY_PER_HOST)
                        + cpus * size(request, Quantity.MEMORY_PER_CPU)
                        + gpus * size(request, Quantity.MEMORY_PER_GPU);
        List<Requirement.DeviceFilter> filters =
                new ArrayList<>(request.all(Requirement.DeviceFilter.class));
        filters.removeIf(filter -> !filter.kind().equals(Device.GPU));
        request.all(Devices.class).stream()
                .filter(devices -> devices.kind().equals(Device.GPU))
                .flatMap(devices -> devices.selections().stream())
                .limit(1)
                .forEach(
                        selection ->
                                selection
                                        .predicates()
                                        .forEach(
                                                text ->
                                                        filters.add(
                                                                new Requirement.DeviceFilter(
                                                                        Device.GPU,
                                                                        selection.language(),
                                                                        text))));
        return new Footprint(
                gpus,
                share,
                new Cards(types, List.copyOf(filters), size(request, Quantity.GPU_MEMORY)),
                cpus,
                memory);
    }

    private static long count(Request request, Quantity quantity) {
        return sane(request.count(quantity).orElse(1));
    }

    private static long size(Request request, Quantity quantity) {
        return Math.clamp(request.count(quantity).orElse(0), 0, Hardware.MAX_MIB);
    }

    private static long sane(long count) {
        return Math.clamp(count, 1, Hardware.MAX_CPUS);
    }
}
