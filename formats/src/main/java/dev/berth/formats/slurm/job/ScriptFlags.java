package dev.berth.formats.slurm.job;

import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The flags of a batch job, beyond those of every job. */
public final class ScriptFlags {
    public static final Flag WRAP =
            Flag.valued("wrap", "COMMAND", "Run this shell command instead of a script");
    public static final Flag WAIT =
            Flag.plain("wait", "Wait for the job to end, and exit with its status").withShort('W');

    public static final Flag EXPORT_FILE =
            Flag.valued(
                    "export-file",
                    "FILE|FD",
                    "Take the variables from this file of NAME=VALUE entries, each ended by a NUL");
    public static final Flag HOST_FILE =
            Flag.valued("nodefile", "FILE", "The hosts named in this file").withShort('F');
    public static final Flag IGNORE_PBS = Flag.plain("ignore-pbs", "");

    private ScriptFlags() {}

    /** All that describes a batch job, after a command's own flags. */
    public static List<Flag> after(Flag... own) {
        return JobFlags.after(
                Stream.concat(
                                Stream.of(own),
                                Stream.of(
                                        WRAP,
                                        WAIT,
                                        JobFlags.ARRAY,
                                        EXPORT_FILE,
                                        HOST_FILE,
                                        IGNORE_PBS))
                        .toArray(Flag[]::new));
    }

    /** Why the script must not run as it is, if it speaks only to another scheduler. */
    public static Optional<String> foreign(String script, String name, Arguments flags) {
        return flags.has(IGNORE_PBS) || !BatchScript.hasOnlyForeignDirectives(script)
                ? Optional.empty()
                : Optional.of(
                        name
                                + " has #PBS or #BSUB lines, which Berth does not read. Write them"
                                + " as #SBATCH lines, or give --ignore-pbs to run without them");
    }
}
