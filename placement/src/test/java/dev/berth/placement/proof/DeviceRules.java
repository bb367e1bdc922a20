package dev.berth.placement.proof;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Devices.Scope;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** What a chosen set of devices must satisfy, and how it ranks. */
final class DeviceRules {
    private DeviceRules() {}

    static <T> List<List<T>> subsets(List<T> items, int size) {
        List<List<T>> subsets = new ArrayList<>();
        if (size == 1) {
            return items.stream().map(List::of).toList();
        }
        for (int mask = 0; mask < 1 << items.size(); mask++) {
            if (Integer.bitCount(mask) == size) {
                List<T> subset = new ArrayList<>();
                for (int rest = mask; rest != 0; rest &= rest - 1) {
                    subset.add(items.get(Integer.numberOfTrailingZeros(rest)));
                }
                subsets.add(subset);
            }
        }
        return subsets;
    }

    /** Whether each device can fill a different place, leaving no place empty. */
    static <T> boolean fill(List<Device> devices, List<T> places, BiPredicate<Device, T> suits) {
        if (devices.isEmpty() || devices.size() != places.size()) {
            return devices.size() == places.size();
        }
        for (T place : new LinkedHashSet<>(places)) {
            List<T> rest = new ArrayList<>(places);
            rest.remove(place);
            if (suits.test(devices.getFirst(), place)
                    && fill(devices.subList(1, devices.size()), rest, suits)) {
                return true;
            }
        }
        return false;
    }

    /** Every set of free devices of a kind that has the types wanted. */
    static List<List<Device>> choices(Part part, String kind) {
        List<String> wanted = part.wanted(kind);
        if (wanted.isEmpty()) {
            return List.of(List.of());
        }
        return subsets(part.candidates(kind), wanted.size()).stream()
                .filter(set -> fill(set, wanted, Part::isOfType))
                .toList();
    }

    static boolean gpusGoTogether(Part part, List<Device> gpus) {
        for (int one = 0; one < gpus.size(); one++) {
            for (int other = 0; other < one; other++) {
                if (!part.mayPair(gpus.get(one), gpus.get(other))) {
                    return false;
                }
            }
        }
        int perSocket = part.terms().gpus(Scope.SOCKET);
        return perSocket == 0
                || subsets(part.sockets(), gpus.size() / perSocket).stream()
                        .map(
                                some ->
                                        Collections.nCopies(perSocket, some).stream()
                                                .flatMap(List::stream)
                                                .toList())
                        .anyMatch(places -> fill(gpus, places, part::isOnSocket));
    }

    /** Each GPU's link to its closest NIC, worst first; empty if one is not close enough. */
    static Optional<List<Integer>> nicLinks(Part part, List<Device> gpus, List<Device> booked) {
        Optional<Link> limit = part.terms().link(Closeness.Between.GPU_AND_NIC);
        if (booked.isEmpty() && limit.isEmpty()) {
            return Optional.of(List.of());
        }
        List<Device> nics = booked.isEmpty() ? part.nicsInService() : booked;
        List<Integer> links = new ArrayList<>();
        for (Device gpu : gpus) {
            links.add(
                    nics.stream()
                            .mapToInt(nic -> part.distance(gpu, nic))
                            .min()
                            .orElse(Integer.MAX_VALUE));
        }
        links.sort(Comparator.reverseOrder());
        return links.isEmpty()
                        || links.getFirst() <= RandomHardware.LINKS.indexOf(limit.orElse(Link.SYS))
                ? Optional.of(links)
                : Optional.empty();
    }
}
