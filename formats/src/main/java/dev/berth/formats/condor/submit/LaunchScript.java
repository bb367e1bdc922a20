package dev.berth.formats.condor.submit;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.container.Apptainer;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Writes the batch script that gives a job HTCondor's surroundings, out of the functions in {@code
 * launch.sh} and {@code stage.sh}. Users' text is only ever a quoted word in it.
 */
final class LaunchScript {
    /** Each names the scratch folder, unless the job's environment command sets it. */
    static final List<String> SCRATCH_VARIABLES = List.of("TMPDIR", "TMP", "TEMP");

    private static final String LAUNCH = resource("launch.sh");
    private static final String STAGE = resource("stage.sh");
    private static final String CLUSTER = "'\"$_b_cluster\"'";

    /** Stands for the scratch folder among the words of a command. No user's text has a NUL. */
    private static final String SCRATCH = "\0";

    private final StringBuilder script = new StringBuilder(LAUNCH);

    private LaunchScript() {}

    private static String resource(String name) {
        try (InputStream stream =
                Objects.requireNonNull(LaunchScript.class.getResourceAsStream(name))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /**
     * The script takes the job's arguments, so that jobs which differ only in those share one.
     *
     * @param ad what the job finds in the file that _CONDOR_JOB_AD names, besides its id
     */
    static String of(
            Payload payload, Map<String, String> environment, ClassAd ad, boolean hasGpus) {
        LaunchScript launch = new LaunchScript();
        if (payload.staging().isPresent()) {
            launch.script.append(STAGE);
        }
        launch.call(
                "_b_prepare",
                payload.staging().isPresent() ? payload.folder() : "/tmp",
                ad.printLong().strip());
        environment.forEach(
                (name, value) -> {
                    if (ClusterNumber.isIn(value)) {
                        launch.call("command export", name + "=" + value);
                    }
                });
        if (payload.arguments().stream().anyMatch(ClusterNumber::isIn)) {
            launch.script.append("set --").append(words(payload.arguments())).append('\n');
        }
        payload.staging().ifPresent(staging -> launch.stageIn(payload, staging));
        launch.script.append("_b_run").append(words(command(payload, hasGpus))).append(" \"$@\"\n");
        payload.staging().ifPresent(staging -> launch.stageOut(staging));
        launch.call("_b_finish");
        return launch.script.toString();
    }

    private static List<String> command(Payload payload, boolean hasGpus) {
        List<String> words = new ArrayList<>();
        payload.image()
                .ifPresent(
                        image ->
                                words.addAll(
                                        Apptainer.command(
                                                image,
                                                hasGpus,
                                                payload.staging().isPresent()
                                                        ? List.of(SCRATCH)
                                                        : List.of(SCRATCH, payload.folder()))));
        if (payload.copiesProgram()) {
            words.add(SCRATCH + "/" + payload.name());
        } else {
            words.add(
                    payload.program().contains("/") || payload.image().isPresent()
                            ? payload.program()
                            : "./" + payload.program());
        }
        return words;
    }

    private void stageIn(Payload payload, Staging staging) {
        staging.inputs()
                .forEach(copy -> call("_b_bring", copy.source(), SCRATCH + "/" + copy.target()));
        if (payload.copiesProgram()) {
            call("_b_bring_program", payload.program(), SCRATCH + "/" + payload.name());
        }
        call("_b_enter");
    }

    private void stageOut(Staging staging) {
        if (staging.onlyOnSuccess()) {
            script.append("[ \"$_b_status\" = 0 ] || _b_finish\n");
        }
        if (staging.outputs().isPresent()) {
            staging.outputs()
                    .get()
                    .forEach(
                            copy ->
                                    call(
                                            "_b_return",
                                            SCRATCH + "/" + copy.source(),
                                            copy.target()));
        } else {
            List<String> remaps = new ArrayList<>();
            staging.remaps().forEach((name, target) -> remaps.addAll(List.of(name, target)));
            script.append("_b_return_new").append(words(remaps)).append('\n');
        }
    }

    private void call(String function, String... arguments) {
        script.append(function).append(words(List.of(arguments))).append('\n');
    }

    private static String words(List<String> words) {
        StringBuilder line = new StringBuilder();
        for (String word : words) {
            line.append(" '")
                    .append(
                            word.replace("'", "'\\''")
                                    .replace(ClusterNumber.MARK, CLUSTER)
                                    .replace(SCRATCH, "'\"$_b_scratch\"'"))
                    .append('\'');
        }
        return line.toString();
    }
}
