package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.JobSpec;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A request on each line, as {@code berth place --jobs} takes them. They have no times. */
final class RequestLines {
    private static final FlagParser PARSER = FlagParser.anyOrder(ScriptFlags.after());
    private static final Pattern FLAG_FIRST = Pattern.compile("\\s*+['\"]?--?[a-zA-Z]");

    private RequestLines() {}

    static boolean recognises(String text) {
        return text.lines()
                .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
                .limit(20)
                .anyMatch(line -> FLAG_FIRST.matcher(line).lookingAt());
    }

    static void read(List<String> lines, Function<Arguments, Request> reader, Omissions omissions) {
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            int number = at + 1;
            omissions.read(number, () -> job(number, ShellWords.split(line), reader, omissions));
        }
    }

    private static Optional<Arrival> job(
            int line,
            List<String> words,
            Function<Arguments, Request> reader,
            Omissions omissions) {
        if (words.isEmpty()) {
            return Optional.empty();
        }
        Arguments flags = PARSER.parse(words);
        if (!flags.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(flags.operands().getFirst()) + " is not a flag");
        }
        JobSpec spec = JobFlags.asking(reader.apply(flags), flags, Instant.EPOCH, ZoneOffset.UTC);
        if (!spec.lease().isEmpty()) {
            return omissions.leaveOut(line, "in a lease, and a simulation has none");
        }
        return Optional.of(
                new Arrival(
                        "line " + line,
                        "",
                        Optional.empty(),
                        Optional.empty(),
                        spec.timeLimit(),
                        spec.request()));
    }
}
