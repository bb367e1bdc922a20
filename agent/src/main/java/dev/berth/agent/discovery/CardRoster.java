package dev.berth.agent.discovery;

import static java.util.Objects.requireNonNull;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiPredicate;

/** The devices of one driver over time: each keeps its name, and one that has gone is missed. */
final class CardRoster {
    private final Set<String> namesTaken;
    private final Map<String, Card> known = new LinkedHashMap<>();
    private List<Card> slices = List.of();

    /**
     * @param namesTaken shared by the rosters of a host
     */
    CardRoster(Set<String> namesTaken) {
        this.namesTaken = namesTaken;
    }

    /**
     * Every device ever found, under its lasting name, and the slices that there are now.
     *
     * @param absence the fault of a device that is not among those found
     */
    List<Card> update(List<Card> found, String absence) {
        List<Card> wholes = found.stream().filter(card -> !card.isSlice()).toList();
        Map<String, String> names = names(wholes);
        known.replaceAll(
                (_, card) ->
                        new Card(
                                numbered(card.device(), OptionalInt.empty()),
                                Optional.of(absence),
                                card.links()));
        List<Card> fresh = new ArrayList<>();
        for (Card card : wholes) {
            String name = requireNonNull(names.get(card.device().name()));
            known.put(name, renewed(card, name, names));
            for (Card slice : found) {
                if (slice.isSliceOf(card.device())) {
                    String ending = slice.device().name().substring(card.device().name().length());
                    fresh.add(
                            new Card(
                                    slice.device().toBuilder().name(name + ending).build(),
                                    slice.fault(),
                                    Map.of()));
                }
            }
        }
        List<Card> all = new ArrayList<>();
        for (Card card : known.values()) {
            all.add(card);
            // Only a healthy card's word that a slice is gone means that it was destroyed.
            boolean silent =
                    card.isUnwell()
                            && fresh.stream().noneMatch(slice -> slice.isSliceOf(card.device()));
            for (Card slice : silent ? slices : fresh) {
                if (slice.isSliceOf(card.device())) {
                    all.add(silent ? new Card(slice.device(), card.fault(), Map.of()) : slice);
                }
            }
        }
        slices = all.stream().filter(Card::isSlice).toList();
        return all;
    }

    /** An unwell card tells little, so what it told before stands, and so do links to it. */
    private Card renewed(Card card, String name, Map<String, String> names) {
        Card earlier = known.get(name);
        Map<String, Link> links = new HashMap<>(earlier == null ? Map.of() : earlier.links());
        card.links().forEach((other, link) -> links.put(names.getOrDefault(other, other), link));
        Device device =
                earlier != null && card.isUnwell()
                        ? numbered(earlier.device(), card.device().index())
                        : card.device().toBuilder().name(name).build();
        return new Card(device, card.fault(), links);
    }

    /** From each card's name in this look to its lasting one. */
    private Map<String, String> names(List<Card> found) {
        Map<String, String> names = new HashMap<>();
        match(found, names, (now, then) -> !now.uuid().isEmpty() && now.uuid().equals(then.uuid()));
        match(
                found,
                names,
                (now, then) ->
                        !now.pciAddress().isEmpty() && now.pciAddress().equals(then.pciAddress()));
        match(found, names, (now, _) -> Card.identity(now).isEmpty());
        match(found, names, (_, then) -> Card.identity(then).isEmpty());
        for (Card card : found) {
            names.computeIfAbsent(card.device().name(), _ -> newName(card.device()));
        }
        return names;
    }

    private void match(
            List<Card> found, Map<String, String> names, BiPredicate<Device, Device> same) {
        for (Card card : found) {
            for (Card earlier : known.values()) {
                if (!names.containsKey(card.device().name())
                        && same.test(card.device(), earlier.device())
                        && !names.containsValue(earlier.device().name())) {
                    names.put(card.device().name(), earlier.device().name());
                }
            }
        }
    }

    private String newName(Device device) {
        String name = device.name();
        for (int number = 0; !namesTaken.add(name); number++) {
            name = device.kind() + number;
        }
        return name;
    }

    private static Device numbered(Device device, OptionalInt index) {
        return new Device(
                device.name(),
                device.kind(),
                device.model(),
                device.type(),
                device.uuid(),
                device.pciAddress(),
                device.file(),
                index,
                device.memoryMib(),
                device.cpus(),
                device.shards(),
                device.dedicated(),
                device.onlyByType(),
                device.attributes());
    }
}
