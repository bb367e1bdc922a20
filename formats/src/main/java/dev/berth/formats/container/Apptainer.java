package dev.berth.formats.container;

import dev.berth.formats.BadInputException;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs a command in a container image, through the host's Apptainer. */
public final class Apptainer {
    /** Only the host can tell whether it has one. Older ones call it Singularity. */
    private static final String FIND =
            "runtime=$(command -v apptainer || command -v singularity) || { echo \"berth: error:"
                    + " $SLURMD_NODENAME has no apptainer on the job's PATH to run its container"
                    + " image\" >&2; exit 127; }; exec \"$runtime\" \"$@\"";

    private static final Pattern FILE =
            Pattern.compile("[/.].*|.*(/|\\.(sif|sqsh|simg|img))", Pattern.DOTALL);

    private Apptainer() {}

    /**
     * The image as Apptainer takes it. A name with no scheme that is not plainly a file is a
     * registry's, in Docker's spelling or that of Slurm's Pyxis plugin.
     */
    public static String image(String given) {
        if (given.isBlank() || given.startsWith("-")) {
            throw new BadInputException(
                    "an image is a file such as ./train.sif, or a name such as"
                            + " docker://ubuntu:24.04");
        }
        return given.contains("://") || FILE.matcher(given).matches()
                ? given
                : "docker://" + given.replace('#', '/');
    }

    /**
     * The words to put before a command. The files and folders are seen inside under the same
     * names.
     */
    public static List<String> command(String image, boolean gpus, List<String> paths) {
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", FIND, "berth", "exec"));
        if (gpus) {
            words.add("--nv");
        }
        for (String path : paths) {
            // Unlike --bind, this form can quote a comma or a colon.
            String quoted = path.replace("\"", "\"\"");
            words.addAll(
                    List.of(
                            "--mount",
                            "type=bind,\"source=" + quoted + "\",\"destination=" + quoted + "\""));
        }
        words.add(image(image));
        return words;
    }
}
