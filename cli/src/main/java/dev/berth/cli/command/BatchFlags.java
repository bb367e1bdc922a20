package dev.berth.cli.command;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The files that a batch job's flags name. */
public final class BatchFlags {
    private static final Flag HOSTS = RequestFlags.named("nodelist");
    private static final List<Flag> HOST_LISTS =
            List.of(ScriptFlags.HOST_FILE, HOSTS, RequestFlags.named("exclude"));

    private BatchFlags() {}

    /** The request, with any files of host names read. */
    public static Request request(Caller caller, Arguments flags) {
        List<Match> matches = new ArrayList<>(flags.matches());
        matches.replaceAll(
                match -> {
                    if (HOST_LISTS.stream().noneMatch(match::is)
                            || !(match.is(ScriptFlags.HOST_FILE) || match.value().contains("/"))) {
                        return match;
                    }
                    String hosts = match.read(path -> hostNames(caller, path));
                    return new Match(
                            match.is(ScriptFlags.HOST_FILE) ? HOSTS : match.flag(),
                            hosts,
                            "",
                            match.place(),
                            match.layer());
                });
        return RequestFlags.read(new Arguments(matches, List.of()));
    }

    private static String hostNames(Caller caller, String path) {
        String text =
                Texts.decode(bytes(caller, Optional.of(path), path), path, BatchScript.MAX_BYTES);
        String hosts = text.replaceAll("#.*", "").strip().replaceAll("\\s+", ",");
        if (hosts.isEmpty()) {
            throw new BadInputException("the file names no host; write one name a line");
        }
        return hosts;
    }

    /** The bytes of a file, or else of standard input. */
    public static byte[] bytes(Caller caller, Optional<String> path, String name) {
        int limit = BatchScript.MAX_BYTES + 1;
        try {
            byte[] bytes =
                    path.isEmpty()
                            ? caller.readInput(limit)
                            : caller.readFile(path.get(), 0, limit);
            if (bytes.length == limit) {
                throw new BadInputException(
                        Texts.printable(name)
                                + " is larger than the 4 MiB that a job may bring; keep data in a"
                                + " file that the job reads");
            }
            return bytes;
        } catch (IOException failure) {
            throw new BadInputException(
                    "Unable to open file "
                            + Texts.printable(name)
                            + "\n"
                            + FileFaults.explain(failure));
        }
    }
}
