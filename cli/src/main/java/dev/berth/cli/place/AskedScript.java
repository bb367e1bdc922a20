package dev.berth.cli.place;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.flags.UnknownFlagException;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.InertFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.Spelling;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a job script asks for.
 *
 * @param notes what was left out
 */
record AskedScript(Arguments flags, List<String> notes) {
    static final AskedScript NONE = new AskedScript(Arguments.NONE, List.of());

    private static final int MAX_UNKNOWN_FLAGS = 32;

    /** Reads it as sbatch does. */
    static AskedScript read(Caller caller, String path, List<Flag> known) {
        return new AskedScript(
                BatchScript.directives(
                        text(caller, path), ClusterFiles.name(path), FlagParser.anyOrder(known)),
                List.of());
    }

    /**
     * Reads it for a dry run on a site's files. The site may have plugins, licenses and
     * reservations that the files do not show, and those must not hide the answer about hardware.
     */
    static AskedScript readForFiles(Caller caller, String path, List<Flag> known) {
        String text = text(caller, path);
        List<Flag> flags = new ArrayList<>(known);
        flags.replaceAll(flag -> flag.refusal().isEmpty() ? flag : flag.refused(""));
        Set<String> unseen = new HashSet<>(Set.of("account", "qos", "reservation"));
        InertFlags.REFUSED.forEach(flag -> unseen.add(flag.name()));
        while (true) {
            try {
                return without(
                        unseen,
                        BatchScript.directives(
                                text, ClusterFiles.name(path), FlagParser.anyOrder(flags)));
            } catch (UnknownFlagException unknown) {
                String name = unknown.flag().replaceFirst("^--", "");
                if (flags.size() - known.size() == MAX_UNKNOWN_FLAGS || !isPlugins(name, known)) {
                    throw unknown;
                }
                boolean valueFollows =
                        Pattern.compile("--" + name + "[ \t]+[^-#\\s]").matcher(text).find();
                flags.add(valueFollows ? Flag.valued(name, "", "") : Flag.optional(name, "", ""));
                unseen.add(name);
            }
        }
    }

    /** A slip in a flag that asks for hardware may be the very reason that the job is refused. */
    private static boolean isPlugins(String name, List<Flag> known) {
        return name.matches("[a-z][\\w-]+")
                && known.stream().noneMatch(flag -> flag.name().startsWith(name))
                && Spelling.nearest(
                                name,
                                known.stream().filter(JobFlags::decides).map(Flag::name).toList())
                        .isEmpty();
    }

    private static AskedScript without(Set<String> unseen, Arguments all) {
        List<Match> kept = new ArrayList<>(all.matches());
        kept.removeIf(match -> unseen.contains(match.flag().name()));
        List<String> left =
                all.matches().stream()
                        .map(Match::flag)
                        .filter(flag -> unseen.contains(flag.name()))
                        .map(Flag::dashed)
                        .distinct()
                        .toList();
        return new AskedScript(
                new Arguments(kept, List.of()),
                left.isEmpty()
                        ? List.of()
                        : List.of(
                                "The files say nothing of "
                                        + Words.some(left, MAX_UNKNOWN_FLAGS, "or")
                                        + ", for which the site may still refuse the job."));
    }

    private static String text(Caller caller, String path) {
        String name = ClusterFiles.name(path);
        String text =
                new String(
                        BatchFlags.bytes(
                                caller, Optional.of(path).filter(file -> !file.equals("-")), name),
                        UTF_8);
        if (!BatchScript.hasDirectives(text) && text.indexOf(0) < 0) {
            throw new BadInputException(
                    name
                            + " is not a flag, nor a script with #SBATCH lines; ask as in --gpus=2,"
                            + " and give a cluster's file as --cluster FILE");
        }
        return BatchScript.checked(text, name);
    }
}
