package dev.berth.formats.answer;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Nodes;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;

import tools.jackson.core.JsonGenerator;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Jobs as {@code berth jobs --json} and the API give them. What a job does not have yet is left
 * out.
 *
 * @param reasons why a job waits, in one line
 * @param plans the planned starts that have a date, by job
 */
public record JobsJson(
        Timeline timeline, Function<Job, Optional<String>> reasons, Map<Long, Claim> plans) {
    /** Those that a job can be in. */
    public static final List<State> STATES =
            Stream.of(State.values()).filter(state -> state != State.REQUEUED).toList();

    /** The plans are asked for only if one of the jobs waits. */
    public static JobsJson of(
            List<Job> jobs,
            Timeline timeline,
            Function<Job, Optional<Obstacle>> obstacles,
            WaitingReasons shapes,
            Supplier<List<Claim>> plans) {
        return new JobsJson(
                timeline,
                job ->
                        obstacles
                                .apply(job)
                                .map(obstacle -> ObstacleText.line(job, obstacle, timeline.zone()))
                                .or(() -> shapes.line(job)),
                jobs.stream().anyMatch(job -> job.state() == State.PENDING)
                        ? WaitingReasons.datedPlans(plans.get())
                        : Map.of());
    }

    public String list(List<Job> jobs) {
        return JsonWriter.list("jobs", jobs, this::write);
    }

    /** Adds the job to an open object. */
    public void write(JsonGenerator json, Job job) {
        writeRequest(json, job);
        writeProgress(json, job.progress(), timeline);
        if (!job.spec().lease().isEmpty()) {
            json.writeStringProperty("lease", job.spec().lease());
        }
        if (timeline.isInDoubt(job)) {
            json.writeBooleanProperty("in_doubt", true);
        }
        Optional.ofNullable(plans.get(job.id()))
                .ifPresent(plan -> json.writeStringProperty("start", timeline.exact(plan.start())));
        reasons.apply(job).ifPresent(why -> json.writeStringProperty("why", why));
    }

    private static void writeRequest(JsonGenerator json, Job job) {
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
        boolean isOnNodes =
                job.placement()
                        .map(Placement::partition)
                        .filter(Nodes.PARTITION::equals)
                        .isPresent();
        JsonWriter.objects(
                json,
                "hosts",
                job.placement().map(Placement::hosts).orElse(List.of()),
                part -> {
                    json.writeStringProperty("name", part.host());
                    write(json, part.resources(), isOnNodes);
                });
    }

    static void write(JsonGenerator json, Resources resources, boolean cpusAreNameless) {
        AnswerJson.cpus(json, resources.cpus(), cpusAreNameless);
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
