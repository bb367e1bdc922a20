package dev.berth.placement;

import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Devices;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The checker's own way to deal one host's devices to a request's selections. */
final class SelectionCheck {
    private final List<Devices> wanted;
    private final List<Agreement> agreements;
    private final DevicePredicates predicates;

    SelectionCheck(Request request, DevicePredicates predicates) {
        Map<Object, Devices> holding = new LinkedHashMap<>();
        request.all(Devices.class).stream()
                .filter(devices -> !devices.selections().isEmpty())
                .forEach(devices -> holding.put(devices.subject(), devices));
        this.wanted = List.copyOf(holding.values());
        this.agreements = request.all(Agreement.class);
        this.predicates = predicates;
    }

    Optional<Map<String, List<Device>>> assign(List<Device> devices) {
        return choose(devices, new LinkedHashMap<>(), 0);
    }

    private Optional<Map<String, List<Device>>> choose(
            List<Device> devices, Map<String, Needs.Need> needs, int next) {
        if (next == wanted.size()) {
            return agree(devices, needs, 0);
        }
        for (Devices.Alternative option : wanted.get(next).alternatives()) {
            Map<String, Needs.Need> more = new LinkedHashMap<>(needs);
            option.selection()
                    .ifPresent(
                            selection ->
                                    more.put(
                                            selection.name(),
                                            new Needs.Need(
                                                    option.count(), suits(option, selection))));
            Optional<Map<String, List<Device>>> found =
                    deal(devices, more).flatMap(_ -> choose(devices, more, next + 1));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private Predicate<Device> suits(Devices.Alternative option, Devices.Selection selection) {
        Predicate<Device> suits =
                device ->
                        device.kind().equals(option.kind())
                                && (option.type().isEmpty() || device.matchesType(option.type()));
        for (String text : selection.predicates()) {
            suits =
                    suits.and(
                            predicates.compile(selection.language(), text)
                                            instanceof DevicePredicates.Accepted accepted
                                    ? accepted.test()
                                    : _ -> false);
        }
        return suits;
    }

    private Optional<Map<String, List<Device>>> agree(
            List<Device> devices, Map<String, Needs.Need> needs, int next) {
        Optional<Map<String, List<Device>>> dealt = deal(devices, needs);
        if (dealt.isEmpty() || next == agreements.size()) {
            return dealt;
        }
        Agreement agreement = agreements.get(next);
        if (agreement.selections().stream()
                .map(needs::get)
                .allMatch(need -> need == null || need.count() == 0)) {
            return agree(devices, needs, next + 1);
        }
        for (Attribute value :
                devices.stream()
                        .flatMap(device -> device.attribute(agreement.attribute()).stream())
                        .distinct()
                        .toList()) {
            Predicate<Device> agrees =
                    device -> device.attribute(agreement.attribute()).equals(Optional.of(value));
            Map<String, Needs.Need> narrower = new LinkedHashMap<>(needs);
            narrower.replaceAll(
                    (name, need) ->
                            agreement.selections().contains(name)
                                    ? new Needs.Need(need.count(), agrees.and(need.suits()))
                                    : need);
            Optional<Map<String, List<Device>>> found = agree(devices, narrower, next + 1);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private static Optional<Map<String, List<Device>>> deal(
            List<Device> devices, Map<String, Needs.Need> needs) {
        Map<String, Needs.Need> serving = new HashMap<>();
        if (!needs.values().stream().allMatch(need -> Needs.serve(devices, need, serving))) {
            return Optional.empty();
        }
        Map<String, List<Device>> dealt = new LinkedHashMap<>();
        needs.forEach(
                (name, need) ->
                        dealt.put(
                                name,
                                devices.stream()
                                        .filter(device -> need.equals(serving.get(device.name())))
                                        .toList()));
        return Optional.of(dealt);
    }
}
