package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.Outage;

import java.util.ArrayList;
import java.util.List;

/** Puts cards into a host's hardware, within the CPUs that the host has. */
final class Gpus {
    private Gpus() {}

    /** Returns the outages of the cards that jobs cannot have. */
    static List<Outage> addTo(Hardware.Builder hardware, List<Card> cards, List<String> notes) {
        if (cards.size() > Hardware.MAX_GPUS) {
            notes.add(
                    "Using the first "
                            + Hardware.MAX_GPUS
                            + " GPUs, the most that a host may have.");
            return addTo(hardware, cards.subList(0, Hardware.MAX_GPUS), notes);
        }
        IdSet ours = hardware.build().cpus();
        List<String> added = new ArrayList<>();
        List<String> remote = new ArrayList<>();
        List<Outage> outages = new ArrayList<>();
        for (Card card : cards) {
            Device device = card.device();
            // An empty set makes the card local to all, so that binding can still be met.
            IdSet local = device.cpus().intersection(ours);
            if (local.isEmpty() && !device.cpus().isEmpty()) {
                remote.add(device.name());
            }
            hardware.device(device.toBuilder().cpus(local).build());
            card.links()
                    .forEach(
                            (other, link) -> {
                                if (added.contains(other)) {
                                    hardware.link(other, device.name(), link);
                                }
                            });
            added.add(device.name());
            card.fault().ifPresent(reason -> outages.add(new Outage(device.name(), reason)));
        }
        for (Outage outage : outages) {
            notes.add(outage.device() + " is out of service: " + outage.reason() + ".");
        }
        if (!remote.isEmpty()) {
            notes.add(
                    "None of Berth's CPUs is local to "
                            + String.join(", ", remote)
                            + ", so any of them will serve.");
        }
        return outages;
    }
}
