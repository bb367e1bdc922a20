package dev.berth.formats.answer;

import dev.berth.formats.host.HostUse;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.view.HostView;

import tools.jackson.core.JsonGenerator;

import java.util.List;
import java.util.Map;

/** A host as {@code berth hosts --json} and the API give it. */
public final class HostsJson {
    /** All that {@link HostUse#state} says. */
    public static final List<String> STATES =
            List.of("idle", "in use", "full", "leased", "maintenance", "out", "not responding");

    private HostsJson() {}

    /**
     * Adds the host to an open object. {@code gaps} has the reason for each thing that is not
     * enforced.
     */
    public static void write(
            JsonGenerator json,
            HostUse host,
            String mechanism,
            List<String> enforced,
            Map<String, String> gaps) {
        HostView view = host.view();
        boolean nameless = view.host().hardware().cpusAreNameless();
        json.writeStringProperty("name", view.name());
        json.writeStringProperty("site", view.host().site());
        json.writeStringProperty("state", host.state());
        json.writeNumberProperty("cpus", view.capacity().cpus().size());
        json.writeNumberProperty("free_cpus", host.free().cpus().size());
        json.writeNumberProperty("memory_mib", view.capacity().memoryMib());
        json.writeNumberProperty("free_memory_mib", host.free().memoryMib());
        json.writeObjectPropertyStart("confinement");
        if (!mechanism.isEmpty()) {
            json.writeStringProperty("mechanism", mechanism);
        }
        JsonWriter.strings(json, "enforced", enforced);
        json.writeObjectPropertyStart("not_enforced");
        gaps.forEach(json::writeStringProperty);
        json.writeEndObject();
        json.writeEndObject();
        JsonWriter.objects(
                json,
                "devices",
                host.devices(),
                device -> {
                    json.writeStringProperty("name", device.name());
                    json.writeStringProperty("kind", device.kind());
                    json.writeStringProperty("model", device.label());
                    json.writeNumberProperty("free", device.fraction(view.freeUnits(device)));
                });
        JsonWriter.objects(
                json,
                "jobs",
                host.holdings(),
                held -> {
                    json.writeNumberProperty("id", held.job().id());
                    json.writeStringProperty("user", held.job().user().name());
                    JobsJson.write(json, held.resources(), nameless);
                });
        if (!host.leases().isEmpty()) {
            JsonWriter.objects(
                    json,
                    "leases",
                    host.leases(),
                    part -> {
                        json.writeStringProperty("name", part.lease().name());
                        json.writeStringProperty("user", part.lease().owner().name());
                        JobsJson.write(json, part.resources(), nameless);
                    });
        }
        JsonWriter.objects(
                json,
                "out_of_service",
                host.faults(),
                outage -> {
                    if (!outage.isWholeHost()) {
                        json.writeStringProperty("device", outage.device());
                    }
                    json.writeStringProperty("reason", outage.reason());
                });
    }
}
