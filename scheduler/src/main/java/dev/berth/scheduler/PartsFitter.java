package dev.berth.scheduler;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.lease.LeasePart;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Places all the parts of a lease on one view, or none. */
final class PartsFitter {
    /** Each part is placed exactly, but the ways to combine them are tried only so often. */
    private static final int MAX_TRIES = 256;

    private final Allocator allocator;
    private final List<LeasePart> parts;
    private int tries;

    PartsFitter(Allocator allocator, List<LeasePart> parts) {
        this.allocator = allocator;
        this.parts = parts;
    }

    /** The part with its named devices counted in its request, or what is wrong with the names. */
    static Optional<String> fault(ClusterView view, LeasePart part) {
        List<String> hosts = part.request().names(Names.Selector.REQUIRED_HOSTS);
        if (part.devices().isEmpty()) {
            return Optional.empty();
        }
        if (hosts.size() != 1 || !view.contains(hosts.getFirst())) {
            return Optional.of("devices can be named only on one known host");
        }
        Hardware hardware = view.host(hosts.getFirst()).host().hardware();
        return part.devices().stream()
                .filter(name -> hardware.device(name).isEmpty())
                .findFirst()
                .map(
                        name ->
                                "there is no device "
                                        + name
                                        + " on "
                                        + hosts.getFirst()
                                        + "; it has "
                                        + hardware.devices().stream()
                                                .map(Device::name)
                                                .limit(32)
                                                .collect(Collectors.joining(", ")));
    }

    /**
     * The part, with a request that counts its named devices in place of any others of their kinds.
     */
    static LeasePart counted(ClusterView view, LeasePart part) {
        if (part.devices().isEmpty() || fault(view, part).isPresent()) {
            return part;
        }
        Map<String, Long> byKind =
                named(view, part)
                        .collect(
                                Collectors.groupingBy(
                                        Device::kind, TreeMap::new, Collectors.counting()));
        List<Clause> clauses = new ArrayList<>(part.request().clauses());
        clauses.removeIf(
                clause ->
                        clause.requirement() instanceof Devices devices
                                && byKind.containsKey(devices.kind()));
        byKind.forEach(
                (kind, count) ->
                        clauses.add(
                                new Clause(
                                        Devices.of(Devices.Scope.HOST, kind, "", count),
                                        Origin.user(""))));
        return new LeasePart(part.name(), new Request(clauses), part.devices());
    }

    private static Stream<Device> named(ClusterView view, LeasePart part) {
        return part.request().names(Names.Selector.REQUIRED_HOSTS).stream()
                .filter(view::contains)
                .flatMap(host -> view.host(host).host().hardware().devices().stream())
                .filter(device -> part.devices().contains(device.name()));
    }

    /** The view as one part may use it. */
    static ClusterView forPart(ClusterView view, LeasePart part) {
        if (part.devices().isEmpty() || fault(view, part).isPresent()) {
            return view;
        }
        Set<String> kinds = named(view, part).map(Device::kind).collect(Collectors.toSet());
        return Masks.withoutDevices(
                view,
                part.request().names(Names.Selector.REQUIRED_HOSTS),
                device -> kinds.contains(device.kind()) && !part.devices().contains(device.name()),
                "not the one named");
    }

    Optional<Placement> alone(ClusterView view, LeasePart part) {
        return allocator.allocate(forPart(view, part), part.request());
    }

    /**
     * In the order of the parts. When one does not fit after the others, it goes first the next
     * time.
     */
    Optional<List<Placement>> fit(ClusterView view) {
        if (parts.size() == 1) {
            return alone(view, parts.getFirst()).map(List::of);
        }
        if (parts.stream().anyMatch(part -> alone(view, part).isEmpty())) {
            return Optional.empty();
        }
        tries = 0;
        List<Integer> order = new ArrayList<>(IntStream.range(0, parts.size()).boxed().toList());
        for (int round = 0; round < parts.size(); round++) {
            Map<Integer, Placement> placed = new TreeMap<>();
            ClusterView rest = view;
            for (int position : List.copyOf(order)) {
                Optional<Placement> placement = alone(rest, parts.get(position));
                if (placement.isEmpty()) {
                    order.remove(Integer.valueOf(position));
                    order.addFirst(position);
                    break;
                }
                placed.put(position, placement.get());
                rest = rest.minus(placement.get());
            }
            if (placed.size() == parts.size()) {
                return Optional.of(List.copyOf(placed.values()));
            }
        }
        Map<Integer, Placement> placed = new TreeMap<>();
        return backtrack(view, order, placed)
                ? Optional.of(List.copyOf(placed.values()))
                : Optional.empty();
    }

    /** Moves a part to other hosts whenever the rest do not fit after it. */
    private boolean backtrack(
            ClusterView view, List<Integer> order, Map<Integer, Placement> placed) {
        if (order.isEmpty()) {
            return true;
        }
        ClusterView untried = view;
        while (tries++ < MAX_TRIES) {
            Optional<Placement> placement = alone(untried, parts.get(order.getFirst()));
            if (placement.isEmpty()) {
                return false;
            }
            placed.put(order.getFirst(), placement.get());
            if (backtrack(view.minus(placement.get()), order.subList(1, order.size()), placed)) {
                return true;
            }
            untried =
                    Masks.without(
                            untried, List.of(placement.get().hostNames().getFirst()), "tried");
        }
        return false;
    }
}
