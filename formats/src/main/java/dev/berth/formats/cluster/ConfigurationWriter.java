package dev.berth.formats.cluster;

import dev.berth.formats.text.HostLists;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import tools.jackson.core.JsonGenerator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the site's choices without its hardware, as the {@link MachineConfiguration} of a
 * controller whose hosts discover their own.
 */
public final class ConfigurationWriter {
    private ConfigurationWriter() {}

    /** As JSON, in which hosts that are alike share an entry. */
    public static String write(ClusterView view) {
        Map<String, List<HostView>> alike = new LinkedHashMap<>();
        for (HostView host : view.hosts()) {
            String choices = JsonWriter.object(json -> choices(json, host));
            alike.computeIfAbsent(choices, _ -> new ArrayList<>()).add(host);
        }
        return JsonWriter.object(
                json -> {
                    new KeyWriter(json)
                            .objects("joined", alike.values(), hosts -> entry(json, hosts));
                    new SiteWriter(json).write(view.cluster());
                });
    }

    private static void entry(JsonGenerator json, List<HostView> alike) {
        json.writeStringProperty(
                "name", HostLists.compress(alike.stream().map(HostView::name).toList()));
        choices(json, alike.getFirst());
    }

    private static void choices(JsonGenerator json, HostView view) {
        HostWriter writer = new HostWriter(json);
        writer.labels(view.host());
        writer.system(view.host());
        new KeyWriter(json)
                .objects(
                        "devices",
                        declared(view.host().hardware()).entrySet(),
                        entry -> declaration(json, entry.getKey(), entry.getValue()));
        writer.outage("", view.outages());
    }

    /**
     * The devices that discovery would not find as they are, by the name or type that picks them
     * out.
     */
    private static Map<String, Device> declared(Hardware hardware) {
        List<Device> cards =
                hardware.devices().stream()
                        .filter(device -> device.isGpu() && !device.onlyByType())
                        .toList();
        // Discovery may number mixed cards otherwise than the file, and must not swap their types.
        boolean mixed = cards.stream().map(Device::type).distinct().count() > 1;
        Map<String, Device> declared = new LinkedHashMap<>();
        for (Device device : hardware.devices()) {
            boolean isTyped = !device.type().isEmpty();
            if (!device.isGpu() && !device.kind().equals("nic")) {
                declared.put(device.name(), device);
            } else if (cards.contains(device) && (isTyped || device.shards() > 0)) {
                declared.putIfAbsent(mixed && isTyped ? device.type() : device.name(), device);
            }
        }
        return declared;
    }

    private static void declaration(JsonGenerator json, String match, Device device) {
        KeyWriter keys = new KeyWriter(json);
        if (device.isGpu()) {
            json.writeObjectPropertyStart("match");
            keys.text(match.equals(device.name()) ? "name" : "model", match);
            json.writeEndObject();
            keys.text("type", device.type());
            keys.number("shards", device.shards());
        } else {
            json.writeObjectPropertyStart("add");
            new HostWriter(json).device(device, List.of());
            json.writeEndObject();
        }
    }
}
