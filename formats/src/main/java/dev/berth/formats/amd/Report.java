package dev.berth.formats.amd;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.PciModels;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Numbers;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The GPUs of one file, by the tool's numbers, and the ways between them. */
final class Report {
    private static final int MAX_INDEX = 1023;

    private final Source source;
    private final SortedMap<Integer, Card> cards = new TreeMap<>();
    private final Map<List<Integer>, Route> routes = new LinkedHashMap<>();

    Report(Source source) {
        this.source = source;
    }

    static int index(String number, Place place) {
        return place.checked(() -> Numbers.parse(number, 0, MAX_INDEX));
    }

    Card card(int index, Place place) {
        if (cards.size() == Hardware.MAX_GPUS && !cards.containsKey(index)) {
            throw place.fault("too many GPUs; the limit is " + Hardware.MAX_GPUS + " a host");
        }
        return cards.computeIfAbsent(index, _ -> new Card(place));
    }

    /** The number of the GPU at this address, or failing that the number offered. */
    int indexAt(String bus, int otherwise) {
        return cards.entrySet().stream()
                .filter(entry -> entry.getValue().bus.equalsIgnoreCase(bus))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(otherwise);
    }

    boolean isEmpty() {
        return cards.isEmpty();
    }

    void route(int first, int second, Route.Fact fact, String value, Place place) {
        if (first != second) {
            routes.computeIfAbsent(
                            List.of(Math.min(first, second), Math.max(first, second)),
                            _ -> new Route())
                    .put(fact, value, place);
        }
    }

    /** Refuses text that ends before the last GPU has been told of as fully as the first. */
    void checkLastCard(Place end) {
        if (cards.size() < 2) {
            return;
        }
        int last = cards.lastKey();
        Set<String> missing = new TreeSet<>(cards.firstEntry().getValue().stated);
        missing.removeAll(cards.lastEntry().getValue().stated);
        if (!missing.isEmpty()) {
            throw cutShort(end, "before GPU " + last + "'s " + missing.iterator().next());
        }
    }

    static BadInputException cutShort(Place place, String where) {
        return place.fault("the output is cut short " + where + "; save all of it");
    }

    void addTo(Survey survey) {
        if (cards.isEmpty()) {
            throw source.at(0)
                    .fault(
                            "this output lists no GPU; save that of amd-smi static or of rocm-smi"
                                    + " -a");
        }
        HostSketch host = survey.host(source.hosts(), source.at(0), Evidence.DETECTED);
        Map<Integer, DeviceSketch> devices = new HashMap<>();
        // The partitions of a card repeat its address and its id, which stay with the first.
        Set<String> seen = new HashSet<>();
        cards.forEach(
                (index, card) -> {
                    DeviceSketch device = host.device(Device.GPU, card.place);
                    device.index = index;
                    device.model = PciModels.name(card.pciId, card.model);
                    device.pciAddress = seen.add(card.bus) ? card.bus : "";
                    device.uuid = seen.add(card.uuid) ? card.uuid : "";
                    device.memoryMib = card.memoryMib;
                    device.numaNode = card.numaNode;
                    devices.put(index, device);
                });
        if (routes.values().stream().anyMatch(Route::isTyped)) {
            addLinks(host, devices, survey);
        } else {
            survey.afterAll(() -> addLinks(host, devices, survey));
        }
        if (!routes.keySet().stream().allMatch(cards.keySet()::containsAll)) {
            survey.note(
                    source.name()
                            + " has links to GPUs that it does not list; those GPUs are left out.");
        }
        if (!routes.isEmpty() && routes.values().stream().noneMatch(Route::isTyped)) {
            survey.note(source.name() + " gives no link types, so its links are not used.");
        }
    }

    private void addLinks(HostSketch host, Map<Integer, DeviceSketch> devices, Survey survey) {
        // NUMA nodes alone must not overrule another file that has seen an XGMI link.
        boolean wiredElsewhere =
                survey.hosts().stream()
                        .filter(sketch -> sketch.names.equals(host.names))
                        .anyMatch(
                                sketch ->
                                        sketch.evidence == Evidence.DETECTED
                                                && !sketch.links.isEmpty());
        devices.forEach(
                (one, first) ->
                        devices.forEach(
                                (other, second) -> {
                                    if (one < other) {
                                        link(one, other, wiredElsewhere)
                                                .ifPresent(link -> host.link(first, second, link));
                                    }
                                }));
    }

    private Optional<Link> link(int one, int other, boolean wiredElsewhere) {
        Card first = Objects.requireNonNull(cards.get(one));
        Card second = Objects.requireNonNull(cards.get(other));
        if (!first.bus.isEmpty() && slot(first).equals(slot(second))) {
            return Optional.of(Xgmi.ONE_CARD);
        }
        boolean apart =
                first.numaNode != null
                        && second.numaNode != null
                        && !first.numaNode.equals(second.numaNode);
        Route route = routes.getOrDefault(List.of(one, other), new Route());
        if (!route.isTyped() && wiredElsewhere) {
            return Optional.empty();
        }
        return route.link().or(() -> apart ? Optional.of(Link.SYS) : Optional.empty());
    }

    /** The address without the function, by which amd-smi tells partitions apart. */
    private static String slot(Card card) {
        return card.bus.substring(0, Math.max(0, card.bus.indexOf('.')));
    }
}
