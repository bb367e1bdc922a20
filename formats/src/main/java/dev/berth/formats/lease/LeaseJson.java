package dev.berth.formats.lease;

import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Moments;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;

import tools.jackson.core.JsonGenerator;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Slots and leases as JSON, each answer on a line of its own. The view is as for {@link LeaseText}.
 */
public record LeaseJson(ClusterView view, ZoneId zone) {
    public String search(SlotSearch.Result result, Verdict verdict) {
        return line(
                json -> {
                    JsonWriter.objects(json, "slots", result.slots(), slot -> slot(json, slot));
                    if (result.obstacle().isEmpty()) {
                        json.writeStringProperty("verdict", AnswerText.word(verdict));
                    }
                    obstacle(json, result);
                });
    }

    /** A lease that was not made, and why there is no slot for it. */
    public String refused(SlotSearch.Result result) {
        return line(
                json -> {
                    json.writeStringProperty("state", "refused");
                    obstacle(json, result);
                });
    }

    /** A refusal for which there is nothing to add to the scheduler's words. */
    public static String refused(Reply.Refused refusal) {
        return line(
                json -> {
                    json.writeStringProperty("state", "refused");
                    json.writeStringProperty("why", refusal.detail());
                });
    }

    private void obstacle(JsonGenerator json, SlotSearch.Result result) {
        result.obstacle()
                .ifPresent(assessment -> AnswerJson.writeAnswer(json, assessment, List.of()));
        result.later()
                .ifPresent(
                        slot -> {
                            json.writeObjectPropertyStart("later");
                            slot(json, slot);
                            json.writeEndObject();
                        });
    }

    /** {@code all} gives its place in line. */
    public String lease(Lease lease, List<Lease> all) {
        return line(json -> write(json, lease, all));
    }

    /** With some jobs, by id, under this key. */
    public String lease(Lease lease, List<Lease> all, String key, List<Job> jobs) {
        return line(
                json -> {
                    write(json, lease, all);
                    json.writeArrayPropertyStart(key);
                    jobs.forEach(job -> json.writeNumber(job.id()));
                    json.writeEndArray();
                });
    }

    public String list(List<Lease> leases) {
        return line(
                json ->
                        JsonWriter.objects(
                                json, "leases", leases, lease -> write(json, lease, leases)));
    }

    /** Adds the lease to an open object. */
    public void write(JsonGenerator json, Lease lease, List<Lease> all) {
        LeaseSpec spec = lease.spec();
        json.writeStringProperty("name", lease.name());
        json.writeStringProperty("state", LeaseText.state(lease));
        if (lease.slot().isPresent()) {
            slot(json, lease.slot().get());
        } else {
            json.writeNullProperty("start");
            json.writeNullProperty("end");
            JsonWriter.strings(json, "hosts", List.of());
        }
        if (lease.phase() == Lease.Phase.WAITING) {
            json.writeNumberProperty("place_in_line", LeaseText.placeInLine(lease, all));
            spec.timing()
                    .lastStart()
                    .ifPresent(
                            last -> json.writeStringProperty("start_by", Moments.iso(last, zone)));
        }
        json.writeNumberProperty("length_seconds", spec.timing().length().toSeconds());
        json.writeStringProperty("user", lease.owner().name());
        JsonWriter.strings(json, "users", spec.users());
        json.writeStringProperty("project", spec.project());
        json.writeStringProperty("created", Moments.iso(lease.created(), zone));
        json.writeBooleanProperty("maintenance", spec.maintenance());
        json.writeBooleanProperty("impaired", LeaseText.isImpaired(lease));
        json.writeStringProperty("note", lease.note());
        JsonWriter.objects(
                json,
                "parts",
                IntStream.range(0, spec.parts().size()).boxed().toList(),
                position -> {
                    json.writeStringProperty("name", LeaseText.partName(spec, position));
                    json.writeStringProperty(
                            "flags", RequestFlags.print(spec.parts().get(position).request()));
                    // Maintenance is booked as one part, however it was asked for.
                    hosts(
                            json,
                            lease.slot()
                                    .filter(slot -> position < slot.parts().size())
                                    .map(slot -> slot.parts().get(position).hosts())
                                    .orElse(List.of()));
                });
    }

    private void slot(JsonGenerator json, Slot slot) {
        json.writeStringProperty("start", Moments.iso(slot.start(), zone));
        json.writeStringProperty("end", Moments.iso(slot.end(), zone));
        hosts(json, slot.whole().hosts());
    }

    private void hosts(JsonGenerator json, List<HostPlacement> hosts) {
        LeaseText text = new LeaseText(view, zone);
        JsonWriter.objects(
                json,
                "hosts",
                hosts,
                part -> {
                    Optional<Hardware> hardware =
                            text.host(part)
                                    .map(host -> host.hardware())
                                    .filter(
                                            known ->
                                                    part.resources().shares().keySet().stream()
                                                            .allMatch(
                                                                    card ->
                                                                            known.device(card)
                                                                                    .isPresent()));
                    if (hardware.isPresent()) {
                        AnswerJson.writeHost(json, hardware.get(), part);
                    } else {
                        json.writeStringProperty("name", part.host());
                        JsonWriter.strings(json, "devices", part.resources().deviceNames());
                    }
                    json.writeStringProperty("site", text.site(part));
                });
    }

    private static String line(Consumer<JsonGenerator> properties) {
        return JsonWriter.object(properties) + "\n";
    }
}
