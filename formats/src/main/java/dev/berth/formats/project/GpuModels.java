package dev.berth.formats.project;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How many cards of each model some placements hold. */
public final class GpuModels {
    /** For a card whose model was never stated, or that has left the cluster. */
    public static final String UNKNOWN = "unknown";

    private record Card(String host, String name, String model) {}

    private GpuModels() {}

    /** The placements may overlap, as the steps of a job do. Part of a card counts as that part. */
    public static Map<String, Double> held(ClusterView view, List<Placement> placements) {
        Map<Card, Double> cards = new HashMap<>();
        for (Placement placement : placements) {
            for (HostPlacement part : placement.hosts()) {
                for (String name : part.resources().deviceNames()) {
                    Device device =
                            view.contains(part.host())
                                    ? view.host(part.host())
                                            .host()
                                            .hardware()
                                            .device(name)
                                            .orElse(null)
                                    : null;
                    if (device == null && name.startsWith(Device.GPU)) {
                        cards.put(new Card(part.host(), name, UNKNOWN), 1.0);
                    } else if (device != null && device.isGpu()) {
                        cards.merge(
                                new Card(
                                        part.host(),
                                        name,
                                        device.label().isEmpty() ? UNKNOWN : device.label()),
                                device.fraction(
                                        part.resources()
                                                .shares()
                                                .getOrDefault(name, device.shareUnits())),
                                Math::max);
                    }
                }
            }
        }
        Map<String, Double> models = new TreeMap<>();
        cards.forEach((card, part) -> models.merge(card.model(), part, Double::sum));
        return models;
    }
}
