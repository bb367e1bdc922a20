package dev.berth.controller.notify;

import dev.berth.formats.answer.JobText;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.Lease;

import tools.jackson.core.JsonGenerator;

import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The body that a webhook gets. Jobs and leases have the keys and words of {@code --json}. */
final class NoticeJson {
    private NoticeJson() {}

    static String write(Notice notice, String id, Instant time) {
        return JsonWriter.object(
                json -> {
                    json.writeStringProperty("id", id);
                    json.writeStringProperty("event", word(notice.kind()));
                    json.writeStringProperty("time", time.toString());
                    json.writeStringProperty("text", NoticeWords.headline(notice));
                    switch (notice) {
                        case Notice.OfJob(_, Job job, boolean lastOfArray) ->
                                write(json, job, lastOfArray);
                        case Notice.OfLease(_, Lease lease, String detail) ->
                                write(json, lease, detail);
                    }
                });
    }

    private static void write(JsonGenerator json, Job job, boolean lastOfArray) {
        json.writeObjectPropertyStart("job");
        json.writeNumberProperty("id", job.id());
        json.writeStringProperty("name", job.spec().name());
        json.writeStringProperty("user", job.user().name());
        json.writeStringProperty("state", JobText.word(job.state()));
        json.writeNumberProperty("attempt", job.attempt());
        unlessEmpty(json, "project", job.spec().label(JobSpec.Label.ACCOUNT));
        unlessEmpty(json, "lease", job.spec().lease());
        hosts(json, NoticeWords.hosts(job));
        job.progress()
                .started()
                .ifPresent(time -> json.writeStringProperty("started", time.toString()));
        job.progress()
                .ended()
                .ifPresent(time -> json.writeStringProperty("ended", time.toString()));
        job.progress()
                .outcome()
                .ifPresent(
                        outcome -> {
                            json.writeNumberProperty("exit_code", outcome.exit().code());
                            json.writeNumberProperty("signal", outcome.exit().signal());
                            unlessEmpty(json, "note", outcome.note());
                        });
        job.part()
                .ifPresent(
                        part -> {
                            json.writeNumberProperty("array", part.array());
                            json.writeStringProperty("indices", ArrayText.print(part.indices()));
                            json.writeBooleanProperty("array_ended", lastOfArray);
                        });
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Lease lease, String detail) {
        json.writeObjectPropertyStart("lease");
        json.writeNumberProperty("id", lease.id());
        json.writeStringProperty("name", lease.name());
        json.writeStringProperty("user", lease.owner().name());
        json.writeStringProperty("state", LeaseText.state(lease));
        unlessEmpty(json, "project", lease.spec().project());
        hosts(json, NoticeWords.hosts(lease));
        lease.slot()
                .ifPresent(
                        slot -> {
                            json.writeStringProperty("start", slot.start().toString());
                            json.writeStringProperty("end", slot.end().toString());
                        });
        unlessEmpty(json, "note", detail);
        json.writeEndObject();
    }

    private static void hosts(JsonGenerator json, List<String> names) {
        JsonWriter.objects(json, "hosts", names, name -> json.writeStringProperty("name", name));
    }

    private static String word(Notice.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    private static void unlessEmpty(JsonGenerator json, String key, String text) {
        if (!text.isEmpty()) {
            json.writeStringProperty(key, text);
        }
    }
}
