package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.view.Outage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts devices into a host's hardware, within the CPUs that the host has. */
final class HostDevices {
    private HostDevices() {}

    /** Returns the outages of the devices that jobs cannot have. */
    static List<Outage> addTo(
            Hardware.Builder hardware, List<Card> found, PciTree tree, List<String> notes) {
        List<Card> cards = withinLimits(found, notes);
        IdSet ours = hardware.build().cpus();
        List<String> remote = new ArrayList<>();
        List<Outage> outages = new ArrayList<>();
        for (Card card : cards) {
            Device device = card.device();
            // An empty set makes the card local to all, so that binding can still be met.
            IdSet local = device.cpus().intersection(ours);
            hardware.device(device.toBuilder().cpus(local).build());
            card.fault().ifPresent(reason -> outages.add(new Outage(device.name(), reason)));
            if (device.isGpu()) {
                card.fault()
                        .ifPresent(
                                reason ->
                                        notes.add(
                                                device.name()
                                                        + " is out of service: "
                                                        + reason
                                                        + "."));
                if (local.isEmpty() && !device.cpus().isEmpty()) {
                    remote.add(device.name());
                }
            }
        }
        if (!remote.isEmpty()) {
            notes.add(
                    "None of Berth's CPUs is local to "
                            + String.join(", ", remote)
                            + ", so any of them will serve.");
        }
        link(hardware, cards, tree);
        return outages;
    }

    /** A driver's word on two of its cards comes before the PCIe tree's. */
    private static void link(Hardware.Builder hardware, List<Card> cards, PciTree tree) {
        List<Optional<PciTree.Seat>> seats =
                cards.stream()
                        .map(
                                card ->
                                        PciAddress.parse(card.device().pciAddress())
                                                .flatMap(tree::seat))
                        .toList();
        for (int second = 1; second < cards.size(); second++) {
            for (int first = 0; first < second; first++) {
                Card one = cards.get(first);
                Card other = cards.get(second);
                Optional<Link> link = other.linkTo(one).or(() -> one.linkTo(other));
                if (link.isEmpty()
                        && seats.get(first).isPresent()
                        && seats.get(second).isPresent()) {
                    link = seats.get(first).get().linkTo(seats.get(second).get());
                }
                link.ifPresent(
                        known -> hardware.link(one.device().name(), other.device().name(), known));
            }
        }
    }

    private static List<Card> withinLimits(List<Card> found, List<String> notes) {
        List<Card> cards = new ArrayList<>();
        int gpus = 0;
        for (Card card : found) {
            if (cards.size() < Hardware.MAX_DEVICES
                    && (!card.device().isGpu() || gpus++ < Hardware.MAX_GPUS)) {
                cards.add(card);
            }
        }
        if (cards.size() < found.size()) {
            notes.add(
                    "Leaving out "
                            + (found.size() - cards.size())
                            + " devices: a host may have "
                            + Hardware.MAX_GPUS
                            + " GPUs, and "
                            + Hardware.MAX_DEVICES
                            + " devices in all.");
        }
        return cards;
    }
}
