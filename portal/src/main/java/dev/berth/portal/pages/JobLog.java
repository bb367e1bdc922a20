package dev.berth.portal.pages;

import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.text.LogText;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The end of one of a batch job's files.
 *
 * @param stream "output" or "errors"
 * @param note why there is no text, or that there is more
 */
public record JobLog(String stream, String path, String text, String note, boolean mayGrow) {
    private static final int MAX_BYTES = 32 << 10;

    /**
     * Nothing unless the viewer is its owner or an administrator; and even then only with the
     * viewer's own rights.
     */
    static List<JobLog> of(Visitor visitor, Job job, List<Step> steps) {
        Optional<Step> main =
                steps.stream()
                        .filter(
                                step ->
                                        step.id().equals(job.mainStep())
                                                && step.placement().isPresent())
                        .findFirst();
        if (main.isEmpty()
                || !job.spec().program().isBatch()
                || !JobAddress.mayActOn(visitor, job)) {
            return List.of();
        }
        Streams streams = job.spec().program().streams();
        String output = FilePatterns.path(streams.output(), job, main.get());
        String errors = FilePatterns.path(streams.error(), job, main.get());
        JobLog first = read(visitor, job, "output", output);
        return errors.equals(output)
                ? List.of(first)
                : List.of(first, read(visitor, job, "errors", errors));
    }

    private static JobLog read(Visitor visitor, Job job, String stream, String path) {
        String shown = Texts.printable(path);
        try {
            byte[] bytes = visitor.backend().tail(visitor.user(), path, MAX_BYTES);
            boolean isCut = bytes.length == MAX_BYTES;
            return new JobLog(
                    stream,
                    shown,
                    LogText.plain(bytes, isCut),
                    isCut
                            ? "Only the last " + (MAX_BYTES >> 10) + " KiB are shown."
                            : bytes.length == 0 ? "The file is empty." : "",
                    !job.state().isFinal());
        } catch (IOException failure) {
            return new JobLog(
                    stream,
                    shown,
                    "",
                    "It cannot be read: " + failure.getMessage() + ".",
                    !job.state().isFinal());
        }
    }

    static String json(List<JobLog> logs) {
        return JsonWriter.list(
                "logs",
                logs,
                (json, log) -> {
                    json.writeStringProperty("stream", log.stream);
                    json.writeStringProperty("text", log.text);
                    json.writeStringProperty("note", log.note);
                });
    }
}
