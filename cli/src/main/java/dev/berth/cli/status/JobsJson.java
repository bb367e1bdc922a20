package dev.berth.cli.status;

import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.Timeline;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.ledger.Claim;

import tools.jackson.core.JsonGenerator;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What {@code berth jobs --json} prints. What a job does not have yet is left out. */
final class JobsJson {
    private JobsJson() {}

    static String write(
            List<Job> jobs,
            Timeline timeline,
            Function<Job, Optional<String>> reasons,
            Map<Long, Claim> plans) {
        return JsonWriter.object(
                json ->
                        JsonWriter.objects(
                                json,
                                "jobs",
                                jobs,
                                job -> {
                                    write(json, job);
                                    writeProgress(json, job.progress(), timeline);
                                    if (!job.spec().lease().isEmpty()) {
                                        json.writeStringProperty("lease", job.spec().lease());
                                    }
                                    if (timeline.isInDoubt(job)) {
                                        json.writeBooleanProperty("in_doubt", true);
                                    }
                                    Optional.ofNullable(plans.get(job.id()))
                                            .ifPresent(
                                                    plan ->
                                                            json.writeStringProperty(
                                                                    "start",
                                                                    timeline.exact(plan.start())));
                                    reasons.apply(job)
                                            .ifPresent(why -> json.writeStringProperty("why", why));
                                }));
    }

    private static void write(JsonGenerator json, Job job) {
        json.writeNumberProperty("id", job.id());
        job.part()
                .ifPresent(
                        part -> {
                            json.writeNumberProperty("array", part.array());
                            json.writeStringProperty("indices", ArrayText.print(part.indices()));
                        });
        json.writeStringProperty("name", job.spec().name());
        json.writeStringProperty("user", job.user().name());
        json.writeStringProperty("state", JobText.word(job.state()));
        json.writeStringProperty("flags", RequestFlags.print(job.spec().request()));
        job.spec()
                .timeLimit()
                .ifPresent(
                        limit -> json.writeNumberProperty("time_limit_seconds", limit.toSeconds()));
        job.placement()
                .map(Placement::partition)
                .filter(name -> !name.isEmpty())
                .ifPresent(name -> json.writeStringProperty("partition", name));
        JsonWriter.objects(
                json,
                "hosts",
                job.placement().map(Placement::hosts).orElse(List.of()),
                part -> {
                    json.writeStringProperty("name", part.host());
                    write(json, part.resources());
                });
    }

    static void write(JsonGenerator json, Resources resources) {
        int[] cpus = resources.cpus().toArray();
        json.writeName("cpus");
        json.writeArray(cpus, 0, cpus.length);
        json.writeNumberProperty("memory_mib", resources.memoryMib());
        JsonWriter.strings(json, "devices", resources.deviceNames());
    }

    private static void writeProgress(JsonGenerator json, Progress progress, Timeline timeline) {
        json.writeStringProperty("submitted", timeline.exact(progress.submitted()));
        progress.started()
                .ifPresent(time -> json.writeStringProperty("started", timeline.exact(time)));
        progress.ended().ifPresent(time -> json.writeStringProperty("ended", timeline.exact(time)));
        json.writeNumberProperty("elapsed_seconds", progress.elapsed(timeline.now()).toSeconds());
        if (progress.started().isPresent() && progress.ended().isPresent()) {
            json.writeNumberProperty("exit_code", progress.exit().code());
            json.writeNumberProperty("signal", progress.exit().signal());
        }
        progress.outcome()
                .map(Outcome::note)
                .filter(note -> !note.isEmpty())
                .ifPresent(note -> json.writeStringProperty("note", note));
    }
}
