package dev.berth.portal.pages;

import dev.berth.formats.answer.Words;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A host in brief. */
public record HostRow(HostUse host) {
    private static final int MOST_OTHER_TILES = 12;
    private static final int MOST_MODELS = 3;

    public String name() {
        return host.view().name();
    }

    public String site() {
        return host.view().host().site();
    }

    public String tone() {
        if (!host.view().isInService()) {
            return "bad";
        }
        return host.view().taken().isEmpty()
                ? "good"
                : host.state().equals("leased") ? "leased" : "busy";
    }

    /** Why the host, or some of it, is out of service. */
    public List<String> faults() {
        return host.view().outages().stream()
                .map(
                        outage ->
                                (outage.isWholeHost() ? "" : outage.device() + ": ")
                                        + outage.reason())
                .toList();
    }

    public String free() {
        Resources all = host.view().capacity();
        List<String> parts = new ArrayList<>();
        if (!all.cpus().isEmpty()) {
            parts.add(host.free().cpus().size() + "/" + all.cpus().size() + " CPUs");
        }
        if (all.memoryMib() > 0) {
            parts.add(
                    Sizes.approximateMib(host.free().memoryMib())
                            + "/"
                            + Sizes.approximateMib(all.memoryMib()));
        }
        return parts.isEmpty() ? "" : String.join(", ", parts) + " free";
    }

    public List<String> models() {
        Map<String, Long> counts =
                host.devices().stream()
                        .collect(
                                Collectors.groupingBy(
                                        device ->
                                                device.label().isEmpty()
                                                        ? device.kind()
                                                        : device.label(),
                                        LinkedHashMap::new,
                                        Collectors.counting()));
        List<String> lines =
                counts.entrySet().stream()
                        .map(model -> model.getValue() + " × " + model.getKey())
                        .toList();
        return lines.size() <= MOST_MODELS
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_MODELS),
                                Stream.of(
                                        "and "
                                                + Words.count(
                                                        lines.size() - MOST_MODELS, "more model")))
                        .toList();
    }

    /** Every GPU, and then the first of the other devices. */
    public List<DeviceTile> tiles() {
        return Stream.concat(
                        host.devices().stream().filter(Device::isGpu),
                        others().limit(MOST_OTHER_TILES))
                .map(device -> DeviceTile.of(host, device))
                .toList();
    }

    public long untiled() {
        return others().skip(MOST_OTHER_TILES).count();
    }

    private Stream<Device> others() {
        return host.devices().stream().filter(device -> !device.isGpu());
    }
}
